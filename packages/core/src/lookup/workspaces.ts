// The packages that live in the folder itself, as npm, Yarn, pnpm, Bun and uv list them.

import type { Folder } from '../model/folder.ts';
import { memoize, memoizeFor } from '../model/helpers.ts';
import type { Node } from '../model/tree.ts';
import { ownSource, ownTree, treesAbove } from './project.ts';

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

const npmPatterns = (folder: Folder, from: string): Node[] =>
  [
    ...treesAbove(folder, 'package.json', from).map((root) => root.get('workspaces')),
    ...treesAbove(folder, 'pnpm-workspace.yaml', from, 'yaml'),
  ].flatMap((list) => (list.isObject ? list.get('packages') : list).items);

const directoriesOf = (folder: Folder, patterns: readonly Node[]): string[] =>
  patterns.flatMap(({ string = '!', source }) =>
    string.startsWith('!') ? [] : matching(folder, folder.paths.dirname(source.path))(string),
  );

/** The manifests of the workspace packages that can be reached from a directory. */
export const workspacePackages = memoizeFor((folder: Folder, from): Node[] =>
  directoriesOf(folder, npmPatterns(folder, from)).flatMap(
    (directory) => ownTree(folder, folder.paths.join(directory, 'package.json')) ?? [],
  ),
);

/** The `pyproject.toml` at the top of uv's workspace. Its sources hold for every member. */
export const uvWorkspaceAround = (folder: Folder, from: string): Node | undefined =>
  treesAbove(folder, 'pyproject.toml', from, 'toml').find((root) => root.get('tool', 'uv', 'workspace').exists);

/** Tests for a project that is surely no part of the workspace: no pattern leads to it, and no manifest names it. */
export function apartFromWorkspace(folder: Folder, top: string, manifest: string): (project: string) => boolean {
  const { paths } = folder;
  const patterns =
    manifest === 'package.json'
      ? npmPatterns(folder, top)
      : (uvWorkspaceAround(folder, top)?.get('tool', 'uv', 'workspace', 'members').items ?? []);
  if (patterns.length === 0 || patterns.some(({ string = '' }) => /^(?!!).*([[{(?]|\*\*)/.test(string)))
    return () => false;
  const members = new Set(directoriesOf(folder, patterns));
  const onTheWay = new Set([...members].flatMap((member) => folder.ancestors(member)));
  const named = new Set(
    [top, ...members].flatMap((each) => ownSource(folder, paths.join(each, manifest))?.text.split(/[^\w.@-]+/) ?? []),
  );
  members.delete(top);
  return (project) => {
    const name = paths.basename(project);
    const isNear = onTheWay.has(project) || folder.ancestors(project).some((each) => members.has(each));
    return !isNear && /^\w[\w.-]*$/.test(name) && !named.has(name) && !/[\\/]\./.test(project.slice(top.length));
  };
}
