// Every program that a repository's git data would run.

import { keyOfText } from '../clients/shared/key-of-text.ts';
import { groupsByKey, uniqueBy } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import type { Invocation, Launch } from '../model/launch.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoizeLast } from '../model/memoize.ts';
import { Source, type Span } from '../model/source.ts';
import { type ConfigEntry, isTrue, live, readConfig } from './config.ts';
import { ANNEX_HOOKS, type GitTrigger, HOOKS, keyFor, TIERS, transport } from './keys.ts';
import { child, configuredPaths } from './paths.ts';
import { findRepositories, type Repository, workTreeTops } from './repositories.ts';
import { usersGitConfig } from './users-config.ts';
import { worktreesOf } from './worktrees.ts';

const GIT = { id: 'git', name: 'git' };

interface Program extends GitTrigger {
  readonly name: string;
  readonly key: readonly string[];
  readonly span: Span;
  readonly invocation: Invocation;
  readonly entry: Span | undefined;
  readonly isHookFile?: boolean;
  readonly elsewhere?: NonNullable<Launch['git']>['elsewhere'];
}

export function gitLaunches(folder: Folder, candidates: readonly string[]): Launch[] {
  // Through a view of its own, since a fault in the user's file is none of the folder's.
  const usersPaths = memoizeLast(() =>
    usersGitConfig(new Folder(folder.host, folder.host.home)).hookPaths.filter(
      (path) => !folder.paths.isAbsolute(path),
    ),
  );
  const launches = findRepositories(folder, candidates).flatMap((repository) => {
    const entries = readConfig(folder, repository);
    const config = byName(entries);
    const workTrees = workTreeTops(folder, repository, entries);
    // A partial clone fetches whatever object a command finds missing, so reading is enough to start a fetch.
    const partial = entries.some(
      ({ name, value }) =>
        /^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$/s.test(name) && isTrue(value),
    );
    const programs = [
      ...fromKeys(config),
      ...fromConfigHooks(config),
      ...fromHookFiles(folder, repository, workTrees, config, usersPaths()),
      ...fromStateFiles(folder, repository),
    ];
    const includes = new Map(entries.map(({ whole, includes }) => [whole, includes]));
    return programs.map((program) =>
      toLaunch(
        partial && program.tier === 'fetch'
          ? { ...program, tier: 'read', on: `${program.on}, and in this partial clone on git status and log` }
          : program,
        workTrees[0],
        (program.entry && includes.get(program.entry)) ?? [],
      ),
    );
  });
  return uniqueBy(launches, ({ file, key, definition }) => JSON.stringify([file, key, definition]));
}

const byName = (entries: readonly ConfigEntry[]): Config => groupsByKey(entries, ({ name }) => name);

/** What another launch's git command may run. */
export function hooksAndAliases(folder: Folder, repository: Repository): Program[] {
  const config = byName(readConfig(folder, repository));
  return [
    ...fromKeys(config),
    ...fromConfigHooks(config),
    ...fromHookFiles(folder, repository, [repository.workTree], config),
  ];
}

function toLaunch(
  { name, key, span, invocation, tier, on, entry, isHookFile = false, elsewhere }: Program,
  workTree: string,
  includes: readonly Span[],
): Launch {
  return {
    kind: 'git',
    file: span.source.path,
    key,
    base: workTree,
    name,
    span,
    // The tier is bound too: a hook that moves to an earlier event is another decision.
    definition: { name, tier, runs: isHookFile ? 'this file' : (invocation.command?.text ?? '') },
    declared: invocation,
    resolutions: [{ client: GIT, trigger: 'git', when: `on ${on}`, invocation, cwd: workTree }],
    git: { tier, entry, includes, isHookFile, elsewhere },
  };
}

/** `shared` says that other programs have the same name, so that the command must be part of the id. */
function line(name: string, text: string, span: Span, entry: Span, trigger: GitTrigger, shared: boolean): Program {
  const key = shared ? [name, keyOfText(text)] : [name];
  const { tier, on } = trigger;
  return { tier, on, name, key, span, entry, invocation: { command: { text, span }, shell: 'shell' } };
}

type Config = ReadonlyMap<string, readonly ConfigEntry[]>;

function* fromKeys(config: Config): Generator<Program> {
  for (const [name, entries] of config) {
    const key = keyFor(name);
    if (!key) continue;
    const values = key.all ? entries : live(entries);
    for (const { value, span, whole } of values) {
      const subsection = name.slice(name.indexOf('.') + 1, name.lastIndexOf('.'));
      const text = value || name.startsWith('url.') ? key.line(value ?? '', subsection) : undefined;
      if (text) yield line(name, text, span, whole, key, key.all === true || values.length > 1);
    }
  }
}

