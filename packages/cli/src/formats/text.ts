import {
  everyLaunch,
  type Finding,
  groupsByKey,
  type LaunchReport,
  type OfferReport,
  type Report,
  SEVERITIES,
  uniqueBy,
  worstFirst,
} from '@pretrust/core/model';
import {
  advisoryLine,
  boundInWords,
  changeLines,
  commandLine,
  definitionDiff,
  foldedLine,
  headline,
  notCheckedIn,
  offerCounts,
  offerLines,
  onePerCause,
  standingInWords,
} from '@pretrust/core/present';
import { brief, capitalized, count, listOf, visible } from '@pretrust/core/text';
import { fromHome } from '@pretrust/system';
import { paint, SEVERITY_STYLES } from '../terminal/terminal.ts';

/** What was not checked, and what to do about that where there is an install script. */
export function notCheckedLine(report: Report): string {
  const installs = everyLaunch(report).some(({ kind }) => kind === 'install-script');
  return `${notCheckedIn(report)}${installs ? ' To install it confined, put "pretrust sandbox --" before the command.' : ''}`;
}

const locationText = ({ file, line, column }: Finding | Finding['related'][number]): string =>
  `${visible(file)}:${line}:${column}`;

export function stateOf(launch: LaunchReport): string {
  const { decision, policy, sinceBase: since, base, isListed } = launch;
  const sinceBase = base ? 'changed' : since;
  if (isListed && decision === 'unreviewed') return sinceBase ? `${sinceBase}, listed` : 'listed';
  const by = policy?.enforced && (decision === 'allowed') === (policy.verdict === 'allowed') ? ' by policy' : '';
  if (sinceBase && decision === 'changed') return `${sinceBase}, not as you allowed it`;
  return `${sinceBase ? `${sinceBase}, ` : ''}${decision}${by}${standingInWords(launch)}`;
}

/** Against the base in a comparison, and otherwise against what was allowed. */
export function differenceLines(launch: LaunchReport, most: number): string[] {
  const lines = launch.base ? changeLines(launch, most) : definitionDiff(launch);
  return lines.map((line) => paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', `  ${line}`));
}

export const removedLines = ({ removed = [] }: Report): string[] =>
  removed.flatMap((launch) => [
    `${paint('bold', capitalized(headline(launch)))}  ${visible(launch.file)}  removed`,
    paint('red', `  - ${commandLine(launch.declared)}`),
  ]);

function launchLines(launch: LaunchReport, findings: readonly Finding[]): string[] {
  const { file, line, decision, when, clients, resolutions, kind } = launch;
  const forms = uniqueBy(resolutions, commandLine);
  const readers = (form: LaunchReport['resolved']): string =>
    listOf(resolutions.filter((other) => commandLine(other) === commandLine(form)).flatMap((other) => other.clients));
  const occasion =
    clients.length === 0 ? 'no client starts it now' : kind === 'git' ? when : `${when}, in ${listOf(clients)}`;
  return [
    `${paint('bold', capitalized(headline(launch)))}  ${visible(file)}:${line}  ${paint(decision === 'allowed' ? 'green' : 'dim', stateOf(launch))}`,
    ...forms.map((form) => `  ${commandLine(form)}${forms.length > 1 ? paint('dim', `  [${readers(form)}]`) : ''}`),
    paint('dim', `  ${occasion}`),
    ...(launch.enclosed.length > 0 ? [paint('dim', `  An approval binds ${boundInWords(launch)}.`)] : []),
    ...differenceLines(launch, Infinity),
    ...findings.toSorted(worstFirst).map((finding) => `  ${label(finding)} ${finding.summary}`),
    ...(decision === 'allowed' && launch.notCovered.length > 0
      ? [paint('dim', `  The approval does not cover ${listOf(launch.notCovered)}.`)]
      : []),
  ];
}

function paintedOffer(offer: OfferReport): string[] {
  const [heading = '', ...rest] = offerLines(offer);
  const painted = (line: string): string =>
    paint(line.startsWith('  +') ? 'green' : line.startsWith('  -') ? 'red' : 'dim', line);
  return [paint('bold', heading), ...rest.map(painted)];
}

function label({ severity, rule, accepted }: Finding): string {
  return accepted
    ? paint('dim', `allowed ${severity}[${rule}]:`)
    : paint(SEVERITY_STYLES[severity], `${severity}[${rule}]:`);
}

export function findingBlock(finding: Finding): string[] {
  const { line, severity } = finding;
  const gutter = ' '.repeat(String(line).length);
  const head = [
    `${label(finding)} ${finding.message}`,
    ...(finding.file === '.' ? [] : [`${gutter}--> ${locationText(finding)}`]),
  ];
  if (severity === 'note' || finding.accepted) return head;
  const excerpt = finding.excerpt?.();
  const frame = excerpt && [
    `${line} | ${excerpt.text}`,
    `${gutter} | ${' '.repeat(excerpt.start)}${paint(SEVERITY_STYLES[severity], '^'.repeat(Math.max(1, excerpt.length)))}`,
  ];
  return [
    ...head,
    ...(frame ?? []),
    ...finding.related.map((related) => `${gutter} = ${locationText(related)}: ${related.label}`),
    `${gutter} = ${finding.remedy}`,
  ];
}

export function summary({
  root,
  launches,
  findings,
  complete,
  muted,
  inspection,
  comparedWithBase,
  removed = [],
  revision,
}: Report): string[] {
  const open = onePerCause(findings).filter(({ accepted }) => !accepted);
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const found = open.filter((finding) => finding.severity === severity).length;
    return found > 0 ? count(found, severity) : [];
  });
  const noun = comparedWithBase ? 'new or changed launch' : 'launch';
  const declared = launches.length > 0 ? count(launches.length, noun, `${noun}es`) : `no ${noun}es`;
  const place = revision
    ? `${brief(revision.url ?? fromHome(root))} at ${brief(revision.name)} (${revision.commit.slice(0, 7)})`
    : brief(fromHome(root));
  const subject = inspection
    ? offerCounts(inspection)
    : `${place}: ${declared}${removed.length > 0 ? `, ${removed.length} removed` : ''}`;
  return [
    paint('bold', `${subject}, ${listOf(counts) || 'no open findings'}${muted > 0 ? ` (${muted} muted)` : ''}.`),
    ...(complete ? [] : [paint(SEVERITY_STYLES.warning, 'The report is incomplete: something could not be read.')]),
  ];
}

/** Launches first, each with its findings in short. What needs attention comes again in full at the end, where a terminal leaves it in view. */
export function asText(report: Report, withNotChecked = true): string {
  const launches = everyLaunch(report);
  const findings = [...report.findings, ...(report.folded?.findings ?? [])];
  const ids = new Set(launches.map(({ id }) => id));
  const isAside = ({ severity, accepted, subject = '' }: Finding): boolean =>
    (severity === 'note' || accepted) && ids.has(subject);
  const bySubject = groupsByKey(findings, ({ subject = '' }) => subject);
  const blocks = [
    ...(report.inspection?.offers.length ? [report.inspection.offers.flatMap(paintedOffer)] : []),
    ...launches.map((launch) => launchLines(launch, bySubject.get(launch.id) ?? [])),
    ...(report.removed?.length ? [removedLines(report)] : []),
    ...onePerCause(findings)
      .filter((finding) => !isAside(finding))
      .toSorted((a, b) => worstFirst(b, a))
      .map(findingBlock),
    [
      ...summary(report),
      ...foldedLine(report),
      ...(withNotChecked ? [notCheckedLine(report), ...advisoryLine(report)].map((line) => paint('dim', line)) : []),
    ],
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
