// What a sandbox sees of the disk, and what of that it can change.

import type { Inventory } from '@pretrust/core';
import {
  CLIENTS,
  gitLaunches,
  homeFolder,
  INSTALL_PLACE,
  installedClients,
  mayHoldGated,
  policyFolder,
  scan,
  walk,
} from '@pretrust/core';
import {
  everyLaunch,
  Folder,
  foldCase,
  type Host,
  type LaunchReport,
  LIMITS,
  type Report,
  unique,
} from '@pretrust/core/model';
import { brief } from '@pretrust/core/text';
import { stateFolder } from '@pretrust/system';
import { type OwnSettings, ownSettings } from './own-settings.ts';
import { leadsThroughProject, projectAround } from './ownership.ts';
import { cannotConfine } from './programs.ts';

/** A real path. With a `source`, the sandbox sees that in its place. */
export type Mount = readonly [path: string, writable: boolean, source?: string];

interface Grants {
  /** Absolute. */
  readonly read: readonly string[];
  readonly write: readonly string[];
}

export interface MountPlan {
  /** A directory comes before what is in it. */
  readonly mounts: readonly Mount[];
  /** Granted directories in which nothing can be added, removed or renamed. */
  readonly fixed: readonly string[];
  /** The links for whose sake that is so. */
  readonly links: readonly string[];
  /** The mounts that stand where a config could be put, which need not exist yet. */
  readonly places: readonly string[];
}

export interface Scanned {
  readonly folder: Folder;
  readonly inventory: Inventory;
  readonly report: Report;
}

export const storesOf = (host: Host): string[] => [stateFolder(host), stateFolder({ ...host, env: {} })];

/** As in `.husky`, where the hooks that git starts find the project's own. */
const BESIDE_HOOKS = /^\.[^./][^/]*\//;
/** Husky's hooks lie in `_`, and each runs the file of its name above, which need not be there yet. */
const ABOVE_STUBS = /^(.*\/\.[^/]+)\/_\/[^/]+$/;
/** Bubblewrap takes 9,000 arguments, and three for each mount. */
const MOST_MOUNTS = 2500;
/** Git looks for these everywhere, and none of them starts a program by itself. */
const GIT_LOOKS_FOR = /^(\.git(modules|attributes|ignore)?|HEAD|refs|objects|commondir)$/;

const isGuardedName = (name: string): boolean => foldCase(name) === '.git' || mayHoldGated(foldCase(name));

const firstMissing = (folder: Folder, path: string): string | undefined =>
  folder.ancestors(path).findLast((each) => !folder.peek(each));

/** The included files and hook directories that git would read, and where it would find one that is not there yet. */
function gitInputs(
  folder: Folder,
  inventory: Inventory,
  isForCommand: boolean,
  hookPaths: readonly string[],
): { present: string[]; awaited: string[] } {
  // A scan adds all that the hooks read, such as lock files, which an install has to write.
  if (isForCommand) gitLaunches(folder, inventory.repositories);
  else scan(folder, { inventory: { ...inventory, projects: [], listed: [] } });
  const hooks = inventory.repositories.flatMap((top) => hookPaths.map((path) => folder.paths.resolve(top, path)));
  const inputs = [...folder.touched, ...hooks].filter(
    (path) => !inventory.repositories.some((top) => folder.isInside(path, top)),
  );
  return {
    present: inputs.filter((path) => folder.peek(path)),
    awaited: inputs.flatMap((path) => firstMissing(folder, path) ?? []),
  };
}

function scannedForServer(folder: Folder): Scanned {
  // A listed place, such as `package.json`, is a project's ordinary file, and a server may be granted it.
  const inventory = { ...walk(folder), listed: [] };
  const report = scan(folder, { inventory });
  if (report.complete) return { folder, inventory, report };
  throw cannotConfine(
    `something in ${brief(folder.root)} cannot be read, so its configs cannot be kept from being written`,
  );
}

/** What a link leads to, and so on, for as long as that is a link too. */
function* linksFrom({ host, paths }: Folder, file: string): Generator<string> {
  for (let at = file, left = LIMITS.links; left > 0; left--) {
    const target = host.readLink(at);
    if (target === undefined) return;
    at = paths.resolve(host.realPath(paths.dirname(at)) ?? paths.dirname(at), target);
    yield at;
  }
}