/** `hook.NAME.command`, since git 2.54. */
function* fromConfigHooks(config: Config): Generator<Program> {
  for (const [name, entries] of config) {
    const hook = /^(hook\..*)\.command$/s.exec(name)?.[1];
    if (hook === undefined) continue;
    const enabled = live(config.get(`${hook}.enabled`) ?? []);
    if (enabled[0]?.conditional === false && enabled.every(({ value }) => !isTrue(value))) continue;
    const events = config.get(`${hook}.event`) ?? [];
    const current = events.slice(events.findLastIndex(({ value, conditional }) => value === '' && !conditional) + 1);
    const [trigger = { tier: 'named', on: 'git hook run' }] = current
      .flatMap(({ value }) => HOOKS.get(value ?? '') ?? [])
      .toSorted((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier));
    const commands = live(entries);
    for (const { value, span, whole } of commands)
      if (value) yield line(name, value, span, whole, trigger, commands.length > 1);
  }
}

/** A hook counts without its executable bit, since archives and file systems differ on keeping that. */
function* fromHookFiles(
  folder: Folder,
  { commonDirectory, workTree }: Repository,
  workTrees: readonly string[],
  config: Config,
  usersPaths: readonly string[] = [],
): Generator<Program> {
  const hooksPaths = config.get('core.hookspath') ?? [];
  const declared = live(hooksPaths).flatMap(({ value, span, whole }) =>
    workTrees
      .flatMap((top) => configuredPaths(folder, top, value ?? '', span))
      .map((directory) => ({ directory, entry: whole, hooks: HOOKS })),
  );
  const replaced = hooksPaths.some(({ conditional }) => !conditional);
  const usual = {
    directory: child(folder, commonDirectory, 'hooks'),
    entry: undefined,
    hooks: new Map([...(replaced ? [] : HOOKS), ...ANNEX_HOOKS]),
  };
  const chosen = (replaced ? [] : usersPaths).flatMap((path) =>
    workTrees.map((top) => ({ directory: folder.paths.resolve(top, path), entry: undefined, hooks: HOOKS })),
  );
  const mainWorkTree = memoizeLast(() => worktreesOf(folder, workTree)[0]);
  const placeOutside = (file: string): Program['elsewhere'] => {
    const real = folder.owns(file) ? undefined : folder.host.realPath(file);
    if (!real) return undefined;
    if (folder.paths.dirname(real) === folder.paths.join(folder.realDirectory(commonDirectory), 'hooks'))
      return 'git directory';
    const main = mainWorkTree();
    return main && !folder.holdsHome(main) && folder.isInside(main, real) ? 'main work tree' : undefined;
  };
  for (const { directory, entry, hooks } of [usual, ...declared, ...chosen]) {
    for (const { name } of folder.isDirectory(directory) ? folder.list(directory) : []) {
      const hook = foldCase(name).replace(/\.exe$/, '');
      const trigger = hooks.get(hook);
      const file = folder.paths.join(directory, name);
      if (!trigger || !folder.isFile(file)) continue;
      const source = folder.readUtf8(file) ?? new Source(file, '');
      const span = source.span(0, source.line(1).length);
      const invocation = { command: { text: file, span } };
      yield {
        ...trigger,
        name: `${hook} hook`,
        key: ['hook'],
        span,
        entry,
        isHookFile: true,
        elsewhere: placeOutside(file),
        invocation,
      };
    }
  }
}

/** A rebase left in progress, and remotes in the formats from before config files. */
function* fromStateFiles(folder: Folder, { gitDirectory, commonDirectory }: Repository): Generator<Program> {
  const todo = folder.readUtf8(folder.paths.join(gitDirectory, 'rebase-merge', 'git-rebase-todo'));
  for (const { 0: whole, 1: text = '', index } of todo?.text.matchAll(/^[ \t]*(?:exec|x)[ \t]+(.+)/gm) ?? []) {
    const span = todo?.span(index, whole.length);
    if (span) yield line('rebase exec', text, span, span, { tier: 'commit', on: 'git rebase --continue' }, true);
  }
  for (const directory of ['remotes', 'branches'].map((name) => folder.paths.join(commonDirectory, name))) {
    for (const { name } of folder.isDirectory(directory) ? folder.list(directory) : []) {
      const source = folder.readUtf8(folder.paths.join(directory, name));
      for (const { 0: whole, 1: url = '', index } of source?.text.matchAll(/^(?:URL:)?[ \t]*([\w+.-]+::.*)/gm) ?? []) {
        const span = source?.span(index, whole.length);
        const text = transport(url);
        if (span && text)
          yield line(`remote ${name}`, text, span, span, { tier: 'fetch', on: 'git fetch and pull' }, true);
      }
    }
  }
}
