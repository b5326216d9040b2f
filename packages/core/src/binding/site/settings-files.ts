// Binds a set of settings files that a tool finds by itself.

import { provenanceOf } from '../../git/provenance.ts';
import { isState } from '../../lookup/file-kinds.ts';
import { smallSource } from '../../lookup/project.ts';
import { LIMITS } from '../../model/limits.ts';
import { filesOfFolder, filesUnder, isManifest } from './project-files.ts';
import type { Site } from './site.ts';

/** In a larger set, the scripts that the files name are not looked for. */
const MOST_FOLLOWED = 20;

/** A file that git does not track is the user's own, or a program's state. */
function bindEach(site: Site, all: readonly string[], fits: (file: string) => boolean): void {
  const { folder, binding } = site;
  binding.budget.spend(all.length, 'tokens');
  const files = all.filter(
    (file) => file !== binding.launch.file && fits(file) && provenanceOf(folder).isTracked(file) !== false,
  );
  for (const file of files)
    if (files.length > MOST_FOLLOWED) site.with({ isSupposed: true }).bind(file);
    else site.with({ config: 'runs' }).follow('config', file);
}

/** Binds the files anywhere in the folder that fit `path`, and `text` if it is given. */
export function bindFitting(site: Site, path: RegExp, text?: RegExp): void {
  const { folder, binding } = site;
  const fits = (file: string): boolean =>
    path.test(folder.relative(file, folder.boundary)) &&
    (!text || text.test(smallSource(folder, file, LIMITS.fileBytes)?.text ?? ''));
  if (!binding.bindsNamedOnly) bindEach(site, filesOfFolder(folder), fits);
}

/** Binds the files in and below a directory that fit, but not those of another project. */
export function bindSettingsIn(site: Site, directory: string, fits: (file: string) => boolean): void {
  const { folder, binding } = site;
  if (binding.bindsNamedOnly || !folder.owns(directory) || folder.holdsHome(directory)) return;
  const files = filesUnder(folder, directory, () => false);
  bindEach(site, files, (file) => {
    const name = folder.paths.basename(file);
    return !isManifest(name) && !isState(name) && fits(file);
  });
}