interface Guarded {
  /** What decides which programs some tool runs. */
  readonly guarded: readonly string[];
  /** The directories in which a config is, and the links to one that could be swapped. */
  readonly configsIn: readonly string[];
  readonly links: readonly string[];
  /** Where git or a link would find something that is not there yet. */
  readonly awaited: readonly string[];
}

function guardedBelow({ folder, inventory, report }: Scanned, isForCommand: boolean, own: OwnSettings): Guarded {
  const { paths, root, host } = folder;
  const directories = unique([...inventory.projects, ...inventory.repositories]);
  const configs = directories.flatMap((directory) =>
    folder
      .list(directory)
      .filter(({ name }) => isGuardedName(name))
      .map(({ name }) => paths.join(directory, name)),
  );
  const bare = inventory.repositories.filter(
    (directory) => folder.isFile(paths.join(directory, 'HEAD')) && !configs.includes(paths.join(directory, '.git')),
  );
  // Not all the code that a launch might load, or a grant to write in a project would be worth nothing.
  // An install replaces what it has put in place.
  const isKept = ({ kind, decision }: LaunchReport, name: string): boolean =>
    !isForCommand ||
    (!INSTALL_PLACE.test(name) && (decision === 'allowed' || (kind === 'git' && BESIDE_HOOKS.test(name))));
  const used = everyLaunch(report)
    .filter(({ isListed }) => !isListed)
    .flatMap((launch) => [
      paths.resolve(root, launch.file),
      ...launch.named.filter((name) => isKept(launch, name)).map((name) => paths.resolve(root, launch.directory, name)),
    ]);
  // The scan's own reads add the files that a link leads to.
  const read = [...folder.touched].filter(
    (file) => (folder.isFile(file) || host.readLink(file)) && configs.some((config) => folder.isInside(config, file)),
  );
  const git = gitInputs(new Folder(host, root), inventory, isForCommand, own.hookPaths);
  const aboveStubs = git.present.flatMap((file) => ABOVE_STUBS.exec(file)?.[1] ?? []);
  const guarded = [...configs, ...bare, ...used, ...read, ...git.present, ...aboveStubs, ...own.reached];
  const steps = unique(guarded.flatMap((file) => folder.ancestors(file)));
  const targets = steps.flatMap((file) => [...linksFrom(folder, file)]);
  const links = unique([...steps, ...targets.flatMap((file) => folder.ancestors(file))]).filter(
    (file) => host.readLink(file) !== undefined,
  );
  const awaited = [...git.awaited, ...targets.flatMap((file) => firstMissing(folder, file) ?? [])].filter(
    (file) => !links.includes(file),
  );
  // Nothing can be put there for as long as that file stays one.
  const isBehindFile = (file: string): boolean => folder.isFile(paths.dirname(file));
  return {
    guarded: [...guarded, ...awaited.filter(isBehindFile).map((file) => paths.dirname(file))].flatMap(
      (file) => host.realPath(file) ?? [],
    ),
    configsIn: configs.map((file) => paths.dirname(file)),
    links,
    awaited: awaited.filter((file) => !isBehindFile(file)),
  };
}

/** The names with which a client's paths start. An empty directory with no dot in its name would pass for a Python package. */
function configNames(host: Host): string[] {
  const installed = installedClients(host);
  const names = CLIENTS.flatMap(({ name: client, files }) =>
    files
      .flatMap(({ paths }) => paths.map((path) => path.replace(/\/.*/, '')))
      .filter((name) => !name.includes('*') && (name.includes('.') || installed.has(client))),
  );
  return unique(['.git', ...names]);
}

/**
 * A mount can protect only what exists. For a server, a directory in which a client would look for a new config is itself
 * read-only, and its other entries are mounted writable one by one. A `command` has to add files there, so it gets
 * `places` instead. `stores` are Pretrust's state folders.
 */
