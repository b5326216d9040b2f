import { javascriptFiles } from '../../lookup/javascript-modules.ts';
import { DENO_OPTIONS, NODE_OPTIONS, PRELOADS, PYTHON_OPTIONS } from '../../lookup/option-tables.ts';
import { setOf } from '../../model/helpers.ts';
import type { Language } from '../../model/launch.ts';
import { parseDotenv } from '../../syntax/dotenv.ts';
import { parseOptions } from '../../syntax/options.ts';
import { hostOf } from '../../text/hosts.ts';
import { pythonModule } from '../code/python-modules.ts';
import { concat, either, literal, type Value } from '../process/effects.ts';
import type { Call, Process, Program } from '../process/process.ts';
import { nameProject } from './build-tools.ts';
import { packageManager, runPackageScript, usePackage } from './node-packages.ts';
import { isStandardInput, runInput } from './shells.ts';

/** The usual three ways to give an interpreter its program: inline, as a file, or on standard input. */
function interpret(
  call: Call,
  language: Language,
  inline: readonly Value[],
  operands: readonly Value[],
): Value | undefined {
  const { name, stdin, process } = call;
  const [file] = operands;
  for (const code of inline) {
    process.emit({ type: 'inline-code', program: name, language }, code);
    process.at(code).runCode(language, code, { stdin, args: language === 'python' ? [code, ...operands] : operands });
  }
  if (inline.length > 0) return undefined;
  if (!file || isStandardInput(file)) return runInput(call, language);
  return runScript(process, language, operands, stdin);
}

export function runScript(
  process: Process,
  language: Language,
  args: readonly Value[],
  stdin?: Value,
): Value | undefined {
  const [file] = args;
  if (!file) return undefined;
  if (/^https?:\/\//.test(file.text)) {
    process.emit({ type: 'runs-payload', payload: { kind: 'download', host: hostOf(file.text) } }, file);
    return undefined;
  }
  if (file.options)
    return either(
      file.options.flatMap((option) => runScript(process, language, [option, ...args.slice(1)], stdin) ?? []),
    );
  const path = process.written(file) ? undefined : process.path(file.text);
  const found =
    path && language === 'javascript'
      ? javascriptFiles(process.folder, path)
      : [(path && pythonEntry(process, path)) ?? []].flat();
  // Only a TypeScript runner takes a script's twin for it, and only in an import.
  return process.runFile({ ...file, text: found[0] ?? file.text }, { language, args, stdin });
}

function pythonEntry({ folder }: Process, path: string): string | undefined {
  return folder.owns(path) && folder.isDirectory(path) ? folder.paths.join(path, '__main__.py') : undefined;
}

/** Node takes its own options from such a file. The rest of it is the user's settings. */
function readEnvFile(process: Process, file: Value): void {
  const source = process.source(process.path(file.text) ?? '');
  const options = source && parseDotenv(source).find(({ name }) => name === 'NODE_OPTIONS');
  if (options) process.set(options.name, { ...literal(options.text), at: options.span });
}

const node: Program = (call) => {
  const { process } = call;
  const parsed = parseOptions(call.args, NODE_OPTIONS);
  for (const file of parsed.all('--env-file', '--env-file-if-exists')) readEnvFile(process, file);
  for (const preload of parsed.all(...PRELOADS)) {
    if (preload.text.startsWith('data:')) process.emit({ type: 'runs-payload', payload: { kind: 'decode' } }, preload);
    else if (/^(\.|\/|https?:)/.test(preload.text)) runScript(process, 'javascript', [preload]);
    else process.opens(preload);
  }
  const line = parsed.last('--exec');
  if (line) return process.at(line).runCode('shell', concat([line, ...parsed.operands], ' '));
  const script = parsed.last('--run');
  if (script) return runPackageScript(process, script, []);
  if (parsed.has('--test', '-v', '--version', '--check', '-c')) return undefined;
  const operands =
    call.name === 'tsx' && parsed.operands[0]?.text === 'watch' ? parsed.operands.slice(1) : parsed.operands;
  return interpret(call, 'javascript', parsed.all('-e', '--eval', '-p', '--print', '-pe'), operands);
};

const python: Program = (call) => {
  const parsed = parseOptions(call.args, PYTHON_OPTIONS);
  const module = parsed.last('-m');
  if (!module)
    return parsed.has('-V', '--version') ? undefined : interpret(call, 'python', parsed.all('-c'), parsed.operands);
  const files = pythonModule(call.process, module.text, true);
  for (const text of files) call.process.runFile({ ...module, text }, { language: 'python' });
  const isProgram = files.length === 0 && /^(pip|uv|pipx|poetry|base64|pre_commit|fastmcp)$/.test(module.text);
  return isProgram ? call.process.run([module, ...parsed.operands], call.stdin) : undefined;
};

export const interpreters: Record<string, Program> = {
  'node nodejs tsx ts-node ts-node-esm vite-node jiti nodemon zx': node,
  'python py pypy': python,

  bun: (call) => {
    const parsed = parseOptions(call.args, NODE_OPTIONS);
    const words =
      parsed.operands[0]?.text === 'run'
        ? parseOptions(parsed.operands.slice(1), NODE_OPTIONS).operands
        : parsed.operands;
    const [first] = words;
    if (parsed.operands[0]?.text === 'test') return undefined;
    if (first && !/[./]/.test(first.text)) return packageManager(call);
    call.process.chdir(parsed.last('--cwd'));
    return node({
      ...call,
      args: first ? [...call.args.slice(0, call.args.length - parsed.operands.length), ...words] : call.args,
    });
  },

  deno: (call) => {
    const [verb, ...rest] = call.args;
    const { operands } = parseOptions(/^(run|serve|eval|x)$/.test(verb?.text ?? '') ? rest : call.args, DENO_OPTIONS);
    const [first] = operands;
    if (verb?.text === 'eval') return interpret(call, 'javascript', operands.slice(0, 1), []);
    if (first && /^(npm|jsr):|^https:\/\/(deno\.land|jsr\.io)\//.test(first.text))
      return void usePackage(call.process, first, first.text.startsWith('npm:') ? 'npm' : undefined);
    if (verb?.text === 'task' || verb?.text === 'test') return nameProject(call);
    return !first || /^-$|[./]/.test(first.text) ? interpret(call, 'javascript', [], operands) : undefined;
  },

  'ruby perl lua luajit osascript rscript julia tclsh': (call) => {
    const parsed = parseOptions(call.args, { valued: setOf('-e -E -I -r -M') });
    // Perl's `-c` runs BEGIN blocks, and Ruby and Lua go on to the script after `-v`.
    if (call.name === 'ruby' && parsed.has('-c')) return undefined;
    return interpret(call, 'other', parsed.all('-e', '-E'), parsed.operands);
  },

  php: (call) => {
    const parsed = parseOptions(call.args, { valued: setOf('-r -d -c -f') });
    return parsed.has('-l', '-v')
      ? undefined
      : interpret(call, 'other', parsed.all('-r'), [...parsed.all('-f'), ...parsed.operands]);
  },
};
