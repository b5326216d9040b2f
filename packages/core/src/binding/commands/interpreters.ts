// An interpreter takes its program inline, from a file or from its input.

import { nodeOptionWords } from '../../lookup/environment.ts';
import { languageOfName } from '../../lookup/file-kinds.ts';
import { javascriptFiles } from '../../lookup/javascript-modules.ts';
import {
  asShellOption,
  DENO_OPTIONS,
  NODE_CHECKS,
  NODE_OPTIONS,
  PRELOADS,
  PYTHON_OPTIONS,
  SHELL_CHECKS,
  SHELL_OPTIONS,
} from '../../lookup/option-tables.ts';
import { treesAbove } from '../../lookup/project.ts';
import { setOf } from '../../model/collections.ts';
import { type Language } from '../../model/launch.ts';
import { Parsed, parseOptions } from '../../syntax/options.ts';
import { isInertLibrary } from '../site/closed-lists.ts';
import { isCodeFile } from '../site/code-files.ts';
import { bindPythonModule, bindStandIns } from '../site/search-paths.ts';
import { INSTALLED, type Site } from '../site/site.ts';
import { GAP, isComputed, USERS } from '../site/words.ts';
import { type Call, directoriesWith, type Forms, readWithout } from './call.ts';
import { packageManager, usePackage } from './node-packages.ts';
import { bindDenoSettings } from './runner-settings.ts';

export const INTERPRETERS = /^(node|tsx|bun|deno|python|(ba|z|da)?sh|ruby|perl|php)$/;

