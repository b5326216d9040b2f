import { languageOfName } from '../../lookup/file-kinds.ts';
import { javascriptFiles } from '../../lookup/javascript-modules.ts';
import { DENO_OPTIONS, NODE_CHECKS, NODE_OPTIONS, PRELOADS, PYTHON_OPTIONS } from '../../lookup/option-tables.ts';
import { setOf } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import type { Language } from '../../model/launch.ts';
import { parseDotenv } from '../../syntax/dotenv.ts';
import { parseOptions } from '../../syntax/options.ts';
import { hostOf } from '../../text/hosts.ts';
import { pythonModule } from '../code/python-modules.ts';
import { firstIs, hasWord, isStandardInput } from '../process/arguments.ts';
import type { Call, Output, Process, Program } from '../process/process.ts';
import { concat, DECODED, either, literal, NOTHING, type Value } from '../process/values.ts';
import { nameProject } from './build-tools.ts';
import { packageManager, runPackageScript, usePackage } from './node-packages.ts';
import { runInput } from './shells.ts';

/** The usual three ways to give an interpreter its program: inline, as a file, or on standard input. */
function interpret(call: Call, language: Language, inline: readonly Value[], operands: readonly Value[]): Output {
  const { name, stdin, process } = call;
  for (const code of inline) {
    process.emit({ type: 'inline-code', program: name, language }, code);
    process.at(code).runCode(language, code, { stdin, args: language === 'python' ? [code, ...operands] : operands });
  }
  if (inline.length > 0) return undefined;
  return isStandardInput(operands[0])
    ? runInput(call, language)
    : runScript(process, language, fromScriptOn(call, operands), stdin);
}

/** After an option that is in no table, the first operand may be its value. */
function fromScriptOn({ args, process }: Call, operands: readonly Value[]): readonly Value[] {
  const isScript = ({ text }: Value): boolean => languageOfName(text) !== undefined;
  const [first = NOTHING] = operands;
  const followsOption = args[args.indexOf(first) - 1]?.text.startsWith('-');
  if (!followsOption || !first.known || isScript(first) || first.text.includes('/') || process.writtenTo(first))
    return operands;
  const path = process.path(first.text) ?? '';
  const isThere =
    [path, `${path}/__main__.py`].some((file) => process.folder.isOwnFile(file)) ||
    javascriptFiles(process.folder, path).length > 0;
  return isThere ? operands : operands.slice(Math.max(0, operands.findIndex(isScript)));
}

