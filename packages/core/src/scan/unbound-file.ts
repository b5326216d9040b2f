// A launch that is started in another directory than its own, where a relative path can mean another file.
import { type Snapshot } from '../approvals/decisions.ts';
import { remembered } from '../approvals/receipts.ts';
import { boundFilesOf } from '../binding/binder.ts';
import { identify } from '../binding/identity.ts';
import { IDLE_UV_SETTINGS, isIdleLine } from '../binding/site/closed-lists.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import type { Json } from '../model/tree.ts';
import { brief } from '../text/visible.ts';
import type { ConfigMatch } from './config-files.ts';
import { declare } from './declare.ts';

/** Whether all that is bound of a file is npm's lines or uv's table, and those hold only idle settings. */
const areIdle = (parts: ReadonlyMap<string, Json>): boolean =>
  [...parts].every(([label, content]) =>
    label === 'settings' && Array.isArray(content)
      ? content.map(String).every(isIdleLine)
      : label === 'uv' && Object.keys(content ?? {}).every((key) => IDLE_UV_SETTINGS.has(key)),
  );

/** A file that decides what `moved` runs, and that an approval of `launch` has not seen. */
export function unboundFile(folder: Folder, launch: Launch, moved: Launch, { receipts }: Snapshot): string | undefined {
  return remembered(folder, receipts, `${identify(folder, launch).id} from ${moved.base}`, [launch, moved], (inner) => {
    const approved = boundFilesOf(inner, launch).files;
    // A work tree has the same bytes at the same place.
    const isCopy = (file: string): boolean => {
      const original = inner.paths.resolve(launch.base, inner.relative(file, moved.base));
      const [hash, other] = [file, original].map(
        (each) => approved.has(original) && inner.reallyOwns(each) && inner.hash(each),
      );
      return Boolean(hash) && hash === other;
    };
    const used = [...boundFilesOf(inner, moved).files];
    return used.find(([file, parts]) => !approved.has(file) && !(parts && areIdle(parts)) && !isCopy(file))?.[0];
  });
}

/** For each of a parent's launches that would use such a file from the agent's own directory, that file. */
export function filesFromBelow(
  folder: Folder,
  configs: readonly ConfigMatch[],
  cwd: string,
  snapshot: Snapshot,
): Map<string, string> {
  const fromHere = configs.map((match) => ({ ...match, base: cwd }));
  const moved = declare(folder, fromHere).launches;
  return new Map(
    declare(folder, configs).launches.flatMap((launch, index) => {
      const unbound = unboundFile(folder, launch, moved[index] ?? launch, snapshot);
      return unbound ? [[identify(folder, launch).decisionKey, unbound] as const] : [];
    }),
  );
}

export const whyNotFromHere = (here: Folder, unbound: string | undefined): string | undefined =>
  unbound && `from here it would use ${brief(here.relative(unbound))}, which your approval does not cover`;
