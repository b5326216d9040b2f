// Finds every git directory that git could use in or for the folder.
import { unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { live, readConfig } from './config.ts';
import { gitlinks } from './index-file.ts';
import { child, gitPath, pointedTo } from './paths.ts';

export interface Repository {
  readonly gitDirectory: string;
  /** Where config and hooks are: elsewhere for a linked worktree. */
  readonly commonDirectory: string;
  /** Where git runs programs: the top of the work tree, or the git directory when there is none. */
  readonly workTree: string;
}

/** The repository whose work tree holds a directory of the project. */
export function repositoryAround(folder: Folder, directory: string): Repository | undefined {
  const { paths } = folder;
  const workTree = folder
    .ancestors(directory)
    .find((each) => folder.owns(each) && folder.peek(paths.join(each, '.git')));
  const dotGit = paths.join(workTree ?? '', '.git');
  const gitDirectory =
    workTree && (folder.peek(dotGit)?.type === 'directory' ? dotGit : pointedTo(folder, dotGit, 'gitdir: '));
  if (!workTree || !gitDirectory) return undefined;
  return {
    gitDirectory,
    commonDirectory: pointedTo(folder, paths.join(gitDirectory, 'commondir'), '') ?? gitDirectory,
    workTree,
  };
}

/** The work tree that `core.worktree` names, if it does, and then the one that holds `.git`. */
export function workTreeTops(
  folder: Folder,
  repository: Repository,
  entries = readConfig(folder, repository),
): [string, ...string[]] {
  // Git takes this key from no included file.
  const own = live(entries.filter(({ name, includes }) => name === 'core.worktree' && includes.length === 0));
  const [declared, ...others] = own
    .toReversed()
    .flatMap(({ value, span }) => (value && gitPath(folder, repository.gitDirectory, value, span)) || []);
  const first = declared ?? repository.workTree;
  return [first, ...unique([...others, repository.workTree]).filter((top) => top !== first)];
}

export function findRepositories(folder: Folder, candidates: readonly string[]): Repository[] {
  const found = new Map<string, Repository>();
  const directories = new Set(candidates);

  const add = (gitDirectory: string, workTree: string): Repository => {
    const commonDirectory = pointedTo(folder, child(folder, gitDirectory, 'commondir'), '') ?? gitDirectory;
    const repository = { gitDirectory, commonDirectory, workTree };
    if (!found.has(gitDirectory)) found.set(gitDirectory, repository);
    return repository;
  };

  /** True when git's search upwards would stop here. */
  const visit = (directory: string): boolean => {
    const dotGit = child(folder, directory, '.git');
    const gitDirectory = folder.isDirectory(dotGit)
      ? (folder.realPath(dotGit) ?? dotGit)
      : pointedTo(folder, dotGit, 'gitdir: ');
    // A damaged `.git` is reported all the same, since `git init` brings it back to life.
    const repository = gitDirectory && add(gitDirectory, directory);
    // `git status` enters every submodule in the index, also where the walk does not go.
    const links = gitDirectory ? gitlinks(folder, gitDirectory) : [];
    for (const top of repository && links.length > 0 ? workTreeTops(folder, repository) : [])
      for (const real of links.flatMap((link) => folder.realPath(folder.paths.join(top, link)) ?? []))
        directories.add(real);
    if (gitDirectory && isGitDirectory(folder, gitDirectory)) return true;
    return isGitDirectory(folder, directory) && Boolean(add(directory, directory));
  };

  folder.ancestors(folder.root).some(visit);
  for (const directory of directories) if (directory !== folder.root) visit(directory);
  for (const { commonDirectory, workTree } of found.values()) {
    for (const stored of storedUnder(folder, folder.paths.join(commonDirectory, 'modules'))) add(stored, workTree);
  }
  return [...found.values()];
}

function isGitDirectory(folder: Folder, directory: string): boolean {
  const head = child(folder, directory, 'HEAD');
  const start = new TextDecoder().decode(folder.head(head, 256));
  if (!/^(ref:\s*refs\/|[\da-f]{40})/i.test(start) && !folder.host.readLink(head)?.startsWith('refs/')) return false;
  const common = pointedTo(folder, child(folder, directory, 'commondir'), '') ?? directory;
  return ['objects', 'refs'].every((name) => folder.stat(child(folder, common, name)));
}

/** Submodules that are not checked out just now. A name may hold slashes. */
function storedUnder(folder: Folder, directory: string): string[] {
  if (!folder.isDirectory(directory)) return [];
  if (isGitDirectory(folder, directory)) return [directory];
  const subdirectories = folder.list(directory).filter(({ type }) => type === 'directory');
  return subdirectories.flatMap(({ name }) => storedUnder(folder, folder.paths.join(directory, name)));
}