export function runScript(process: Process, language: Language, args: readonly Value[], stdin?: Value): Output {
  const [file, ...rest] = args;
  if (!file) return undefined;
  if (/^https?:\/\//.test(file.text))
    return process.emit({ type: 'runs-payload', payload: { kind: 'download', host: hostOf(file.text) } }, file);
  if (file.options)
    return either(file.options.flatMap((option) => runScript(process, language, [option, ...rest], stdin) ?? []));
  const path = process.writtenTo(file) ? undefined : process.path(file.text);
  const entry = path && entryOf(process.folder, language, path);
  return process.runFile({ ...file, text: entry ?? file.text }, { language, args, stdin });
}

/** The file that an interpreter runs for a path, where that may be another. */
function entryOf(folder: Folder, language: Language, path: string): string | undefined {
  // Only a TypeScript runner takes a script's twin for it, and only in an import.
  if (language === 'javascript') return javascriptFiles(folder, path)[0];
  return folder.owns(path) && folder.isDirectory(path) ? folder.paths.join(path, '__main__.py') : undefined;
}

/** Node takes its own options from such a file. The rest of it is the user's settings. */
function readEnvFile(process: Process, file: Value): void {
  const source = process.source(file.text);
  const options = source && parseDotenv(source).find(({ name }) => name === 'NODE_OPTIONS');
  if (options) process.set(options.name, { ...literal(options.text), at: options.span });
}

const node: Program = (call) => {
  const { process } = call;
  const parsed = parseOptions(call.args, NODE_OPTIONS);
  for (const file of parsed.all('--env-file', '--env-file-if-exists')) readEnvFile(process, file);
  for (const preload of parsed.all(...PRELOADS)) {
    if (preload.text.startsWith('data:')) process.emit({ type: 'runs-payload', payload: DECODED }, preload);
    else if (/^(\.|\/|https?:)/.test(preload.text)) runScript(process, 'javascript', [preload]);
    else process.noteShare(preload);
  }
  const line = parsed.last('--exec');
  if (line) return process.runLine(concat([line, ...parsed.operands], ' '));
  const script = parsed.last('--run');
  if (script) return runPackageScript(process, script, []);
  // The tests that it finds by itself are not read, as with any test runner.
  for (const file of parsed.has('--test') ? parsed.operands : [])
    if (process.source(file.text)) runScript(process.fork(), 'javascript', [file]);
  if (parsed.has('--test') || parsed.hasOnly(...NODE_CHECKS)) return undefined;
  if (call.name === 'tsx' && firstIs(parsed.operands, /^watch$/))
    return node({ ...call, name: 'node', args: parsed.operands.slice(1) });
  return interpret(call, 'javascript', parsed.all('-e', '--eval', '-p', '--print', '-pe'), parsed.operands);
};

const python: Program = (call) => {
  const parsed = parseOptions(call.args, PYTHON_OPTIONS);
  const module = parsed.last('-m');
  if (!module)
    return parsed.has('-V', '--version') ? undefined : interpret(call, 'python', parsed.all('-c'), parsed.operands);
  const files = pythonModule(call.process, `${module.text}.__main__`);
  for (const text of files) call.process.runFile({ ...module, text }, { language: 'python' });
  const script =
    /^(pdb|cProfile|debugpy|trace|coverage)$/.test(module.text) &&
    parsed.operands.find(({ text }) => text.endsWith('.py'));
  if (script) return runScript(call.process, 'python', [script], call.stdin);
  const isProgram = files.length === 0 && /^(pip|uv|pipx|poetry|base64|pre_commit|fastmcp)$/.test(module.text);
  return isProgram ? call.process.run([module, ...parsed.operands], call.stdin) : undefined;
};

export const interpreters: Record<string, Program> = {
  'node nodejs tsx ts-node ts-node-esm vite-node jiti nodemon zx': node,
  'python py pypy': python,

  bun: (call) => {
    const parsed = parseOptions(call.args, NODE_OPTIONS);
    const [verb, ...rest] = parsed.operands;
    const words = verb?.text === 'run' ? parseOptions(rest, NODE_OPTIONS).operands : parsed.operands;
    if (verb?.text === 'test') return undefined;
    if (words[0] && !/[./]/.test(words[0].text)) return packageManager(call);
    call.process.chdir(parsed.last('--cwd'));
    return node({ ...call, args: words[0] ? [...call.args.slice(0, -parsed.operands.length), ...words] : call.args });
  },

  deno: (call) => {
    const [verb, ...rest] = call.args.filter(({ text }) => !/^(-q|--quiet)$/.test(text));
    const parsed = parseOptions(/^(run|serve|eval|x)$/.test(verb?.text ?? '') ? rest : call.args, DENO_OPTIONS);
    if (verb?.text === 'eval') return interpret(call, 'javascript', parsed.operands.slice(0, 1), []);
    const operands =
      verb?.text === 'run' && !/:/.test(parsed.operands[0]?.text ?? '')
        ? fromScriptOn(call, parsed.operands)
        : parsed.operands;
    const [first] = operands;
    if (first && /^(npm|jsr):|^https:\/\/(deno\.land|jsr\.io)\//.test(first.text))
      return usePackage(call.process, first, first.text.startsWith('npm:') ? 'npm' : undefined);
    if (first && verb?.text === 'x' && /^@?[\w-]+(\/[\w-]+)?(@|$)/.test(first.text))
      return usePackage(call.process, first, 'npm');
    for (const name of verb?.text === 'task' ? rest : []) {
      const task = call.process.tree('deno.json', 'json')?.get('tasks', name.text);
      const line = task?.string ?? task?.get('command').string;
      if (line && call.process.trace.isNew('deno task', call.process.cwd, name.text))
        call.process.at(name, task).runCode('shell', literal(line));
    }
    if (verb?.text === 'task' || verb?.text === 'test') return nameProject(call);
    return !first || /^-$|[./]/.test(first.text) ? interpret(call, 'javascript', [], operands) : undefined;
  },

  'ruby perl lua luajit osascript rscript julia tclsh': (call) => {
    const parsed = parseOptions(call.args, { valued: setOf('-e -E -I -r -M') });
    if (call.name === 'perl' && hasWord(call.args, /^-[\dlnp]*i/))
      for (const file of parsed.operands) call.process.noteChange(file);
    // Perl's `-c` runs BEGIN blocks, and Ruby and Lua go on to the script after `-v`.
    if (call.name === 'ruby' && parsed.has('-c')) return undefined;
    return interpret(call, 'other', parsed.all('-e', '-E'), parsed.operands);
  },

  php: (call) => {
    const parsed = parseOptions(call.args, { valued: setOf('-r -d -c -f') });
    if (parsed.has('-l', '-v')) return undefined;
    return interpret(call, 'other', parsed.all('-r'), [...parsed.all('-f'), ...parsed.operands]);
  },
};
