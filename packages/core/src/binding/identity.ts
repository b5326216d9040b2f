import { Folder } from '../model/folder.ts';
import { LAUNCH_KINDS, type Subject } from '../model/launch.ts';
import { mask } from '../text/masking.ts';
import { findSecrets } from '../text/secrets.ts';

/** `decisionKey` is the id with the real, absolute path of its file. A decision is stored under it. */
export function identify(
  folder: Folder,
  { file, kind, key, base }: Subject & { kind: string },
): { id: string; decisionKey: string } {
  const steps = key.map((step) => mask(step, findSecrets(step)).replaceAll('~', '~0').replaceAll('/', '~1'));
  const fragment = `#${[kind, ...steps].join('/')}`;
  // Links above the project are resolved and links inside it are not, so that a link cannot borrow an approval.
  const real = folder.paths.resolve(folder.realDirectory(base), folder.relative(file, base));
  return { id: folder.relative(file) + fragment, decisionKey: real + fragment };
}

/** A directory's name can hold the sign too, as in `c#projects`. */
const FRAGMENT = new RegExp(`#(${LAUNCH_KINDS.join('|')}|setting)(/.*)?$`, 's');

/** The path in a key that `identify` made. */
export const fileOfKey = (decisionKey: string): string => decisionKey.replace(FRAGMENT, '');
