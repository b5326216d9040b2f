// The text report that is read in ten seconds: the verdict and the next step, then the worst first, each thing once.
import type { Finding, LaunchReport, Report } from '@pretrust/core/model';
import { groupBy, isLockedByPolicy, isOpen, isUndecided, unique, uniqueBy, worstFirst } from '@pretrust/core/model';
import {
  advisoryLine,
  commandLine,
  type DistinctFinding,
  foldedLine,
  headline,
  onePerCause,
  questionsFor,
} from '@pretrust/core/present';
import { capitalized, count, listOf, visible } from '@pretrust/core/text';
import type { BlockStatus } from '@pretrust/enforcement';
import { paint } from '../terminal/terminal.ts';
import { differenceLines, findingBlock, notCheckedLine, removedLines, stateOf, summary } from './text.ts';

const MOST_DIFF_LINES = 60;

/** What the overview says about this machine. */
export interface Machine {
  readonly installed: () => ReadonlySet<string>;
  readonly statusesOf: (launch: LaunchReport) => readonly BlockStatus[];
  /** The command that decides the rest, unless the report is on an archive. */
  readonly review: string | undefined;
  /** What to say if the report is on a subfolder of a repository that has configs further up. */
  readonly above: () => readonly string[];
}

/** A report with each thing once. */
interface Distinct {
  /** Identical servers in several files are one thing to the reader, as long as they are decided alike. */
  readonly things: readonly [LaunchReport, ...LaunchReport[]][];
  /** The same finding on each copy of a server is one finding. */
  readonly findings: readonly Finding[];
  /** How many git hooks only hand over to a hook manager. Husky alone installs fourteen. */
  readonly stubs: number;
}

function distinctIn(report: Report): Distinct {
  const telling = new Set(
    report.findings.flatMap(({ rule, severity, subject }) =>
      rule === 'git-program' || severity !== 'note' ? subject : [],
    ),
  );
  const shown = report.launches.filter(
    ({ id, decision }) =>
      report.comparedWithBase || !id.endsWith('#git/hook') || decision !== 'unreviewed' || telling.has(id),
  );
  const things = questionsFor(report, shown).flatMap(({ launches }) => groupBy(launches, stateOf));
  const firstOf = new Map(things.flatMap((group) => group.map(({ id }) => [id, group[0].id] as const)));
  const alike = groupBy(
    onePerCause(report.findings).toSorted(worstFirst),
    ({ subject = '', rule, summary: text, accepted, fingerprint }) =>
      JSON.stringify([firstOf.get(subject) ?? fingerprint, rule, text, accepted]),
  );
  return { things, findings: alike.map(([first]) => first), stubs: report.launches.length - shown.length };
}

/** Such a policy's findings are notes, which the overview only counts, and an approval hides them. */
function reportOnlyLine({ findings, launches }: Report): string[] {
  const ids = new Set(
    findings.filter(({ rule, severity }) => rule === 'policy' && severity === 'note').map(({ subject }) => subject),
  );
  const names = unique(launches.filter(({ id }) => ids.has(id)).map(headline));
  return names.length > 0 ? [`The policy only reports. Once it is enforced, it will refuse ${listOf(names)}.`] : [];
}

export function verdictLines(
  report: Report,
  { review, above }: Machine,
  { things, findings, stubs } = distinctIn(report),
): string[] {
  const flagged = new Set(report.findings.flatMap((finding) => (isOpen(finding, 'warning') ? finding.subject : [])));
  const isAskedAbout = (launch: LaunchReport): boolean =>
    isUndecided(launch) && !isLockedByPolicy(launch) && (launch.kind !== 'git' || flagged.has(launch.id));
  const next = review && things.some(([launch]) => isAskedAbout(launch));
  const states = groupBy(things, ([launch]) => stateOf(launch)).map(
    (group) => `${group.length} ${stateOf(group[0][0])}`,
  );
  return [
    ...summary({ ...report, launches: things.map(([first]) => first), findings }),
    ...(things.length > 0 ? [`${capitalized(listOf(states))}.${next ? ` Next: ${review}` : ''}`] : []),
    ...(stubs > 0
      ? [`Also found: ${count(stubs, 'git hook that only hands', 'git hooks that only hand')} over to a hook manager.`]
      : []),
    ...reportOnlyLine(report),
    ...foldedLine(report),
    ...above(),
  ];
}

