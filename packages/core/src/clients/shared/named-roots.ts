// The folders of a multi-root workspace, which a variable can name.

import { entriesOf, ownTree } from '../../lookup/project.ts';
import { groupBy, unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { type FilledIn } from '../../model/launch.ts';
import { memoizeFor } from '../../model/memoize.ts';
import type { Node } from '../../model/tree.ts';
import type { Expansion, Project } from './client.ts';

export function listedFolders(root: Node, { folder, base }: Project): { name: string; path: string }[] {
  const { paths } = folder;
  return root.get('folders').items.flatMap((entry) => {
    const uri = entry.get('uri').string;
    const string = entry.get('path').string ?? uri?.replace(/^file:\/\/(\/(?=\w:))?/, '').replaceAll('%20', ' ');
    const path = string === undefined ? undefined : paths.resolve(base, string.replaceAll('\\', '/'));
    // VS Code keeps a folder that is missing, and drops a file.
    return path && folder.peek(path)?.type !== 'file'
      ? { name: entry.get('name').string ?? paths.basename(path), path }
      : [];
  });
}

export const NAMED_ROOT = /\$\{workspaceFolder:([^{}]{1,500})\}/g;

/** The folders of the project's workspace files that lie at or above a directory. */
const listedAround = (folder: Folder, base: string): { name: string; path: string }[] =>
  folder
    .ancestors(base)
    .filter(folder.owns)
    .flatMap((above) => [above, folder.paths.join(above, '.vscode')])
    .flatMap((directory) =>
      entriesOf(folder, directory).flatMap(({ name }) => {
        const root = name.endsWith('.code-workspace') && ownTree(folder, folder.paths.join(directory, name));
        return root ? listedFolders(root, { folder, base: directory }) : [];
      }),
    );

const rootsByName = memoizeFor((folder: Folder, base) => {
  const roots = [{ name: folder.paths.basename(base), path: base }, ...listedAround(folder, base)];
  return new Map(
    groupBy(roots, ({ name }) => name).map((group) => [group[0].name, unique(group.map(({ path }) => path))]),
  );
});

/** In a folder's own file, `${workspaceFolder:NAME}` is known if all the ways to open the folder agree on it. */
export const namedRoots: Expansion = (text, { folder, base }) =>
  text.replace(NAMED_ROOT, (whole, wanted: string) => {
    const [path = whole, other] = rootsByName(folder, base).get(wanted) ?? [];
    return other === undefined ? path : whole;
  });

/** The places of the folders that a definition names, as a workspace file gives them. */
export const rootsNamedBy = (text: string, { folder, base }: Project): FilledIn[] =>
  unique(Array.from(text.matchAll(NAMED_ROOT), ([, name = '']) => name)).flatMap((name) =>
    (rootsByName(folder, base).get(name) ?? []).flatMap((path): FilledIn[] =>
      path === base ? [] : [[`workspaceFolder:${name}`, folder.relative(path, base)]],
    ),
  );
