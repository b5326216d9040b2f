// The text of "Show Report".
import { type Finding, isOpen, type Report, worstFirst } from '@pretrust/core/model';
import {
  aligned,
  foldedLine,
  headline,
  notCheckedIn,
  onePerCause,
  type Row,
  rowsOf,
  WHOLE,
  withTilde,
} from '@pretrust/core/present';
import { capitalized, count, visible } from '@pretrust/core/text';
import type { Section } from './section.ts';

/** What an approval would cover belongs to the details, and a virtual folder has no approvals. */
const isAboutLaunch = ([label]: Row): boolean => label !== 'Binds' && label !== 'Caveat';

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

const findingLines = ({ severity, rule, file, line, message, remedy, related, accepted }: Finding): string[] => [
  `${capitalized(accepted ? `allowed ${severity}` : severity)} [${rule}] at ${visible(file)}:${line}`,
  ...indented([message, ...related.map((each) => `${visible(each.file)}:${each.line}: ${each.label}`), remedy]),
];

function paragraphsOn(report: Report, section: Section): string[][] {
  const findings = onePerCause(report.findings).toSorted(worstFirst);
  const questions = section.questions.filter(({ root }) => root === report.root);
  const errors = findings.filter((finding) => isOpen(finding, 'error')).length;
  const warnings = findings.filter((finding) => isOpen(finding, 'warning')).length - errors;
  const counts = [count(questions.length, 'launch', 'launches'), count(errors, 'error'), count(warnings, 'warning')];
  return [
    [
      `${visible(withTilde(report.root, section.home))}: ${counts.join(', ')}.`,
      ...(report.complete ? [] : ['The report is incomplete: something could not be read.']),
    ],
    ...findings.map(findingLines),
    ...questions.map((question) => [
      `${capitalized(headline(question.launches[0]))}: ${section.stateOf(question)}. It runs ${question.launches[0].when}.`,
      ...indented(aligned(rowsOf(question, section.home, WHOLE).filter(isAboutLaunch))),
    ]),
    [...foldedLine(report), notCheckedIn(report)],
  ];
}

export function reportText(sections: readonly Section[]): string {
  const paragraphs = sections.flatMap((section) => [
    section.caveats,
    ...section.reports.flatMap((report) => paragraphsOn(report, section)),
  ]);
  const text = paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
  return `${text || 'No folder is open, so nothing was scanned.'}\n`;
}
