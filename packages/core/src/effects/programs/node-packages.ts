// npm and its relatives.

import { NPM_OPTIONS } from '../../lookup/option-tables.ts';
import {
  INSTALL_SCRIPTS,
  INSTALL_VERBS,
  isPinned,
  LOCAL_SPEC,
  manifestOf,
  offers,
  PATH_SPEC,
  programsOf,
  RUN_VERBS,
  scriptOfVerb,
  scriptsFor,
  scriptsLike,
  withoutVersion,
} from '../../lookup/package-runners.ts';
import { ownTree } from '../../lookup/project.ts';
import { workspacePackages } from '../../lookup/workspaces.ts';
import type { Node } from '../../model/tree.ts';
import type { Ecosystem } from '../../packages/names.ts';
import { type Parsed, parseOptions } from '../../syntax/options.ts';
import { URL_START } from '../../text/hosts.ts';
import { shellWord } from '../../text/visible.ts';
import { textsOf } from '../process/arguments.ts';
import type { Call, Output, Process, Program } from '../process/process.ts';
import { concat, literal, type Value } from '../process/values.ts';
import { readNpmConfigs } from './registry-configs.ts';

/** Records a package or an image from a registry, a git host or an address. */
export function usePackage(
  process: Process,
  spec: Value,
  ecosystem: Ecosystem | undefined,
  isAnew = false,
  isInstalled = false,
): void {
  const isArchive = /\.(tgz|tar\.gz|whl|zip)($|[?#])/.test(spec.text);
  // npm takes any web address that is not a git host's for an archive.
  const isBare =
    ecosystem === 'npm' && /^https?:\/\/(?!git(hub|lab)\.com\/|bitbucket\.org\/|.*\.git\b)/.test(spec.text);
  if (isBare || (URL_START.test(spec.text) && isArchive)) process.emit({ type: 'registry', url: spec.text }, spec);
  if (LOCAL_SPEC.test(spec.text)) process.emit({ type: 'unknown', reason: 'its package comes from a path' }, spec);
  const scoped = process.variables.get(`${spec.text.split('/')[0]}:registry`);
  if (scoped) process.at(spec, scoped.at).emit({ type: 'registry', url: scoped.text });
  const noun = ecosystem === 'oci' ? 'image' : 'package';
  process.emit(
    {
      type: 'package',
      spec: spec.text,
      noun,
      pinned: isInstalled || isPinned(spec.text, ecosystem),
      ecosystem,
      isAnew,
    },
    spec,
  );
}

const manifestHere = ({ folder, cwd, trace }: Process): Node | undefined => manifestOf(folder, cwd, trace.isListed);

export function withLocalPrograms(process: Process): void {
  const path = process.variables.get('PATH') ?? { text: '$PATH', known: false };
  process.variables.set('PATH', concat([...process.upwards('node_modules/.bin').map(literal), path], ':'));
}

/** A script of package.json, with the ones that npm runs before and after it. False when there is none. */
function runScripts(process: Process, name: Value, args: readonly Value[]): boolean {
  const scripts = scriptsFor(manifestHere(process), name.text);
  const path = scripts[0]?.node.source.path;
  if (path === undefined) return false;
  if (!process.trace.isNew(path, name.text, textsOf(args))) return true;
  process.emit({ type: 'script', path, exists: true }, name);
  for (const { name: script, line, node } of scripts) {
    const child = process.at(name, node);
    child.chdir(literal(process.folder.paths.dirname(path)));
    withLocalPrograms(child);
    const passed = script === name.text ? args.map(({ text }) => shellWord(text)) : [];
    child.runCode('shell', literal([line, ...passed].join(' ')));
  }
  return true;
}

export function runPackageScript(process: Process, name: Value, args: readonly Value[]): undefined {
  if (!runScripts(process, name, args))
    process.emit({ type: 'unknown', reason: 'the package script that it names is not there' }, name);
}

function applyOptions({ name: runner, process }: Pick<Call, 'name' | 'process'>, parsed: Parsed<Value>): void {
  process.chdir(parsed.last('--prefix', '-C', '--dir', '--cwd'));
  for (const { name, value } of parsed.options) {
    if (/^--(@.*:)?registry$/.test(name)) process.emit({ type: 'registry', url: value.text }, value);
    if (/^--(node-options|script-shell|userconfig)$/.test(name))
      process.set(`npm_config_${name.slice(2).replace('-', '_')}`, value);
  }
  readNpmConfigs(process, runner);
}

/** Runs the program of a package that lies in the folder. False when it does not. */
function runLocalPackage(
  process: Process,
  spec: Value,
  name: string,
  args: readonly Value[],
  takesOwnProgram: boolean,
): boolean {
  const { folder } = process;
  const own = manifestHere(process);
  const isPath = PATH_SPEC.test(spec.text);
  const path = process.path(spec.text.replace(/^file:/, '')) ?? '';
  if (isPath && folder.isFile(path)) return Boolean(process.runFile({ ...spec, text: path }));
  const directories = isPath ? [path] : process.upwards(`node_modules/${name}`);
  const installed = directories.flatMap((each) => ownTree(folder, folder.paths.join(each, 'package.json')) ?? []);
  // npx prefers the project's own program of that name.
  const manifests =
    own && [name, spec.text].some((each) => offers(folder, own, each)) ? [...installed, own] : installed;
  for (const text of manifests.flatMap((manifest) => programsOf(folder, manifest)))
    process.runFile({ ...spec, text }, { args: [spec, ...args] });
  return (
    isPath || installed.length > 0 || (manifests.length > 0 && (takesOwnProgram || own?.get('name').text === name))
  );
}

const npx: Program = ({ name, args, stdin, process }) => {
  const parsed = parseOptions(args, NPM_OPTIONS);
  applyOptions({ name, process }, parsed);
  const named = parsed.all('-p', '--package');
  // npx takes this setting as it takes the option.
  const configured = name === 'npx' || name === 'npm' ? process.variables.get('npm_config_package') : undefined;
  if (configured) usePackage(process, configured, 'npm');
  const [first, ...rest] = parsed.operands;
  const line = parsed.last('-c', '--call');
  for (const spec of named.length > 0 || line || !first ? named : [first]) {
    const local = runLocalPackage(
      process,
      spec,
      withoutVersion(spec.text),
      rest,
      named.length === 0 && name.startsWith('np'),
    );
    // With no version asked for, the project's own dependency is used.
    const own = manifestHere(process);
    const declared = ['dependencies', 'devDependencies'].some((group) => own?.get(group, spec.text).exists);
    const isFetched =
      !declared && !parsed.has('--no-install', '--no') && (!local || withoutVersion(spec.text) !== spec.text);
    const isAnew = /^pnp?x$/.test(name) && !PATH_SPEC.test(spec.text);
    // A program need not be called what its package is, as `tsc` shows.
    const programs =
      named.length === 0 && /^\w[\w.-]*$/.test(spec.text) ? process.upwards(`node_modules/.bin/${spec.text}`) : [];
    const isInstalled = !isAnew && programs.some((file) => process.folder.isFile(file));
    if (isFetched || isAnew) usePackage(process, spec, 'npm', isAnew, isInstalled);
  }
  withLocalPrograms(process);
  if (line) return process.runLine(concat([line, ...parsed.operands], ' '), stdin);
  if (!first || PATH_SPEC.test(first.text) || first.text.includes('://')) return undefined;
  const program = { ...first, text: withoutVersion(first.text).replace(/^.*\//, '') };
  return process.run([program, ...rest], stdin);
};

/** `npm create vite` runs `create-vite`, and `npm create @acme` runs `@acme/create`. */
const initializerOf = (template: Value): Value => ({
  ...template,
  text: template.text.replace(/^(@[\w.-]+)(?=@|$)|^(@[\w.-]+\/)?(?=\w)/, (_, alone?: string, scope = '') =>
    alone ? `${alone}/create` : `${scope}create-`,
  ),
});

const RECURSIVE = ['-r', '--recursive', '--workspaces', '--ws'];
const MOST_MEMBERS = 20;

function runInEachMember(process: Process, script: Value, args: readonly Value[]): void {
  const members = workspacePackages(process.folder, process.cwd).filter(
    (each) => each.get('scripts', script.text).exists,
  );
  if (members.length > MOST_MEMBERS)
    return process.emit({ type: 'unknown', reason: 'it runs a script of many workspace packages' }, script);
  for (const { source } of members) {
    const child = process.fork();
    child.chdir(literal(process.folder.paths.dirname(source.path)));
    runScripts(child, script, args);
  }
}

export function packageManager(call: Call): Output {
  const { name, stdin, process } = call;
  // In pnpm, `-w` picks the workspace's root and takes no value.
  const outer = parseOptions(call.args.slice(Number(name === 'pnpm' && call.args[0]?.text === '-w')), NPM_OPTIONS);
  const [verb, ...rest] = outer.operands;
  applyOptions({ name, process }, outer);
  if (verb?.text === 'dlx' || verb?.text === 'x' || (verb?.text === 'exec' && name === 'npm')) {
    return npx({
      ...call,
      name: verb.text === 'dlx' ? 'pnpx' : name,
      args: [...outer.all('-p', '--package').flatMap((spec) => [literal('-p'), spec]), ...rest],
    });
  }
  const [template, ...given] = /^(create|init)$/.test(verb?.text ?? '') ? parseOptions(rest, NPM_OPTIONS).operands : [];
  if (template && (verb?.text === 'create' || name === 'npm'))
    return npx({
      ...call,
      name: name === 'pnpm' || name === 'yarn' ? 'pnpx' : name,
      args: [initializerOf(template), ...given],
    });
  if (verb?.text === 'global' && name === 'yarn') return packageManager({ ...call, args: rest });
  if (verb?.text === 'workspace' && rest[0]) return packageManager({ ...call, args: [literal('-w'), ...rest] });
  const inner = parseOptions(rest, { ...NPM_OPTIONS, mixed: name === 'npm' || INSTALL_VERBS.has(verb?.text ?? '') });
  applyOptions({ name, process }, inner);
  if (!verb && outer.has('-v', '--version')) return undefined;
  if (!verb || INSTALL_VERBS.has(verb.text)) {
    for (const spec of inner.operands) usePackage(process, spec, 'npm');
    for (const script of INSTALL_SCRIPTS) runScripts(process, { ...verb, ...literal(script) }, []);
    return undefined;
  }
  const [script, ...args] = RUN_VERBS.has(verb.text)
    ? inner.operands
    : [{ ...verb, text: scriptOfVerb(verb.text) }, ...inner.operands];
  if (!script) return undefined;
  const workspace = [outer, inner].flatMap((parsed) => parsed.all('-w', '--workspace', '--filter', '-F'))[0];
  const isRecursive = [outer, inner].some((parsed) => parsed.has(...RECURSIVE));
  if (isRecursive && !workspace && name !== 'yarn' && verb.text !== 'exec') runInEachMember(process, script, args);
  const member =
    workspace &&
    workspacePackages(process.folder, process.cwd).find((manifest) => manifest.get('name').text === workspace.text);
  if (member) process.chdir(literal(process.folder.paths.dirname(member.source.path)));
  else if (workspace && process.source(`${workspace.text}/package.json`)) process.chdir(workspace);
  else if (workspace)
    return process.emit({ type: 'unknown', reason: 'it runs a script of a workspace package' }, script);
  if (script.text === 'restart')
    for (const step of ['stop', 'start']) runScripts(process, { ...script, text: step }, []);
  const namesScript = RUN_VERBS.has(verb.text) || /^(start|test|stop|restart)$/.test(script.text);
  if (name === 'npm') return namesScript ? runPackageScript(process, script, args) : undefined;
  if (verb.text !== 'exec' && runScripts(process, script, args)) return undefined;
  withLocalPrograms(process);
  const isLine = args.length === 0 && /^\w\S* /.test(script.text);
  return isLine ? process.runLine(script, stdin) : process.run([script, ...args], stdin);
}

export const nodePackages: Record<string, Program> = {
  'npx bunx pnpx pnx': npx,
  'npm pnpm yarn': packageManager,
  'run-s run-p npm-run-all': ({ args, process }) => {
    for (const name of scriptsLike(manifestHere(process), textsOf(args))) runScripts(process, literal(name), []);
  },
};
