// The packages that live in the folder itself, as npm, Yarn, pnpm, Bun and uv list them.

import type { Folder } from '../model/folder.ts';
import { memoize, memoizeFor } from '../model/memoize.ts';
import type { Node } from '../model/tree.ts';
import { isEmptyDirectory, ownTree, treesAbove } from './project.ts';

/** How many levels `**` is taken for. */
const DEEPEST = 4;

function directoriesAt(folder: Folder, directory: string, [step, ...rest]: readonly string[], depth = 0): string[] {
  if (!folder.owns(directory) || !folder.isDirectory(directory)) return [];
  if (step === undefined) return [directory];
  if (!step.includes('*')) return directoriesAt(folder, folder.paths.join(directory, step), rest);
  const children = folder
    .list(directory)
    .filter(({ name, type }) => type === 'directory' && name !== 'node_modules' && !name.startsWith('.'))
    .map(({ name }) => folder.paths.join(directory, name));
  const deeper =
    step === '**' && depth < DEEPEST
      ? children.flatMap((child) => directoriesAt(folder, child, [step, ...rest], depth + 1))
      : [];
  return [...children.flatMap((child) => directoriesAt(folder, child, rest)), ...deeper];
}

/** Each package of a workspace finds the same list above it. */
const matching = memoizeFor((folder: Folder, top) =>
  memoize((pattern: string) => directoriesAt(folder, top, pattern.split('/'))),
);

const workspaceDirectories = memoizeFor((folder: Folder, from): string[] =>
  [
    ...treesAbove(folder, 'package.json', from).map((root) => root.get('workspaces')),
    ...treesAbove(folder, 'pnpm-workspace.yaml', from, 'yaml'),
  ]
    .flatMap((list) => (list.isObject ? list.get('packages') : list).items)
    .flatMap(({ string = '!', source }) =>
      string.startsWith('!') ? [] : matching(folder, folder.paths.dirname(source.path))(string),
    ),
);

/** The manifests of the workspace packages that can be reached from a directory. */
export const workspacePackages = memoizeFor((folder: Folder, from): Node[] =>
  workspaceDirectories(folder, from).flatMap((each) => ownTree(folder, folder.paths.join(each, 'package.json')) ?? []),
);

/** Once checked out, any of these may be the package of any name. */
export const emptyMembers = memoizeFor((folder: Folder, from): string[] =>
  workspaceDirectories(folder, from).filter(
    (each) => !folder.isFile(folder.paths.join(each, 'package.json')) && isEmptyDirectory(folder, each),
  ),
);

/** The `pyproject.toml` at the top of uv's workspace. Its sources hold for every member. */
export const uvWorkspaceAround = (folder: Folder, from: string): Node | undefined =>
  treesAbove(folder, 'pyproject.toml', from, 'toml').find((root) => root.get('tool', 'uv', 'workspace').exists);
