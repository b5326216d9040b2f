import { provenanceOf } from '../git/provenance.ts';
import { isBuildScript } from '../listed/build-scripts.ts';
import { messageOf } from '../model/errors.ts';
import { type Folder, NOT_UTF8 } from '../model/folder.ts';
import type { Entry } from '../model/host.ts';
import { foldCase } from '../model/letter-case.ts';
import { LIMITS } from '../model/limits.ts';
import { isLockfile } from '../packages/locked.ts';
import { count } from '../text/visible.ts';
import { mayHoldGated, mayHoldListed } from './config-files.ts';

const SITE_PACKAGES = /[\\/](lib(64)?[\\/](python|pypy)[\d.]+t?|Lib)[\\/]site-packages([\\/]|$)/;

/** The directories that are worth a closer look. Finding them is the only slow part of a scan. */
export interface Inventory {
  /** Directories in which some client could be started and find a config. */
  readonly projects: readonly string[];
  /** Directories that may hold a listed place. */
  readonly listed: readonly string[];
  /** Files that a build would run. They are named and not judged. */
  readonly buildScripts: readonly string[];
  readonly lockfiles: readonly string[];
  /** Directories with a `.git`, or that may be git directories themselves. */
  readonly repositories: readonly string[];
  /** What the walk itself could not read. */
  readonly failures: readonly { readonly path: string; readonly cause: 'limit' | 'access'; readonly message: string }[];
}

/** For a scan that is given its configs. */
export const NO_WALK: Inventory = {
  projects: [],
  listed: [],
  buildScripts: [],
  lockfiles: [],
  repositories: [],
  failures: [],
};

/** The folder alone, for callers that cannot wait for a walk, or for the listed places. */
export const rootOnly = (root: string): Inventory => ({ ...NO_WALK, projects: [root], repositories: [root] });

const CLOSED = "it is another user's directory, which you may not enter";

/** No ignore file has a say. Symlinked directories are not entered: one inside the folder is reached by its real name. */
export function walk(folder: Folder, { findsConfigs = true } = {}): Inventory {
  const { host, root, paths } = folder;
  const projects = new Set([root]);
  const listed: string[] = [];
  const buildScripts: string[] = [];
  const lockfiles: string[] = [];
  const repositories = new Set([root]);
  const failures: Inventory['failures'][number][] = [];
  const pending = [root];
  let seen = 0;
  for (const directory of pending) {
    let entries: readonly Entry[] = [];
    try {
      entries = host.list(directory);
    } catch (error) {
      const known = directory.includes('\ufffd') ? NOT_UTF8 : host.isClosed?.(directory) && CLOSED;
      failures.push({ path: directory, cause: 'access', message: known || messageOf(error) });
    }
    seen += entries.length;
    host.onProgress?.(() => `Looking at ${count(seen, 'file')}`);
    if (seen > LIMITS.folderEntries) {
      failures.push({
        path: root,
        cause: 'limit',
        message: `it holds more than the limit of ${LIMITS.folderEntries} entries`,
      });
      break;
    }
    const names = entries.map(({ name }) => foldCase(name));
    const isGitDirectory = names.includes('head') && (names.includes('refs') || names.includes('commondir'));
    if (isGitDirectory || names.includes('.git')) repositories.add(directory);
    if (findsConfigs && names.some(mayHoldGated)) projects.add(directory);
    if (findsConfigs && names.some(mayHoldListed)) listed.push(directory);
    // Not `join`, whose tidying would be a tenth of the walk.
    const prefix = directory.endsWith(paths.sep) ? directory : directory + paths.sep;
    const ownName = paths.basename(directory);
    entries.forEach(({ name, type }, index) => {
      if (type !== 'directory') {
        if (isBuildScript(names[index] ?? '')) buildScripts.push(prefix + name);
        else if (isLockfile(names[index] ?? '', ownName)) lockfiles.push(prefix + name);
        return;
      }
      const skipped = names[index] === '.git' || name === 'node_modules' || (isGitDirectory && name === 'objects');
      if (!skipped) pending.push(prefix + name);
    });
  }
  // Python's packages often ship their authors' settings, and nobody starts an agent among them.
  const provenance = provenanceOf(folder);
  const isOwn = (directory: string): boolean =>
    !SITE_PACKAGES.test(directory.slice(root.length)) ||
    repositories.has(directory) ||
    provenance.isTracked(directory) !== false ||
    provenance.holdsTracked(directory);
  return {
    projects: [...projects].filter(isOwn),
    listed: listed.filter(isOwn),
    buildScripts,
    lockfiles,
    repositories: [...repositories],
    failures,
  };
}
