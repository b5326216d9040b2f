// What a command line binds. Only an understood form binds less than an unknown program does.

import { provenanceOf } from '../../git/provenance.ts';
import { programName } from '../../lookup/executables.ts';
import { isState } from '../../lookup/file-kinds.ts';
import { smallSource } from '../../lookup/project.ts';
import { byEachName, MOST_COMBINATIONS, setOf, unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Node } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { parse, syntaxOfName } from '../../syntax/parse.ts';
import { hostOf } from '../../text/hosts.ts';
import { isFormatter, LOADS_NOTHING, STARTS_ONLY } from '../site/closed-lists.ts';
import { isCodeFile } from '../site/code-files.ts';
import { pathsIn } from '../site/project-files.ts';
import { bindPythonModule, pythonFiles } from '../site/search-paths.ts';
import { bindSettingsIn } from '../site/settings-files.ts';
import { INSTALLED, type Site } from '../site/site.ts';
import { COMPUTED_COMMAND, COMPUTED_NAME, shellFunction } from '../site/variables.ts';
import { GAP, isComputed, isGap, USERS } from '../site/words.ts';
import type { Call } from './call.ts';
import { isEnvFile } from './environment.ts';
import { git } from './git.ts';
import { INTERPRETERS, interpreters } from './interpreters.ts';
import { nodePackages } from './node-packages.ts';
import { bindProgramFile } from './program-file.ts';
import { partlyKnownTools, projectTools } from './project-tools.ts';
import { pythonPackages } from './python-packages.ts';
import { bindStartingOptions, utilities } from './utilities.ts';

const FORMS = byEachName(interpreters, nodePackages, pythonPackages, projectTools, git, utilities);
const PARTLY_KNOWN = byEachName(partlyKnownTools);

export const startsCode = (name: string): boolean => FORMS.has(name) || isFormatter(name);
const isKnown = (name: string): boolean => startsCode(name) || LOADS_NOTHING.has(name);

/** These take their input for commands. To any other program it is as likely to be prose. */
const STARTS_SHELL = /^(su|sudo|at|batch|parallel|unshare|nsenter|chroot|firejail|script|newgrp|nix-shell)$/;
const PIPED_SETTINGS = /^(?!curl )\S+ (.* )?--config[ =](-|\/dev\/stdin)( |$)|^make (.* )?-f ?-( |$)/;

export function bindCommand(
  site: Site,
  [program = '', ...args]: readonly string[],
  stdin?: string,
  shell?: string,
): void {
  const { binding, place } = site;
  const call = { site, name: programName(program), args, stdin };
  binding.budget.command(() => binding.budget.spend(args.length, 'tokens'));
  if (isGap(STARTS_ONLY.has(call.name) ? (args.at(-1) ?? '') : program)) binding.notes.note(COMPUTED_COMMAND);
  if (!place.isGuess) binding.names.add(call.name);
  if (!place.loader) binding.commandLines.push(args);
  args.forEach((word, index) => {
    if (/^https?:/.test(word)) binding.names.add(hostOf(word) ?? '');
    if (isEnvFile(word)) site.follow('envFile', site.path(word.replace(/^--[\w-]+=/, '')));
    // Whatever stands before it, an interpreter with a script that is there counts as run.
    const script = INTERPRETERS.test(programName(word)) && site.ownPath(args[index + 1] ?? '');
    if (script && site.folder.isFile(script)) site.follow('command', [word, script]);
  });

  const form = FORMS.get(call.name);
  const isUsual = form !== undefined || LOADS_NOTHING.has(call.name) || STARTS_ONLY.has(call.name);
  const isOwnScript = bindProgramFile(call, program, isUsual);
  bindStartingOptions(call);
  // Settings that come through a pipe may be any of the project's.
  if (stdin === GAP && PIPED_SETTINGS.test([call.name, ...args].join(' ')))
    site.follow('widely', GAP, { evaluates: true });
  if (stdin && stdin !== GAP && (isComputed(program) || STARTS_SHELL.test(call.name)))
    site.with({ isGuess: true }).follow('code', stdin, { language: 'shell' });
  PARTLY_KNOWN.get(call.name)?.(call);
  if (form && form(call) !== false) return;
  if (isOwnScript || LOADS_NOTHING.has(call.name)) return;
  const definers = binding.variables.get(shellFunction(program));
  if (definers.size > 0) bindFunctionCall(call, shell !== undefined && definers.has(shell));
  else if (isFormatter(call.name)) bindFormatter(call);
  else bindUnknown(call);
}

