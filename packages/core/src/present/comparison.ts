// What a change does to a folder's launches, for a reviewer.
import { groupBy } from '../model/collections.ts';
import { type Finding, type LaunchReport, type Report, SEVERITIES, worstFirst } from '../model/report.ts';
import { lineDiff } from '../text/diff.ts';
import { fileChangeLines } from './file-changes.ts';

export interface LaunchChange {
  readonly change: 'new' | 'changed' | 'removed';
  /** As it is now, or as it was if it is removed. */
  readonly launch: LaunchReport;
  /** The open ones, worst first. */
  readonly findings: readonly Finding[];
}

/** Worst first, and the removals last. */
export function launchChanges({ launches, removed = [], findings }: Report): LaunchChange[] {
  const open = groupBy(
    findings.filter(({ accepted }) => !accepted).toSorted(worstFirst),
    ({ subject = '' }) => subject,
  );
  const bySubject = new Map(open.map((group) => [group[0].subject, group]));
  const rank = ({ findings: [worst] }: LaunchChange): number => SEVERITIES.indexOf(worst?.severity ?? 'note');
  const present = launches.map(
    (launch): LaunchChange => ({
      change: launch.base ? 'changed' : 'new',
      launch,
      findings: bySubject.get(launch.id) ?? [],
    }),
  );
  return [
    ...present.toSorted((a, b) => rank(b) - rank(a)),
    ...removed.map((launch): LaunchChange => ({ change: 'removed', launch, findings: [] })),
  ];
}

/** How a launch differs from the base's: its definition, then at most `most` lines about its files. */
export const changeLines = ({ base, definition }: LaunchReport, most: number): string[] =>
  base ? [...lineDiff(base.launch.definition, definition), ...fileChangeLines(base.files, most)] : [];
