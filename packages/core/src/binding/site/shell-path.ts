// The folder's directories that its developers have on their own PATH, which an agent and all of its launches inherit.

import { INSTALL_PLACE, provenanceOf } from '../../git/provenance.ts';
import { ownSource, ownTree, upwards } from '../../lookup/project.ts';
import { setOf, unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { memoizeFor } from '../../model/memoize.ts';
import type { Site } from './site.ts';

const ADDS_TO_PATH = /(?<=\bPATH_add |\bpath_add PATH |\bPATH=).*/g;
const OWN_DIRECTORY = /\$\{?PWD\}?|\$\((pwd|git rev-parse --show-toplevel)\)|\{\{ ?config_root ?\}\}/g;
const MISE_FILES = ['mise.toml', '.mise.toml', '.config/mise.toml'];
/** A shell never looks for these. */
const BUILT_IN = setOf('test echo printf true false pwd kill');

/** What git does not track is the user's own, and a password manager's pipe is no file. */
const isFolders = (folder: Folder, file: string): boolean =>
  folder.stat(file)?.type === 'file' && provenanceOf(folder).isTracked(file) !== false;

function addedIn(folder: Folder, directory: string): string[] {
  const brought = (...names: string[]): string[] =>
    names.map((name) => folder.paths.join(directory, name)).filter((file) => isFolders(folder, file));
  const ofDirenv = brought('.envrc').flatMap((file) => ownSource(folder, file)?.text.match(ADDS_TO_PATH) ?? []);
  const ofMise = brought(...MISE_FILES)
    .flatMap((file) => ownTree(folder, file, 'toml')?.get('env').items ?? [])
    .flatMap((env) => env.get('_', 'path').items.flatMap(({ text }) => text ?? []));
  return ['bin', ...ofDirenv, ...ofMise]
    .flatMap((text) => text.replace(OWN_DIRECTORY, '.').split(/[\s:;"'()]+/))
    .flatMap((path) => (path && !INSTALL_PLACE.test(path) ? folder.paths.resolve(directory, path) : []));
}

/** The digest may not depend on the user's environment, so these come from convention, direnv and mise. */
const directoriesFrom = memoizeFor((folder: Folder, from): string[] =>
  folder.holdsHome(folder.boundary)
    ? []
    : unique(upwards(folder, '.', from).flatMap((directory) => addedIn(folder, directory))).filter(
        (directory) => folder.owns(directory) && folder.isDirectory(directory),
      ),
);

export function onShellsPath({ folder, binding, place }: Site, name: string): string[] {
  if (place.fetched || BUILT_IN.has(name)) return [];
  const directories = directoriesFrom(folder, binding.launch.base);
  binding.budget.spend(directories.length, 'variables');
  return directories.map((directory) => folder.paths.join(directory, name)).filter((file) => isFolders(folder, file));
}