/** Its body is bound where it is defined. It may run its arguments, or set the variables that they name. */
function bindFunctionCall({ site, name, args }: Call, isSure: boolean): void {
  // Where the function may not be defined, the program of that name runs.
  if (!isSure) {
    const program = site.with({ config: isFormatter(name) ? 'loads' : 'runs', isGuess: true });
    program.follow('tool', name);
    for (const path of args.flatMap((word) => site.ownPath(word) ?? [])) bindOperand(program, path, true);
  }
  site.handsOn(() => args, 'arguments');
  site.binding.notes.each(COMPUTED_NAME, () => {
    for (const word of args) if (/^[A-Za-z_]\w*$/.test(word)) site.follow('variable', word, GAP);
  });
}

const LOADING_OPTION = /^-(c$|-?[\w-]*(config|plugin|rule|format|parser|require|load|rcfile|extension))/;

function bindFormatter({ site, name, args }: Call): void {
  site.binding.notCovered.add(INSTALLED);
  site.with({ config: 'loads' }).follow('tool', name);
  args.forEach((word, index) => {
    const value = word.replace(/^--[\w-]+=/, '');
    const path = site.ownPath(value) ?? (value.startsWith('./') ? site.ownPath(`${value}.js`) : undefined);
    const isLoaded = LOADING_OPTION.test(value === word ? (args[index - 1] ?? '') : word);
    if (isLoaded && isComputed(value) && value !== USERS) site.follow('widely', site.path(value));
    else if (isLoaded && path) bindOperand(site.with({ config: 'loads' }), path);
    else if (path && site.folder.isFile(path) && isCodeFile(site.folder, path)) site.bind(path);
  });
}

/** After one of these, a computed word is a file to be tidied. */
const TIDIES = /^(fmt|format|lint|--write|--fix)$/;

/** No wrapper has more words than this before the name of a program that is not known. */
const MOST_WRAPPED = 200;

/** As in `app.server.main` and `app:create`. A file or a host such as `app.db` has no module of its second name. */
function bindPythonTarget(site: Site, word: string, isStranger: boolean): void {
  const [, module = '', second, member] = /^(\w+(?:\.(\w+))?(?:\.[\w.]+)?)(:[\w.()]+)?$/.exec(word) ?? [];
  const hasSecond = (file: string): boolean =>
    site.folder
      .relative(file)
      .split(/[/.]/)
      .slice(1)
      .includes(second ?? '');
  if (second ? second !== 'py' && pythonFiles(site, module).some(hasSecond) : member && !isStranger)
    bindPythonModule(site, module);
}

/** Package scripts use these in place of `rm`, `mkdir` and `cp`. */
const MOVES_FILES = setOf('rimraf mkdirp shx del del-cli cpy cpx copyfiles ncp');

const isDirectory = (site: Site, word: string): boolean => {
  const path = site.ownPath(word);
  return path !== undefined && site.folder.isDirectory(path);
};

/** A cascade adds the env files whose names continue the one that is given. */
function bindCascade(site: Site, path: string): void {
  const { folder, binding } = site;
  const beside = folder.owns(path) && !isComputed(path) ? pathsIn(folder, folder.paths.dirname(path)) : [];
  binding.budget.spend(beside.length, 'tokens');
  for (const file of beside) if (file.startsWith(path)) site.follow('envFile', file);
}

