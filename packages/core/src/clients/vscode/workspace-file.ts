// A `.code-workspace` file, which may lie in another directory than the folders that it lists.
import { unique } from '../../model/collections.ts';
import { LIMITS, mebibytes } from '../../model/limits.ts';
import type { Node } from '../../model/tree.ts';
import type { Expansion, Found, Project } from '../shared/client.ts';
import { listedFolders, NAMED_ROOT } from '../shared/named-roots.ts';
import { inTurn } from '../shared/variables.ts';

type Read = (project: Project) => Iterable<Found>;

/** A folder that is not here may be the project under the path that it has on another machine. */
const isHere = ({ folder }: Project, path: string): boolean => folder.owns(path) && folder.isDirectory(path);

/** In the file itself, `${workspaceFolder:NAME}` is the first folder of that name. */
export function* inDirectories(
  root: Node,
  project: Project,
  directories: readonly string[],
  read: Read,
): Generator<Found> {
  const byName = new Map(
    listedFolders(root, project)
      .toReversed()
      .map(({ name, path }) => [name, path]),
  );
  const named: Expansion = (text) => text.replace(NAMED_ROOT, (whole, name: string) => byName.get(name) ?? whole);
  for (const directory of unique(directories))
    for (const found of read({ ...project, base: directory }))
      yield 'invocation' in found && found.expansion
        ? { ...found, directory, expansion: inTurn(named, found.expansion) }
        : found;
}

/** For tasks. */
export function inFirstFolder(root: Node, project: Project, read: Read): Iterable<Found> {
  const first = listedFolders(root, project)[0]?.path ?? project.base;
  return inDirectories(root, project, isHere(project, first) ? [first] : [first, project.base], read);
}

/** For settings, which hold in every folder and so are read once for each. */
export function inEachFolder(root: Node, project: Project, read: Read): Iterable<Found> {
  const listed = listedFolders(root, project).map(({ path }) => (isHere(project, path) ? path : project.base));
  const directories = unique(listed.length > 0 ? listed : [project.base]);
  const most = Math.ceil(LIMITS.fileBytes / (root.get('settings').length + 1));
  if (directories.length > most)
    project.folder.report(
      root.source.path,
      'limit',
      `its settings for all of its folders are larger than the limit of ${mebibytes(LIMITS.fileBytes)}`,
    );
  return inDirectories(root, project, directories.slice(0, most), read);
}
