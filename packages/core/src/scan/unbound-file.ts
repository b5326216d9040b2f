// A launch that is started in another directory than its own, where a relative path can mean another file.
import { type Snapshot } from '../approvals/decisions.ts';
import { remembered } from '../approvals/receipts.ts';
import { boundFilesOf } from '../binding/binder.ts';
import { identify } from '../binding/identity.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import { brief } from '../text/visible.ts';

/** A file that decides what `moved` runs, and that an approval of `launch` has not seen. */
export function unboundFile(folder: Folder, launch: Launch, moved: Launch, { receipts }: Snapshot): string | undefined {
  return remembered(folder, receipts, `${identify(folder, launch).id} from ${moved.base}`, [launch, moved], (inner) => {
    const approved = boundFilesOf(inner, launch).files;
    return [...boundFilesOf(inner, moved).files.keys()].find((file) => !approved.has(file));
  });
}

export const whyNotFromHere = (here: Folder, unbound: string | undefined): string | undefined =>
  unbound && `from here it would use ${brief(here.relative(unbound))}, which your approval does not cover`;
