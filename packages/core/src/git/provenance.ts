// Which files came with the folder, and which a package manager or a build put there.

import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoize, memoizeWeakly } from '../model/memoize.ts';
import { trackedPaths } from './index-file.ts';
import { repositoryAround } from './repositories.ts';

/** Where an install puts its files. */
export const INSTALL_PLACE = /(^|\/)(node_modules|\.?venv)\//;

export class Provenance {
  constructor(private readonly folder: Folder) {}

  /** Undefined when there is no git index to ask. */
  isTracked(file: string): boolean | undefined {
    const { folder } = this;
    const top = this.workTreeOf(file);
    const index = top === undefined ? undefined : this.indexOf(top);
    // Git tracks a link or a submodule as one entry, and with it all that lies behind it.
    const steps = foldCase(folder.relative(file, top)).split('/');
    return index && steps.some((_, end) => index.files.has(steps.slice(0, end + 1).join('/')));
  }

  holdsTracked(directory: string): boolean {
    const top = this.workTreeOf(directory);
    const index = top === undefined ? undefined : this.indexOf(top);
    return (
      index?.directories.has(foldCase(this.folder.relative(directory, top))) === true ||
      this.isTracked(directory) === true
    );
  }

  /** The user's package manager put it there, so it is bound by its lockfile entry and not by its bytes. */
  isInstalled(file: string): boolean {
    return INSTALL_PLACE.test(this.folder.relative(file, this.folder.boundary)) && this.isTracked(file) === false;
  }

  /** A lockfile that git does not track, beside a manifest that it does, is what the user's own install left. */
  cameWithFolder(lockfile: string, manifest: string): boolean {
    return this.folder.isOwnFile(lockfile) && (this.isTracked(lockfile) !== false || !this.isTracked(manifest));
  }

  private workTreeOf(file: string): string | undefined {
    const { folder } = this;
    return folder
      .ancestors(folder.paths.dirname(file))
      .find((directory) => folder.owns(directory) && folder.peek(folder.paths.join(directory, '.git')));
  }

  /** The paths in a work tree's index. Undefined when there is none. */
  pathsIn(workTree: string): readonly string[] | undefined {
    const { folder } = this;
    if (folder.host.trackedPaths) return folder.host.trackedPaths(workTree);
    const repository = repositoryAround(folder, workTree);
    return repository && trackedPaths(folder, repository.gitDirectory);
  }

  private readonly indexOf = memoize((workTree: string) => {
    const paths = this.pathsIn(workTree)?.map(foldCase);
    const directories = new Set<string>();
    for (const path of paths ?? []) {
      let end = path.lastIndexOf('/');
      for (; end > 0 && !directories.has(path.slice(0, end)); end = path.lastIndexOf('/', end - 1))
        directories.add(path.slice(0, end));
    }
    return paths && { files: new Set(paths), directories };
  });
}

export const provenanceOf = memoizeWeakly((folder: Folder) => new Provenance(folder));
