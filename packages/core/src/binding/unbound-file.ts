// A launch that is started in another directory than its own, where a relative path can mean another file.
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import { brief } from '../text/visible.ts';
import { boundFilesOf } from './bound-files.ts';

/** A file that decides what `moved` runs, and that an approval of `launch` has not seen. */
export function unboundFile(folder: Folder, launch: Launch, moved: Launch): string | undefined {
  const approved = boundFilesOf(folder, launch).trace.bound;
  return [...boundFilesOf(folder, moved).trace.bound.keys()].find((file) => !approved.has(file));
}

export const whyNotFromHere = (here: Folder, unbound: string | undefined): string | undefined =>
  unbound && `from here it would use ${brief(here.relative(unbound))}, which your approval does not cover`;