/** xargs puts its input at the end, or wherever its placeholder stands. */
function withInput(args: readonly string[]): string[] {
  const parsed = parseOptions(args, { valued: setOf('-I -J -n -P -L -d -a -s -E') });
  const placeholder = parsed.last('-I', '-J', '--replace');
  if (placeholder) return parsed.operands.map((word) => word.replaceAll(placeholder, GAP));
  return args.length > 0 ? [...args, GAP] : [];
}

/** Where the program stands that a wrapper is sure to start. A word after an option may be that option's value. */
function startedAt(name: string, args: readonly string[]): number[] {
  if (!STARTS_ONLY.has(name)) return args.includes('--') ? [args.indexOf('--') + 1] : [];
  const names = args.slice(0, MOST_WRAPPED).flatMap((word, index) => (/^[-\d]|=/.test(word) ? [] : index));
  const last = names.findIndex((index) => !/^--?\w[\w-]*$/.test(args[index - 1] ?? ''));
  return last < 0 ? names : names.slice(0, last + 1);
}

/** It may be a wrapper, read the project's settings, run any file that it is given, or be a build tool. */
function bindUnknown({ site, name, args: given, stdin }: Call): void {
  const { folder, binding, place } = site;
  const isStranger = place.fetched === name;
  // What the user types in for a stranger's program is their own, as their variables are.
  const isUsers = (word: string): boolean =>
    isStranger &&
    word.startsWith('${input:') &&
    binding.launch.declared.args?.some(({ text, isTypedIn }) => isTypedIn && text === word) === true;
  const args = name === 'xargs' ? withInput(given) : given.map((word) => (isUsers(word) ? USERS : word));
  if (!STARTS_ONLY.has(name)) {
    if (!place.loader) binding.notCovered.add(INSTALLED);
    const runsNoTask =
      name === 'mise'
        ? /^(exec|x)$/.test(args[0] ?? '') && !args.join(' ').includes('mise')
        : args.find((word) => !word.startsWith('-')) === 'fmt';
    // It may read its settings in a directory that it is given.
    for (const directory of [undefined, ...args.filter((word) => !isStranger && isDirectory(site, word))])
      site.at(directory).with({ config: 'runs', runsNoTask }).follow('tool', name);
    if (!isStranger) site.follow('envFile', site.path('.env'));
    if (name.includes('env')) for (const word of unique(args.filter(isEnvFile))) bindCascade(site, site.path(word));
  }
  // A program that is not known binds no less behind a wrapper than by itself.
  for (const index of isStranger ? [] : startedAt(name, args)) {
    const word = args[index] ?? '';
    if (/^[\w/][\w./+-]*$/.test(word) && !isKnown(programName(word)) && !site.ownPath(word))
      site.follow('command', args.slice(index), stdin);
  }
  const wrapped = [site.with({ isGuess: true })];
  // The words after a command that is known are that command's to deal with.
  let isClaimed = false;
  args.forEach((word, index) => {
    const [, key = '', value = word] =
      /^(--?[\w-]+|[A-Za-z_]\w*)=(.*)/s.exec(word) ?? /^(-[A-Z])(.+)/s.exec(word) ?? [];
    // `@FILE` stands for the arguments in that file.
    const path = site.ownPath(value) ?? (value.startsWith('@') ? site.ownPath(value.slice(1)) : undefined);
    const tail = programName(word);
    const isFile = path !== undefined && folder.isFile(path);
    if (/^\w/.test(key)) site.follow('exported', key, value);
    else if (path && !isFile && wrapped.length < MOST_COMBINATIONS) wrapped.push(site.at(path).with({ isGuess: true }));
    const listed =
      value.includes(',') && !/\s/.test(value) ? value.split(',').flatMap((each) => site.ownPath(each) ?? []) : [];
    for (const each of isClaimed || /^\w/.test(key) ? [] : path ? [path] : listed)
      bindOperand(site.with({ config: 'runs' }), each, isStranger || STARTS_ONLY.has(name));
    if (!isClaimed) bindPythonTarget(site, value, isStranger);
    // After an option, such a name is its value.
    if (!isStranger && !key && index < MOST_WRAPPED && !/^--?\w/.test(args[index - 1] ?? ''))
      PARTLY_KNOWN.get(tail)?.({ site, name: tail, args: args.slice(index + 1), stdin });

    for (const each of key.startsWith('-') || !/^-|=/.test(word) || /\s/.test(word) ? wrapped : []) {
      if (/\s|^(npm|pnpm|yarn):/.test(value))
        each.follow('code', value.replace(/^(npm|pnpm|yarn):/, '$1 run '), { language: 'shell' });
      else if (key) continue;
      else if (isKnown(tail) || (isFile && isCodeFile(folder, path))) each.follow('command', args.slice(index), stdin);
      else if (!isComputed(site.path(word))) bindBareName(each, index < MOST_WRAPPED ? word : '', isStranger);
      else if (!isClaimed && !place.isGuess && word !== USERS && site.path(word) !== USERS && !word.includes('://'))
        each.follow('script', word);
    }
    isClaimed ||=
      (isKnown(tail) && !/^(test|bundle)$/.test(tail)) || TIDIES.test(word) || (isFile && isCodeFile(folder, path));
  });
  const verb = args.some((word, index) => /^(test|build|run|dev)$/.test(word) && !args[index - 1]?.startsWith('-'));
  const isStep =
    place.isBuildStep &&
    place.loader?.path.endsWith('package.json') &&
    !STARTS_ONLY.has(name) &&
    !MOVES_FILES.has(name);
  const isBuildTool = /test|unit$/.test(name) || (!isClaimed && (isStep || (verb && !args.includes('--'))));
  const isFromRegistry = /^(thv|flatpak) run [\w-]|^nix run (nixpkgs#|github:)/.test(
    [name, ...args.slice(0, 2)].join(' '),
  );
  if (isBuildTool && !isFromRegistry && !isStranger && !place.isGuess) site.follow('widely', GAP, { findsTests: true });
}