export function planMounts(
  here: Folder,
  grants: Grants,
  stores: readonly string[],
  command?: { readonly scanned: readonly Scanned[]; readonly start: string },
): MountPlan {
  const { host, paths } = here;
  // A path that does not exist yet may still lie behind a link.
  const real = (path: string): string =>
    host.realPath(path) ??
    (paths.dirname(path) === path ? path : paths.join(real(paths.dirname(path)), paths.basename(path)));
  const home = real(host.home);
  const granted = (path: string): string => {
    if (!host.realPath(path)) throw cannotConfine(`${brief(path)} does not exist`);
    if (here.holdsHome(path)) throw cannotConfine(`${brief(path)} is, or holds, your home`);
    if (leadsThroughProject(here, path) && !here.isInside(projectAround(here) ?? path, real(path)))
      throw cannotConfine(
        `a link leads from ${brief(path)} out of the project; if you mean ${brief(real(path))}, grant that`,
      );
    return real(path);
  };
  const write = grants.write.map(granted);
  const own = ownSettings(homeFolder(host));
  const settings = [...stores, policyFolder(host.platform), ...own.places].map(real);
  for (const path of write) {
    // Claude Code keeps its work trees in its own directory, and reads no setting from them.
    const steps = here.relative(path, paths.parse(path).root).replaceAll('/.claude/worktrees/', '/').split('/');
    const isConfig =
      steps.some(isGuardedName) ||
      settings.some((directory) => here.isInside(directory, path) || here.isInside(path, directory));
    if (isConfig)
      throw cannotConfine(
        `${brief(path)} holds agent settings, git's own files or Pretrust's, which are never writable`,
      );
  }

  // A client may start a server anywhere. The home and its hidden directories are no project.
  const isHome = here.holdsHome(here.root) || /^\.[^./][^/]*$/.test(here.relative(here.realRoot, home));
  if (command && isHome) throw cannotConfine(`${brief(here.root)} holds settings of yours, and is no project`);
  const folder = isHome || stores.some((store) => here.isInside(here.realRoot, real(store))) ? [] : [here.realRoot];
  const modes = new Map([...folder, ...grants.read.map(granted)].map((path) => [path, false]));
  const isGranted = (path: string): boolean => write.some((top) => here.isInside(top, path));
  // The folder's launches can use files in a directory that is granted by itself.
  const tops = write.length > 0 ? unique([...folder, ...write]).filter((path) => here.isDirectory(path)) : [];
  const ofCommand = command?.scanned.map((each) => guardedBelow(each, true, own)) ?? [];
  const found = tops.flatMap((top) =>
    command && here.isInside(here.realRoot, top)
      ? []
      : guardedBelow(scannedForServer(new Folder(host, top)), false, own),
  );
  const existing = new Set([...found, ...ofCommand].flatMap((each) => each.guarded).filter(isGranted));
  const isIn = (guarded: ReadonlySet<string>, path: string): boolean =>
    here.ancestors(path).some((top) => guarded.has(top));
  const links = [...found, ...ofCommand].flatMap((each) => each.links);
  const holders = [
    ...links.map((file) => paths.dirname(file)),
    ...(command
      ? []
      : [
          ...folder,
          ...found.flatMap(({ configsIn, awaited }) => [...configsIn, ...awaited.map((path) => paths.dirname(path))]),
        ]),
  ];
  const fixed = unique(holders.map(real)).filter((directory) => isGranted(directory) && !isIn(existing, directory));
  const names = command ? configNames(host) : [];
  const starts = command ? here.ancestors(command.start).filter((directory) => here.owns(directory)) : [];
  const places = unique([
    ...starts.flatMap((directory) => names.map((name) => paths.join(directory, name))),
    ...ofCommand
      .flatMap(({ awaited }) => awaited)
      .filter((path) => !GIT_LOOKS_FOR.test(paths.basename(path)))
      .map(real),
  ]).filter((path) => isGranted(path) && !fixed.includes(paths.dirname(path)) && !isIn(existing, paths.dirname(path)));
  const guarded = new Set([...existing, ...places]);
  const isGuarded = (path: string): boolean => isIn(guarded, path);

  // A mount point cannot be renamed, so each directory on the way is made one.
  const onTheWay = [...guarded, ...fixed].flatMap((path) => here.ancestors(path));
  const entries = fixed.flatMap((directory) =>
    here
      .list(directory)
      .filter(({ type }) => type === 'file' || type === 'directory')
      .map(({ name }) => paths.join(directory, name)),
  );
  for (const path of [...write, ...onTheWay, ...entries])
    if (isGranted(path) && !isGuarded(path)) modes.set(path, true);
  for (const path of [...[...guarded].filter((each) => !isGuarded(paths.dirname(each))), ...fixed])
    modes.set(path, false);
  if (modes.size > MOST_MOUNTS)
    throw cannotConfine(`it would take more than the limit of ${MOST_MOUNTS} mounts to protect its configs`);
  return { mounts: [...modes].toSorted(([a], [b]) => a.length - b.length), fixed, links, places };
}
