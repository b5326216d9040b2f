// The folder's directories that its developers have on their own PATH, which an agent and all of its launches inherit.

import { provenanceOf } from '../../git/provenance.ts';
import { ownSource, treesAbove, upwards } from '../../lookup/project.ts';
import type { Folder } from '../../model/folder.ts';
import { memoizeFor, unique } from '../../model/helpers.ts';
import type { Site } from './site.ts';

const ADDS_TO_PATH = /(?<=\bPATH_add |\bpath_add PATH |\bPATH=).*/g;
const OWN_DIRECTORY = /\$\{?PWD\}?|\$\(pwd\)|\{\{ ?config_root ?\}\}/g;

/** The digest may not depend on the user's environment, so these come from convention, direnv and mise. */
const directoriesFrom = memoizeFor((folder: Folder, from): string[] => {
  if (folder.holdsHome(folder.boundary)) return [];
  const beside = (file: string, text: string): string[] =>
    text
      .replace(OWN_DIRECTORY, '.')
      .split(/[\s:;"'()]+/)
      .flatMap((path) => (path ? folder.paths.resolve(file, '..', path) : []));
  // Password managers serve such a file through a pipe, and no repository can bring one.
  const ofDirenv = upwards(folder, '.envrc', from)
    .filter((file) => folder.stat(file)?.type === 'file')
    .flatMap((file) => (ownSource(folder, file)?.text.match(ADDS_TO_PATH) ?? []).flatMap((text) => beside(file, text)));
  const ofMise = ['mise.toml', '.mise.toml']
    .flatMap((name) => treesAbove(folder, name, from, 'toml'))
    .flatMap((root) => root.get('env', '_', 'path').items.flatMap(({ text = '' }) => beside(root.source.path, text)));
  return unique([...upwards(folder, 'bin', from), ...ofDirenv, ...ofMise]).filter(
    (directory) => folder.owns(directory) && folder.isDirectory(directory),
  );
});

/** What git does not track there is the user's own build or install. */
export function onShellsPath({ folder, binding }: Site, name: string): string[] {
  const directories = directoriesFrom(folder, binding.launch.base);
  binding.budget.spend(directories.length, 'variables');
  return directories
    .map((directory) => folder.paths.join(directory, name))
    .filter((file) => folder.isFile(file) && provenanceOf(folder).isTracked(file) !== false);
}