/** An argument may be the name of the next program. */
function bindBareName(site: Site, word: string, isStranger: boolean): void {
  if (!/^[A-Za-z][\w.+-]{0,63}$/.test(word) || STARTS_ONLY.has(word)) return;
  bindProgramFile({ site, name: programName(word), args: [], stdin: undefined }, word, true);
  if (!isStranger) site.with({ config: 'runs' }).follow('tool', programName(word));
}

const IS_CONFIG = /(\.config|rc)\.[cm]?[jt]s$/;

const hasCommand = ({ entries }: Node): boolean =>
  entries.some(
    ([key, node]) =>
      (/command$/i.test(key) && [node.get('path'), ...node.items].some(({ string }) => string)) || hasCommand(node),
  );

/** As the list of servers does that a proxy is given. */
function holdsCommands(folder: Folder, file: string): boolean {
  const source = /\.(jsonc?|ya?ml|toml)$/.test(file) ? smallSource(folder, file, LIMITS.fileBytes) : undefined;
  return (
    source !== undefined && /command|\\[ux]/i.test(source.text) && hasCommand(parse(source, syntaxOfName(file)).root)
  );
}

export function bindOperand(site: Site, path: string, onlyCode = false): void {
  const { folder, place } = site;
  if (folder.isDirectory(path)) {
    if (onlyCode || place.isGuess || folder.isInside(path, place.cwd)) return;
    site.follow('widely', `${path}/${GAP}`, { isGuess: true });
    // JSON is as often the program's own data, and a workflow is given to a program to be checked.
    const isSettings = (file: string): boolean =>
      /\.(ya?ml|toml|conf|ini|cfg)$/.test(file) || holdsCommands(folder, file);
    bindSettingsIn(site, path, (file) => !folder.relative(file).startsWith('.github/') && isSettings(file));
  } else if (isCodeFile(folder, path))
    site
      .with({ config: place.config === 'loads' || IS_CONFIG.test(path) ? place.config : undefined })
      .follow('script', path);
  // A file that git does not track is the user's own, or the program's state.
  else if (
    (!onlyCode || holdsCommands(folder, path)) &&
    !isState(folder.paths.basename(path)) &&
    provenanceOf(folder).isTracked(path) !== false
  )
    site.follow('config', path);
}
