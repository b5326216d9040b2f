// A result is kept with all that was looked at to get it, and stands while that is the same, as in a compiler's cache.

import { provenanceOf } from '../git/provenance.ts';
import { unique } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import { type Host } from '../model/host.ts';
import { invocationKey, type Launch, type Setting } from '../model/launch.ts';
import { memoize } from '../model/memoize.ts';
import { type Observation, observed, stillHold } from '../model/observed.ts';
import { sha256 } from '../model/sha256.ts';

export interface Receipt {
  /** Says who asked, so that two callers do not replace each other's receipts. */
  readonly name: string;
  readonly folder: string;
  /** A hash of the launches that it is about. */
  readonly key: string;
  readonly value: unknown;
  readonly observations: readonly Observation[];
  /** The paths to watch. */
  readonly touched: readonly string[];
}

export interface Receipts {
  /** Only one that this version of Pretrust wrote. */
  find(name: string): Receipt | undefined;
  keep(receipt: Receipt): void;
}

/** All that the binder and the rules are given of a launch. */
function inputsOf(subject: Launch | Setting): unknown[] {
  const { kind, file, key, name, base, definition } = subject;
  const launch = subject.kind === 'setting' ? subject.loads : subject;
  const forms = launch?.resolutions.flatMap(
    ({ cwd, provided, borrowed, searched, invocation, fallback = invocation }) =>
      [
        cwd,
        JSON.stringify(provided),
        invocation.isUnsplit,
        ...[invocation, fallback, launch.declared, { env: borrowed }, { env: searched }].map(invocationKey),
      ].join('\0'),
  );
  return [kind, file, key, name, base, definition, launch?.isListed, unique(forms ?? [])];
}

/** Whether git tracks a file is noted, and not the bytes of its index, which change with every `git status`. */
const withTracking = (folder: Folder): Host => ({
  ...folder.host,
  trackedPaths: memoize((workTree: string) => provenanceOf(folder).pathsIn(workTree)),
});

/** The binder looks for a file under the name of each word, which may be a secret. So no name is stored that is not on disk. */
function nearestThere(folder: Folder): (path: string) => string {
  const isThere = (path: string): boolean =>
    folder.peek(path) !== undefined || folder.host.readLink(path) !== undefined;
  return memoize((path) => (folder.owns(path) && folder.ancestors(path).find(isThere)) || path);
}

/** `compute` may depend only on the subjects and on the folder that it is given, and its value must be plain data. */
export function remembered<T>(
  folder: Folder,
  receipts: Receipts | undefined,
  purpose: string,
  subjects: readonly (Launch | Setting)[],
  compute: (folder: Folder) => T,
): T {
  if (!receipts) return compute(folder);
  const [name, key] = [`${purpose} in ${folder.root}`, sha256(JSON.stringify(subjects.map(inputsOf)))];
  let receipt = receipts.find(name);
  if (receipt?.key !== key || !stillHold(withTracking(folder), receipt.observations)) {
    const watched = observed(withTracking(folder));
    const inner = new Folder(watched.host, folder.root);
    const value = compute(inner);
    const nearest = nearestThere(folder);
    const observations = inner.problems.length === 0 ? watched.observations(nearest) : undefined;
    folder.problems.push(...inner.problems);
    const touched = unique(Array.from(inner.touched, nearest));
    receipt = { name, folder: folder.root, key, value, observations: observations ?? [], touched };
    if (observations) receipts.keep(receipt);
  }
  for (const path of receipt.touched) folder.touched.add(path);
  return receipt.value as T;
}