function thingLines(
  launches: readonly [LaunchReport, ...LaunchReport[]],
  { installed, statusesOf }: Machine,
): string[] {
  const [first] = launches;
  const isHere = (client: string): boolean => installed().has(client);
  const clients = unique(launches.flatMap((launch) => launch.clients));
  const statuses = first.decision === 'denied' ? launches.flatMap(statusesOf) : [];
  const blocked = clients.filter(
    (client) => statuses.length > 0 && statuses.every(({ target, state }) => target !== client || state === 'blocked'),
  );
  const open = unique(
    statuses.filter(({ target, state }) => state === 'not enforced' && isHere(target)).map(({ target }) => target),
  );
  const reach =
    first.decision === 'denied'
      ? [blocked.length > 0 && `blocked in ${listOf(blocked)}`, open.length > 0 && `not enforced in ${listOf(open)}`]
          .filter(Boolean)
          .join('; ')
      : clients.length === 0
        ? 'no client starts it now'
        : listOf(clients.filter(isHere));
  const differences = uniqueBy(
    launches.map((launch) => ({ file: launch.file, lines: differenceLines(launch, MOST_DIFF_LINES) })),
    ({ lines }) => lines.join('\n'),
  ).filter(({ lines }) => lines.length > 0);
  const place = `${visible(first.file)}:${first.line}${launches.length > 1 ? ` and ${launches.length - 1} more` : ''}`;
  return [
    `${paint('bold', capitalized(headline(first)))}  ${place}  ${paint('dim', stateOf(first) + (reach ? ` (${reach})` : ''))}`,
    ...unique(launches.flatMap(({ resolutions }) => resolutions.map(commandLine))).map((line) => `  ${line}`),
    ...differences.flatMap(({ file, lines }) => [
      ...(differences.length > 1 ? [`  In ${visible(file)}:`] : []),
      ...lines,
    ]),
  ];
}

/** Without the clients, of which the launch's own line names those that are installed. */
function shortMessage({ launches }: Report, { subject, summary: text, message, alsoAbout }: DistinctFinding): string {
  const launch = launches.find(({ id }) => id === subject);
  return launch?.clients.length && !alsoAbout
    ? `${capitalized(headline(launch))} ${text}. It runs ${launch.when}.`
    : message;
}

export function asOverview(report: Report, machine: Machine): string {
  const { things, findings, stubs } = distinctIn(report);
  const alarms = findings.filter((finding) => isOpen(finding, 'warning'));
  const open = things.filter(([{ decision }]) => decision !== 'allowed');
  const rankOf = new Map(alarms.toReversed().map(({ subject }, index) => [subject, -1 - index]));
  const listed = open.toSorted(([a], [b]) => (rankOf.get(a.id) ?? 0) - (rankOf.get(b.id) ?? 0));
  const isFolded =
    findings.length > alarms.length || foldedLine(report).length > 0 || things.length + stubs > open.length;
  const blocks = [
    verdictLines(report, machine, { things, findings, stubs }),
    ...alarms.map((finding) => findingBlock({ ...finding, message: shortMessage(report, finding) })),
    [...listed.flatMap((launches) => thingLines(launches, machine)), ...removedLines(report)],
    [
      paint(
        'dim',
        `${isFolded ? '--verbose also lists the notes and what is allowed. ' : ''}${notCheckedLine(report)}`,
      ),
      ...advisoryLine(report).map((line) => paint('dim', line)),
    ],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}

export function totalOf(reports: readonly Report[]): string {
  const having = (least: 'warning' | 'error'): number =>
    reports.filter(({ findings }) => findings.some((finding) => isOpen(finding, least))).length;
  const incomplete = reports.filter(({ complete }) => !complete).length;
  const parts = [
    `${having('error')} with an error`,
    `${having('warning') - having('error')} more with a warning`,
    ...(incomplete > 0 ? [`${incomplete} incomplete`] : []),
  ];
  return paint('bold', `${count(reports.length, 'folder')}: ${listOf(parts)}.`);
}
