import os from 'node:os';
import {
  brief,
  capitalized,
  commandLine,
  count,
  type Finding,
  groupBy,
  headline,
  type LaunchReport,
  listOf,
  NOT_CHECKED,
  type Report,
  SEVERITIES,
  uniqueBy,
  visible,
  withTilde,
  worstFirst,
} from '@pretrust/core';
import { paint, SEVERITY_STYLES } from '../terminal.ts';

const placeOf = ({ file, line, column }: Finding | Finding['related'][number]): string =>
  `${visible(file)}:${line}:${column}`;

function launchLines(launch: LaunchReport, notes: readonly Finding[]): string[] {
  const { file, line, decision, when, clients, resolutions, kind } = launch;
  const forms = uniqueBy(resolutions, commandLine);
  const readers = (form: LaunchReport['resolved']): string =>
    listOf(resolutions.filter((other) => commandLine(other) === commandLine(form)).flatMap((other) => other.clients));
  const occasion =
    clients.length === 0 ? 'no client starts it now' : kind === 'git' ? when : `${when}, in ${listOf(clients)}`;
  return [
    `${paint('bold', capitalized(headline(launch)))}  ${visible(file)}:${line}  ${paint(decision === 'allowed' ? 'green' : 'dim', decision)}`,
    ...forms.map((form) => `  ${commandLine(form)}${forms.length > 1 ? paint('dim', `  [${readers(form)}]`) : ''}`),
    paint('dim', `  ${occasion}`),
    ...notes.map((note) => `  ${label(note)} ${note.summary}`),
  ];
}

function label({ severity, rule, accepted }: Finding): string {
  return accepted
    ? paint('dim', `allowed ${severity}[${rule}]:`)
    : paint(SEVERITY_STYLES[severity], `${severity}[${rule}]:`);
}

function findingLines(finding: Finding): string[] {
  const { excerpt, line, severity } = finding;
  const gutter = ' '.repeat(String(line).length);
  const head = [`${label(finding)} ${finding.message}`, `${gutter}--> ${placeOf(finding)}`];
  if (severity === 'note' || finding.accepted) return head;
  const frame = excerpt && [
    `${line} | ${excerpt.text}`,
    `${gutter} | ${' '.repeat(excerpt.start)}${paint(SEVERITY_STYLES[severity], '^'.repeat(Math.max(1, excerpt.length)))}`,
  ];
  return [
    ...head,
    ...(frame ?? []),
    ...finding.related.map((related) => `${gutter} = ${placeOf(related)}: ${related.label}`),
    `${gutter} = ${finding.remedy}`,
  ];
}

function summary({ root, launches, findings, complete }: Report): string[] {
  const open = findings.filter(({ accepted }) => !accepted);
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const found = open.filter((finding) => finding.severity === severity).length;
    return found > 0 ? count(found, severity) : [];
  });
  const declared = launches.length > 0 ? count(launches.length, 'launch', 'launches') : 'no launches';
  return [
    paint('bold', `${brief(withTilde(root, os.homedir()))}: ${declared}, ${listOf(counts) || 'no open findings'}.`),
    ...(complete ? [] : [paint(SEVERITY_STYLES.warning, 'The report is incomplete: something could not be read.')]),
    paint('dim', NOT_CHECKED),
  ];
}

/** Launches first, with their notes. What needs attention comes last, where a terminal leaves it in view. */
export function asText(report: Report): string {
  const ids = new Set(report.launches.map(({ id }) => id));
  const isAside = ({ severity, accepted, subject = '' }: Finding): boolean =>
    (severity === 'note' || accepted) && ids.has(subject);
  const asides = new Map(
    groupBy(report.findings.filter(isAside), ({ subject = '' }) => subject).map((group) => [group[0].subject, group]),
  );
  const blocks = [
    ...report.launches.map((launch) => launchLines(launch, asides.get(launch.id) ?? [])),
    ...report.findings
      .filter((finding) => !isAside(finding))
      .toSorted((a, b) => worstFirst(b, a))
      .map(findingLines),
    summary(report),
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
