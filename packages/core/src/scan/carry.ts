// Whether a standing answer covers a launch whose files have changed. Any doubt means that the user is asked.

import { type Snapshot } from '../approvals/decisions.ts';
import { type Carry, changedFiles, OWN_EDIT, type StandingAnswer } from '../approvals/following.ts';
import { type Content } from '../binding/digest.ts';
import { checkoutOf } from '../git/checkout.ts';
import { ownSource } from '../lookup/project.ts';
import type { Folder } from '../model/folder.ts';
import { type Finding, worstFirst } from '../model/report.ts';
import { judgeFile } from './judge.ts';
import { foreignSteering } from './steering.ts';

export interface Changed {
  readonly decisionKey: string;
  readonly name: string;
  readonly base: string;
  readonly content: Content;
  readonly cutShort: boolean;
  /** The launch's findings as it is now. */
  readonly findings: () => readonly Finding[];
}

/**
 * The files that differ from what was shown with no edit to explain it. An edit to a script can bind more files, or other
 * parts of a manifest, which are themselves the same as ever.
 */
export function unseenOf(
  folder: Folder,
  base: string,
  shown: Iterable<readonly [string, string]>,
  now: Content['files'],
): string[] {
  const pathOf = (file: string): string => folder.paths.resolve(base, file);
  const before = new Map(shown);
  const changed = changedFiles(before, now).filter((file) => Object.hasOwn(now, file));
  const known = changed.filter((file) => before.has(file));
  const rewritten = known.filter((file) => folder.reallyOwns(pathOf(file)) && folder.hash(pathOf(file)) === now[file]);
  return ([rewritten, known].find(({ length }) => length > 0) ?? changed).map(pathOf);
}

export function carry(
  folder: Folder,
  snapshot: Snapshot,
  launch: Changed,
  { id, follows, approved }: StandingAnswer,
): Carry {
  const { decisionKey: place, base, content } = launch;
  const last = [snapshot.carriedFor?.(place)].find((record) => record?.under === id);
  const files = changedFiles((last ?? approved)?.files ?? [], content.files);
  const paths = files.map((file) => folder.paths.resolve(base, file));
  const shown = new Map(approved?.files);
  const isAsShown = (file: string): boolean => shown.has(file) && shown.get(file) === content.files[file];
  const checkout = checkoutOf(folder, base);
  const isOutsideGit = !checkout && !follows && !approved?.commits?.length;
  const origin = isOutsideGit
    ? { from: [OWN_EDIT], objection: undefined }
    : (snapshot.history?.originOf(folder, {
        project: base,
        files: launch.cutShort ? undefined : paths.filter((_, index) => !isAsShown(files[index] ?? '')),
        unseen: unseenOf(folder, base, shown, content.files),
        follows,
        approved,
      }) ?? { from: [], objection: 'this is not a checkout' });
  if (origin.objection) return { files, ...origin };
  const earlier = last?.commit ?? approved?.commits?.[0];
  const before = new Map((last ?? approved)?.files);
  const isRedirected = !isOutsideGit && files.some((file) => before.has(file) !== Object.hasOwn(content.files, file));
  const steered =
    isRedirected &&
    snapshot.history &&
    foreignSteering(
      folder,
      snapshot.history,
      { project: base, follows, approved },
      [...before.keys(), ...Object.keys(content.files)],
      earlier,
    );
  if (steered) return { files, ...steered };
  const mayBeOwn = files.length > 0 && origin.from.includes(OWN_EDIT);
  if (mayBeOwn && snapshot.sandboxedSince?.(place, approved?.decidedAt ?? ''))
    return { files, from: ['a sandbox'], objection: 'a command in a sandbox may have made the change' };

  const findings = launch.findings().filter(({ alarm }) => alarm);
  const known = new Set([...(approved?.alarms ?? []), ...(last?.alarms ?? [])]);
  const isInChangedFile = ({ related: [where] }: Finding): boolean =>
    where !== undefined && paths.includes(folder.paths.resolve(folder.root, where.file));
  // A policy starts from no earlier content, so at first only an error stops it. An early record lists no alarms.
  const isFirst = !approved && !last;
  const isNew = (finding: Finding): boolean =>
    isFirst ? finding.severity === 'error' : approved && !approved.alarms ? isInChangedFile(finding) : true;
  const inFiles = (isFirst ? [] : paths).flatMap((path) => {
    const now = judgeFile(folder, path, ownSource(folder, path) && folder.bytes(path));
    const then =
      now.length > 0 && earlier ? judgeFile(folder, path, snapshot.history?.contentAt(folder, earlier, path)) : [];
    return now.filter(({ alarm }) => !then.some((finding) => finding.alarm === alarm));
  });
  const fresh = [...findings.filter(isNew), ...inFiles]
    .filter(({ alarm = '' }) => !known.has(alarm))
    .toSorted(worstFirst);
  const alarms = fresh.flatMap(({ alarm }) => alarm ?? []);
  const [worst] = fresh;
  if (worst)
    return { files, from: origin.from, alarms, objection: `it has a new ${worst.severity}: it ${worst.summary}` };

  if (files.length > 0)
    snapshot.keepCarried?.(
      {
        version: 1,
        place,
        project: base,
        under: id,
        follows,
        digest: content.digest,
        files: Object.entries(content.files),
        commit: checkout?.commit,
        alarms: findings.flatMap(({ alarm }) => alarm ?? []),
      },
      { name: launch.name, from: origin.from, files },
    );
  return { files, from: origin.from };
}