function interpret(call: Call, language: Language, inline: string[], operands: string[]): false | void {
  const { site, stdin } = call;
  const [script = '-'] = operands;
  for (const code of inline) site.follow('code', code, { language, args: operands, stdin });
  if (inline.length > 0 || script === '') return;
  if (/^(-|\/dev\/(stdin|fd\/0))$/.test(script))
    return void (stdin && site.follow('code', stdin, { language, args: operands }));
  if (/^https?:\/\//.test(script)) return readWithout(call, script);
  const path = site.path(script);
  const isThere = !isComputed(path) && site.folder.owns(path);
  const [entry = path] = isThere && language === 'javascript' ? javascriptFiles(site.folder, path) : [];
  const main = isThere && language === 'python' && site.folder.isDirectory(path) ? `${path}/__main__.py` : entry;
  site.follow('script', main, { language, args: [main, ...operands.slice(1)], stdin });
  if (isThere && !(site.folder.isFile(main) && isCodeFile(site.folder, main))) readWithout(call, script);
  return isThere && operands.length > 1 && !site.folder.isFile(main) ? false : undefined;
}

/** `--name=FILE` may load the file, whatever the option is. */
function bindOptions(site: Site, { options }: Parsed<string>): void {
  for (const { name, value } of options) {
    const file = /^--(?!env-file|eval|print)/.test(name) && site.ownPath(value);
    if (!file || !site.folder.isFile(file)) continue;
    if (isCodeFile(site.folder, file)) site.with({ config: undefined }).follow('script', file);
    else site.with({ config: 'loads' }).follow('config', file);
  }
}

/** Imports are resolved by the tsconfig.json above the script. Any other may send them anywhere. */
function bindTsconfig(site: Site, file: string, operands: readonly string[]): void {
  const { folder } = site;
  const isAbove = (word: string): boolean => folder.isInside(folder.paths.dirname(file), site.path(word));
  if (file === USERS || (folder.paths.basename(file) === 'tsconfig.json' && operands.slice(0, 2).some(isAbove))) return;
  site.bind(file);
  site.follow('widely', GAP, { language: 'javascript' });
}

function node(call: Call): false | void {
  const parsed = parseOptions(call.args, NODE_OPTIONS);
  const site = call.site.at(parsed.last('--cwd'));
  bindOptions(site, parsed);
  for (const file of parsed.all('--env-file', '--env-file-if-exists')) site.follow('envFile', site.path(file));
  // A preload in the variable counts from this directory, and not from where the variable was set.
  const inherited = ['NODE_OPTIONS', 'npm_config_node_options']
    .flatMap((name) => [...site.binding.variables.get(name)])
    .map(nodeOptionWords);
  const preloads = [parsed, ...inherited.map((words) => parseOptions(words, { ...NODE_OPTIONS, mixed: true }))].flatMap(
    (each) => each.all(...PRELOADS),
  );
  for (const preload of preloads) site.follow('import', 'javascript', preload, site.place.cwd);
  const inVariables = ['TSX_TSCONFIG_PATH', 'TS_NODE_PROJECT'].flatMap((name) => [...site.binding.variables.get(name)]);
  for (const file of [...parsed.all('--tsconfig', '--project'), ...inVariables])
    bindTsconfig(site, site.path(file), parsed.operands);
  const script = parsed.last('--run');
  if (script) return site.follow('command', ['npm', 'run', script]);
  if (parsed.has('--test')) return site.follow('widely', GAP, { findsTests: true });
  if (parsed.has('--experimental-default-config-file'))
    site.with({ config: 'loads' }).follow('config', site.path('node.config.json'));
  // To Bun, `-c` names a config.
  if (call.name !== 'bun' && parsed.hasOnly(...NODE_CHECKS)) return;
  const operands = parsed.operands.slice(Number(call.name === 'tsx' && parsed.operands[0] === 'watch'));
  return interpret({ ...call, site }, 'javascript', parsed.all('-e', '--eval', '-p', '--print', '-pe'), operands);
}

function python(call: Call): false | void {
  const { site, stdin } = call;
  const parsed = parseOptions(call.args, PYTHON_OPTIONS);
  const module = parsed.last('-m');
  for (const filter of parsed.all('-W')) site.follow('exported', 'PYTHONWARNINGS', filter);
  const hasNoScript = module !== undefined || parsed.has('-c') || (stdin && (parsed.operands[0] ?? '-') === '-');
  if (hasNoScript && !parsed.has('-I', '-P')) bindStandIns(site, site.place.cwd);
  if (module === undefined)
    return parsed.hasOnly(['-V', '--version'])
      ? undefined
      : interpret(call, 'python', parsed.all('-c'), parsed.operands);
  if (!/^[\w.-]+$/.test(module) || isComputed(site.place.cwd))
    site.follow('widely', isComputed(module) ? GAP : `${GAP}/${module.split('.')[0]}`);
  if (!isComputed(module) && bindPythonModule(site, `${module}.__main__`)) return;
  if (module === 'runpy') site.follow('command', ['python', '-m', ...parsed.operands]);
  // A profiler or a debugger runs a module in turn.
  if (parsed.operands.includes('-m'))
    site.follow('command', ['python', ...parsed.operands.slice(parsed.operands.indexOf('-m'))]);
  const [top = ''] = module.split('.');
  site.binding.notCovered.add(INSTALLED);
  site.follow('dependency', 'python', 'package', top);
  if (!isInertLibrary('python', top, module) || top === 'mcp') site.follow('command', [top, ...parsed.operands], stdin);
}

function windowsShell({ site, name, args, stdin }: Call): false | void {
  const language = name === 'cmd' ? 'cmd' : 'powershell';
  const start = args.findIndex((word) => (name === 'cmd' ? /^\/\/?[ckr]/i : /^[-/]+(c\w*|f\w*)$|\.ps1$/i).test(word));
  const [flag = '', ...rest] = args.slice(start);
  const words = [name === 'cmd' ? flag.replace(/^\/+./, '').trim() : /\.ps1$/i.test(flag) ? flag : '', ...rest].filter(
    Boolean,
  );
  const line = words.map((word) => (words.length > 1 && /\s/.test(word) ? `"${word}"` : word)).join(' ');
  if (name !== 'cmd' && /^[-/]+f|\.ps1$/i.test(flag) && words[0]) site.follow('script', words[0], { language });
  else if (start >= 0) site.follow('code', line === '-' ? (stdin ?? '') : line, { language });
  else if (args.some((word) => !word.startsWith('-')) || stdin) site.follow('code', GAP, { language });
}

export const interpreters: Forms = {
  'node nodejs tsx ts-node ts-node-esm jiti zx': node,
  'python py pypy': python,
  'cmd powershell pwsh': windowsShell,

  'sh bash zsh dash ksh ash mksh': (call) => {
    const parsed = parseOptions(call.args.map(asShellOption), SHELL_OPTIONS);
    bindOptions(call.site, parsed);
    if (parsed.hasOnly(...SHELL_CHECKS)) return;
    // A lone dash before a script only ends the options.
    if (parsed.operands[0] === '-' && !parsed.has('-s')) parsed.operands.shift();
    const inline = parsed.has('-c') ? parsed.operands.splice(0, 1) : [];
    return interpret(call, 'shell', inline, parsed.has('-s') ? ['-', ...parsed.operands] : parsed.operands);
  },

  bun: (call) => {
    const { site, args } = call;
    const outer = parseOptions(args, NODE_OPTIONS).operands;
    const [first] = outer[0] === 'run' ? parseOptions(outer.slice(1), NODE_OPTIONS).operands : outer;
    for (const here of directoriesWith(site, 'bunfig.toml'))
      for (const file of here.above('bunfig.toml')) here.with({ config: 'loads' }).follow('config', file);
    if (/^(test|build)$/.test(outer[0] ?? '')) return site.follow('widely', GAP, { findsTests: true });
    const picksMembers = args.some((word) => /^(-F|--filter|--workspaces)(=|$)/.test(word));
    if (first && !/[./]/.test(first)) return packageManager(call);
    if (picksMembers && !site.folder.isFile(site.ownPath(first ?? '') ?? site.directory)) packageManager(call);
    return node({ ...call, args: outer[0] === 'run' ? args.toSpliced(args.length - outer.length, 1) : args });
  },

  deno: (call) => {
    const [verb = '', ...rest] = call.args;
    const parsed = parseOptions(/^(run|serve|eval|x)$/.test(verb) ? rest : call.args, DENO_OPTIONS);
    const [first = '-'] = parsed.operands;
    bindOptions(call.site, parsed);
    if (verb === 'eval') return interpret(call, 'javascript', [first], []);
    if (/^(npm|jsr):/.test(first)) {
      if (!call.site.binding.bindsNamedOnly) bindDenoSettings(call.site);
      if (first.startsWith('npm:'))
        call.site.follow('command', ['npx', '--no', first.slice('npm:'.length), ...parsed.operands.slice(1)]);
      return usePackage(call.site, first, 'npm');
    }
    if (/^-$|[./]/.test(first)) return interpret(call, 'javascript', [], parsed.operands);
    const manifests = ['deno.json', 'deno.jsonc'];
    const hasPlugins = (name: string): boolean =>
      treesAbove(call.site.folder, name, call.site.directory).some((root) => root.get('lint', 'plugins').exists);
    if (verb === 'lint' ? manifests.some(hasPlugins) : !/^(fmt|check)$/.test(verb))
      call.site.follow('widely', GAP, { manifests, findsTests: true });
  },

  'ruby perl php lua luajit osascript rscript julia tclsh fish csh tcsh': (call) => {
    const inline = call.name === 'php' ? ['-r'] : call.name.endsWith('sh') ? ['-c'] : ['-e', '-E'];
    // Ruby's `-E` names an encoding.
    if (call.name === 'ruby') inline.pop();
    const parsed = parseOptions(call.args, { valued: setOf(`${inline.join(' ')} -I -r -M -d`) });
    const loads = call.name === 'php' ? [] : parsed.all('-I', '-r', '-M');
    if (loads.length > 0) call.site.follow('widely', GAP, { language: 'other' });
    for (const directory of parsed.all('-I')) call.site.follow('widely', call.site.path(`${directory}/${GAP}`));
    // A plain command line means the same in these shells as in any other.
    for (const line of call.name.endsWith('sh') ? parsed.all('-c') : [])
      call.site.follow('code', line, { language: 'shell' });
    // Perl's `-c` runs BEGIN blocks, and Ruby and Lua go on to the script after `-v`.
    if (call.name === 'ruby' && parsed.hasOnly(['-c'], /^-[wW\d]$/)) return;
    if (call.name === 'php' && parsed.hasOnly(['-l', '-v'], /^-(n$|d)/)) return;
    // Each has options of its own, so the script need not be where it seems to be.
    for (const file of call.args.flatMap((word) => call.site.ownPath(word) ?? []))
      if (languageOfName(file) === 'other') call.site.follow('script', file, { language: 'other' });
    return interpret(call, 'other', parsed.all(...inline), parsed.operands);
  },
};
