// Matches a project directory against the paths that tools read.
import { CLIENTS } from '../clients/index.ts';
import type { ConfigFile, Tool } from '../clients/shared/client.ts';
import { inMainWorktree } from '../git/worktrees.ts';
import { LISTED_TOOLS } from '../listed/index.ts';
import { firstSegmentOf, fits, globber } from '../lookup/globs.ts';
import { unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoize } from '../model/memoize.ts';

export interface ConfigMatch {
  readonly file: string;
  readonly base: string;
  readonly client: Tool;
  readonly config: ConfigFile;
  readonly isListed?: boolean | undefined;
}

/** Tests whether a name, in folded case, is the first step of any of the tools' paths. The walk asks about every name. */
const startsPathOf = memoize((tools: readonly Tool[]): ((name: string) => boolean) => {
  const segments = unique(tools.flatMap(({ files }) => files.flatMap(({ paths }) => paths.map(firstSegmentOf))));
  const names = new Set(segments);
  const wildcards = segments.filter((segment) => segment.includes('*'));
  const pattern = new RegExp(
    `^(?:${wildcards.map((each) => each.replaceAll('.', '\\.').replace('*', '.*')).join('|')})$`,
    's',
  );
  return (name) => names.has(name) || pattern.test(name);
});

export const mayHoldGated = (name: string): boolean => startsPathOf(CLIENTS)(name);
export const mayHoldListed = (name: string): boolean => startsPathOf(LISTED_TOOLS)(name);
export const mayHoldConfig = (name: string): boolean => mayHoldGated(name) || mayHoldListed(name);

/** The project directories for which a file, which need not exist yet, could be a config. */
export function projectsOf(folder: Folder, file: string): string[] {
  const inside = folder.ancestors(file).filter((path) => path !== folder.root && folder.isInside(folder.root, path));
  return inside
    .filter((path) => mayHoldConfig(foldCase(folder.paths.basename(path))))
    .map((path) => folder.paths.dirname(path));
}

function matchesOf<T extends Tool>(
  tools: readonly T[],
  base: string,
  filesAt: (path: string) => string[],
  configsOf: (tool: T) => readonly ConfigFile[] = ({ files }) => files,
): ConfigMatch[] {
  return tools.flatMap((client) =>
    configsOf(client).flatMap((config) =>
      config.paths.flatMap(filesAt).map((file) => ({ file, base, client, config })),
    ),
  );
}

/** The files that editors and agents act on by themselves. `only` narrows the search to some of their paths. */
export function findConfigs(folder: Folder, base: string, only?: readonly string[]): ConfigMatch[] {
  const filesAt = globber(folder, base, base === folder.root);
  const own = matchesOf(
    CLIENTS,
    base,
    (path) => (!only || only.includes(path) ? filesAt(path) : []),
    ({ files, atTop }) => (atTop && base === folder.root ? [...files, ...atTop] : files),
  );
  const main = base === folder.root && !only ? inMainWorktree(folder, base) : undefined;
  if (main === undefined) return own;
  const filesInMain = globber(folder, main, false);
  return [...own, ...matchesOf(CLIENTS, base, filesInMain, ({ fromMainWorktree = [] }) => fromMainWorktree)];
}

/** Whether these clients find anything there. Most directories above a project hold nothing for a given one. */
export function holdsConfigOf(clients: readonly Tool[], folder: Folder): boolean {
  const isWorktree = inMainWorktree(folder, folder.root) !== undefined;
  return isWorktree || matchesOf(clients, folder.root, globber(folder, folder.root)).length > 0;
}

/** The files whose launches are only listed. */
export function findListed(folder: Folder, base: string, tools = LISTED_TOOLS): ConfigMatch[] {
  // A monorepo has thousands of such directories, and each holds few of the paths.
  const names = folder
    .list(base)
    .map(({ name }) => foldCase(name))
    .filter(mayHoldListed);
  const filesAt = globber(folder, base, false);
  const present = (path: string): string[] =>
    names.some((name) => fits(firstSegmentOf(path), name)) ? filesAt(path) : [];
  return matchesOf(tools, base, present).map((match) => ({ ...match, isListed: true }));
}
