// A commit holds nothing of a submodule but its id, and a plain clone leaves it empty.
import { throughLinks } from '../lookup/links.ts';
import { isEmptyDirectory } from '../lookup/project.ts';
import { Folder } from '../model/folder.ts';
import { findConfigs } from './config-files.ts';
import { declare } from './declare.ts';
import { walk } from './walk.ts';

/** Makes the folder's report incomplete for each of these submodules that is empty, and in which a client would look for a config. */
export function reportUnreadSubmodules(folder: Folder, names: readonly string[]): void {
  const empty = new Set(
    names.map((name) => folder.paths.resolve(folder.root, name)).filter((path) => isEmptyDirectory(folder, path)),
  );
  if (empty.size === 0) return;
  const probe = new Folder(folder.host, folder.root);
  declare(
    probe,
    walk(probe).projects.flatMap((base) => findConfigs(probe, base)),
  );
  const sought = new Set([...probe.touched].flatMap((path) => folder.ancestors(throughLinks(folder, path))));
  for (const path of empty)
    if (sought.has(path))
      folder.report(path, 'access', 'it is a submodule that an agent takes configs from, and its files are not here');
}
