// Binds a set of settings files that a tool finds by itself.

import { provenanceOf } from '../../git/provenance.ts';
import { isState } from '../../lookup/file-kinds.ts';
import { smallSource } from '../../lookup/project.ts';
import { LIMITS } from '../../model/limits.ts';
import { filesOfFolder, filesUnder, isManifest } from './project-files.ts';
import type { Site } from './site.ts';
import { GAP } from './words.ts';

/** In a larger set, only the files that may name a script are read. If those are too many as well, any code may run. */
const [LARGE_SET, MOST_FOLLOWED] = [20, 200];
const MAY_NAME_SCRIPT = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1)\b|\b(command|cmd|script|shell|program)\b/;

/** A file that git does not track is the user's own, or a program's state. */
function bindEach(site: Site, all: readonly string[], fits: (file: string) => boolean): void {
  const { folder, binding } = site;
  binding.budget.spend(all.length, 'tokens');
  const files = all.filter(
    (file) => file !== binding.launch.file && fits(file) && provenanceOf(folder).isTracked(file) !== false,
  );
  const mayStart = (file: string): boolean =>
    MAY_NAME_SCRIPT.test(smallSource(folder, file, LIMITS.fileBytes)?.text ?? '');
  const isLarge = files.length > LARGE_SET;
  for (const file of isLarge ? files : []) site.with({ isSupposed: true }).bind(file);
  const followed = isLarge ? files.filter(mayStart) : files;
  if (followed.length > MOST_FOLLOWED) return site.follow('widely', GAP);
  for (const file of followed) site.with({ config: 'runs' }).follow('config', file);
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
