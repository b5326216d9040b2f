// What a report says about the things that it does not show one by one.
import { groupBy, unique } from '../model/collections.ts';
import { type Finding, NOUNS, type Report } from '../model/report.ts';
import { brief, count, listOf } from '../text/visible.ts';

const MOST_NAMES = 4;

/** What a clean report does not say. */
export function notCheckedIn({ inspection, unchecked = [] }: Pick<Report, 'inspection' | 'unchecked'>): string {
  if (inspection)
    return 'The rules on descriptions are a heuristic. What tools return, and resources, were not checked.';
  const names = unique(unchecked.map((file) => brief(file.slice(file.lastIndexOf('/') + 1))));
  const shown = names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES - 1), 'others'] : names;
  return `Build scripts${shown.length > 0 ? ` (${listOf(shown)})` : ''}, dependencies and git objects were not checked.`;
}

function throughSourceLine(launches: Report['throughSource'] = []): string[] {
  const files = unique(
    launches.flatMap(({ directory, base }) => base?.files.map(({ file }) => `${directory}/${file}`) ?? []),
  );
  const which = count(launches.length, 'launch that runs', 'launches that run');
  return launches.length > 0
    ? [`Ordinary source changed for ${which} the project's tests or build: ${count(files.length, 'file')}.`]
    : [];
}

/** One line for the listed launches that have no warning, and one for those that a comparison has set aside. */
export function foldedLine({ folded, throughSource }: Pick<Report, 'folded' | 'throughSource'>): string[] {
  const kinds = groupBy(folded?.launches ?? [], ({ kind, isOfPlugin }) => (isOfPlugin ? 'plugin' : kind)).map((group) =>
    count(group.length, group[0].isOfPlugin ? 'plugin command' : NOUNS[group[0].kind]),
  );
  const listed =
    kinds.length > 0 ? [`Also found, with no warning: ${listOf(kinds)}. Such programs wait for a step of yours.`] : [];
  return [...listed, ...throughSourceLine(throughSource)];
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** How old the oldest list of malicious packages is, as in "from 2026-06-11, 3 days old". */
export function advisoryAge({ advisoryLists = [] }: Pick<Report, 'advisoryLists'>): string | undefined {
  const [oldest] = advisoryLists.map(({ updated }) => updated).toSorted();
  if (oldest === undefined) return undefined;
  const days = Math.floor((Date.now() - Date.parse(oldest)) / DAY_MS);
  return days >= 0 ? `from ${oldest}, ${count(days, 'day')} old` : 'of unknown age';
}

export function advisoryLine(report: Pick<Report, 'advisoryLists'>): string[] {
  const age = advisoryAge(report);
  return age ? [`Packages were checked against a list of malicious ones ${age}.`] : [];
}

export interface DistinctFinding extends Finding {
  /** The ids of the other launches and settings that have the same finding, for the same cause. */
  readonly alsoAbout?: readonly string[];
}

function merged(
  findings: readonly DistinctFinding[],
  keyOf: (finding: Finding) => string | undefined,
): DistinctFinding[] {
  const groups = groupBy(findings.entries(), ([index, finding]) => `${keyOf(finding) ?? index} ${finding.accepted}`);
  return groups.map((group) => {
    // A gated launch says how soon it happens, and its fingerprint must not give way to that of a listed one.
    const [, first] = group.find(([, { isListed }]) => !isListed) ?? group[0];
    const subjects = group.flatMap(([, { subject, alsoAbout = [] }]) => [subject ?? [], alsoAbout].flat());
    const alsoAbout = unique(subjects).filter((subject) => subject !== first.subject);
    return alsoAbout.length > 0 ? { ...first, alsoAbout } : first;
  });
}

/**
 * One finding for each cause. Each launch keeps its own in the report, since it is decided by itself. The same warning in
 * many files, as in a set of templates, is one too, except where findings are shown `inEachFile`.
 */
export function onePerCause(findings: readonly Finding[], inEachFile = false): DistinctFinding[] {
  const byCause = merged(findings, ({ cause }) => cause);
  const wording = ({ severity, alarm, subject, related, rule, message }: Finding): string | undefined =>
    severity === 'warning' && alarm && subject && related.length === 0 ? `${rule} ${message}` : undefined;
  return (inEachFile ? byCause : merged(byCause, wording)).map((finding) => {
    const more = `The same goes for ${count(finding.alsoAbout?.length ?? 0, 'other declaration')}.`;
    return finding.alsoAbout ? { ...finding, message: `${finding.message} ${more}` } : finding;
  });
}
