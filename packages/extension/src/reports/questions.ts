import {
  groupBy,
  isLockedByPolicy,
  isOpen,
  isOpeningTask,
  type LaunchReport,
  NOUNS,
  type Report,
  type Severity,
  uniqueBy,
} from '@pretrust/core/model';
import { type Question, questionsFor, standingInWords } from '@pretrust/core/present';
import { count, listOf } from '@pretrust/core/text';

/** Folders of a window can nest or share a repository. Each launch comes once, from the folder that declares it at its top. */
export function launchesIn(reports: readonly Report[]): LaunchReport[] {
  const all = reports.flatMap(({ launches }) => launches);
  const topFirst = all.toSorted((a, b) => Number(a.directory !== '.') - Number(b.directory !== '.'));
  return uniqueBy(topFirst, ({ decisionKey }) => decisionKey);
}

export function questionsIn(reports: readonly Report[], wanted = (_launch: LaunchReport) => true): Question[] {
  const chosen = new Set(launchesIn(reports).filter(wanted));
  const isChosen = (launch: LaunchReport): boolean => chosen.has(launch);
  return reports.flatMap((report) => questionsFor(report, report.launches.filter(isChosen)));
}

/** A listed server is not asked about as one, since nothing would start it now. */
export const isServer = ({ kind, isListed }: LaunchReport): boolean => kind === 'mcp-server' && !isListed;

/** What this editor can hold back, and so asks about. */
export const isAskedAbout = (launch: LaunchReport): boolean =>
  (isServer(launch) || isOpeningTask(launch)) && !isLockedByPolicy(launch);

/** As in "2 MCP servers and 1 task". */
export function countOf(questions: readonly Question[]): string {
  const kinds = groupBy(questions, ({ launches: [{ kind }] }) => kind);
  return listOf(kinds.map((alike) => count(alike.length, NOUNS[alike[0].launches[0].kind])));
}

export function decisionInWords(launch: LaunchReport): string {
  if (launch.decision === 'allowed')
    return launch.policy?.enforced ? 'Allowed by policy' : `Allowed${standingInWords(launch)}`;
  if (isLockedByPolicy(launch)) return 'Not permitted by policy';
  return { unreviewed: 'Not reviewed', changed: 'Changed', denied: 'Refused' }[launch.decision];
}

export const hasOpenFinding = ({ findings }: Question, least: Severity): boolean =>
  findings.some((finding) => isOpen(finding, least));

export const decisionKeysOf = (questions: readonly Question[]): string[] =>
  questions.flatMap(({ launches }) => launches.map(({ decisionKey }) => decisionKey));
