// uv, pipx and their relatives.

import { INDEXES, UV_OPTIONS } from '../../lookup/option-tables.ts';
import { treesAbove } from '../../lookup/project.ts';
import { type Parsed, parseOptions } from '../../syntax/options.ts';
import { scriptMetadata } from '../../syntax/script-metadata.ts';
import { PROJECT_DIRECTORY, pythonModule } from '../code/python-modules.ts';
import type { Call, Output, Process, Program } from '../process/process.ts';
import { literal, type Value } from '../process/values.ts';
import { runScript } from './interpreters.ts';
import { usePackage } from './node-packages.ts';
import { readUvConfigs, readUvSettings } from './registry-configs.ts';

function options(process: Process, args: readonly Value[], mixed = false): Parsed<Value> {
  const parsed = parseOptions(args, { ...UV_OPTIONS, mixed });
  process.chdir(parsed.last('--directory'));
  for (const index of parsed.all(...INDEXES))
    process.emit({ type: 'registry', url: index.text.replace(/^[\w-]+=/, '') }, index);
  // A comma starts another requirement, except among extras and before a further bound on the version.
  for (const list of parsed.all('--with', '-w'))
    for (const text of list.text.split(/, ?(?=\w)(?![\w, -]{0,200}\])/)) useRequirement(process, { ...list, text });
  return parsed;
}

const isLocal = ({ text }: Value): boolean => /^(\.|\/|\$)/.test(text);

function useRequirement(process: Process, spec: Value): void {
  if (!isLocal(spec)) usePackage(process, spec, 'pypi');
}

/** A script's own dependencies are installed before it runs, at the releases of its lockfile if it has one. */
function installForScript(process: Process, script: Value): void {
  const source = process.source(script.text);
  if (!source || !process.trace.isNew('metadata', source.path)) return;
  const metadata = scriptMetadata(source);
  const settings = metadata.get('tool', 'uv');
  readUvSettings(process, settings);
  for (const node of process.source(`${script.text}.lock`) ? [] : metadata.get('dependencies').items) {
    const [text = ''] = (node.string ?? '').split(';', 1).map((spec) => spec.replace(/\s/g, ''));
    const isFromElsewhere = settings.get('sources', /^[\w.-]*/.exec(text)?.[0] ?? '').exists;
    if (text && !isFromElsewhere) useRequirement(process.at(script, node), literal(text));
  }
}

/** Runs a command in a Python project, whose own entry points come first. */
function runInProject({ stdin, process }: Call, words: readonly Value[], directory?: Value): Output {
  const [first] = words;
  if (!first) return undefined;
  const project = process.fork();
  project.chdir(directory);
  const [root] = treesAbove(process.folder, 'pyproject.toml', project.cwd, 'toml');
  if (root) {
    const entry =
      root.get('project', 'scripts', first.text).string ?? root.get('tool', 'poetry', 'scripts', first.text).string;
    project.cwd = process.folder.paths.dirname(root.source.path);
    const files = entry ? pythonModule(project, entry.split(':')[0] ?? '') : [];
    // Installing the project puts its modules on the search path.
    process.variables.set(PROJECT_DIRECTORY, literal(project.cwd));
    for (const text of files) process.runFile({ ...first, text }, { language: 'python', isImport: true });
  }
  return /\.py$|^https?:\/\//.test(first.text) ? runScript(process, 'python', words, stdin) : process.run(words, stdin);
}

const runTool: Program = (call) => {
  const { process, stdin } = call;
  const parsed = options(process, call.args);
  readUvConfigs(process);
  const [first, ...rest] = parsed.operands;
  const spec = parsed.last('--from', '--spec') ?? first;
  if (!first || !spec) return undefined;
  if (call.name === 'pipx' && spec === first && first.text.endsWith('.py') && process.source(first.text)) {
    installForScript(process, first);
    return runScript(process, 'python', parsed.operands, stdin);
  }
  if (isLocal(spec) || /^https?:.*\.py$/.test(first.text)) return runInProject(call, parsed.operands, spec);
  if (!/^python[\d.@]*$/.test(spec.text)) useRequirement(process, spec);
  const program = { ...first, text: first.text.replace(/[@=<>[].*/, '') };
  return first.text.includes('://') ? undefined : process.run([program, ...rest], stdin);
};

const install: Program = ({ args, process }) => {
  const [verb, ...specs] = options(process, args, true).operands;
  if (verb?.text === 'install') for (const spec of specs) useRequirement(process, spec);
};

export const pythonPackages: Record<string, Program> = {
  uvx: runTool,
  pip: install,
  pipx: (call) => (call.args[0]?.text === 'run' ? runTool({ ...call, args: call.args.slice(1) }) : install(call)),

  'uv poetry pdm pipenv hatch rye pixi conda': (call) => {
    const isShort = call.name === 'poetry' && /^-[CP]$/.test(call.args[0]?.text ?? '');
    const outer = options(call.process, isShort ? call.args.with(0, literal('--directory')) : call.args);
    const [verb, ...args] = outer.operands;
    if (verb?.text === 'tool' && args[0]?.text === 'run') return runTool({ ...call, args: args.slice(1) });
    if (verb?.text === 'pip' || verb?.text === 'tool') return install({ ...call, args });
    if (verb?.text !== 'run') return undefined;
    const inner = options(call.process, call.name === 'conda' && args[0]?.text === '-n' ? args.slice(2) : args);
    if (call.name === 'uv')
      readUvConfigs(call.process, inner.has('--with-requirements') ? '' : inner.operands[0]?.text);
    if (/^(uv|pdm|hatch)$/.test(call.name) && inner.operands[0]) installForScript(call.process, inner.operands[0]);
    const words = inner.has('-m', '--module') ? [literal('python'), literal('-m'), ...inner.operands] : inner.operands;
    return runInProject(call, words, inner.last('--project') ?? outer.last('--project'));
  },

  'fastmcp mcp': ({ args, process }) => {
    const file = args.find(({ text }) => /\.py(:\w+)?$/.test(text));
    return file && runScript(process, 'python', [{ ...file, text: file.text.replace(/:\w+$/, '') }]);
  },
};
