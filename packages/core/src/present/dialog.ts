// Fits a question into a native dialog, which does not scroll: a long text pushes its buttons off the screen.

import { unique } from '../model/collections.ts';
import { isOpen } from '../model/report.ts';
import { clip } from '../text/visible.ts';
import { type Budget, findingLines, type Question, type Row, rowsOf, USUAL_BUDGET, WHOLE } from './question.ts';

/** Characters to a line, at the narrow end of what the systems give a dialog. */
const COLUMNS = 60;
/** Besides the title, which can take two. */
const LINES = 18;
const COMMAND_LINES = 8;

export type Paragraphs = readonly (readonly string[])[];

export const heightOf = (lines: readonly string[]): number =>
  lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / COLUMNS)), 0);

export const dialogText = (paragraphs: Paragraphs): string =>
  paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');

const fits = (paragraphs: Paragraphs): boolean => heightOf(dialogText(paragraphs).split('\n')) <= LINES;
const isCommand = ([label]: Row): boolean => label === 'Runs' || label === 'Connects';
const lineOf = ([label, text]: Row): string => `${label}: ${text}`;

const commandLines = (question: Question, budget: Budget): string[] =>
  rowsOf(question, '', budget).filter(isCommand).map(lineOf);

/** A command that a dialog cannot show whole is allowed only from its details. */
export const commandFitsDialog = (question: Question): boolean =>
  heightOf(commandLines(question, WHOLE)) <= COMMAND_LINES;

/** From the most that is shown to the least. At the last, the rows between the command and its file are only named. */
const STEPS = [
  { findings: 3, forms: 3, row: 240 },
  { findings: 2, forms: 2, row: 120 },
  { findings: 1, forms: 1, row: 40 },
  { findings: 1, forms: 0, row: 40 },
];

/** A dialog's font is proportional, so columns cannot line up. The command gets a paragraph to itself instead. */
export function questionDialog(question: Question, home: string, more: readonly Row[], ending = ''): Paragraphs {
  const command = commandFitsDialog(question)
    ? commandLines(question, WHOLE)
    : [
        ...commandLines(question, { ...USUAL_BUDGET, forms: 1, command: 120 }),
        'It is too long to show here. The details have all of it.',
      ];
  // Notes are left out when there is a warning or an error.
  const alarms = question.findings.filter((finding) => isOpen(finding, 'warning'));
  const findings = alarms.length > 0 ? alarms : question.findings;
  let paragraphs: Paragraphs = [];
  for (const { forms, row, ...step } of STEPS) {
    const rows = rowsOf(question, home, { ...USUAL_BUDGET, forms: forms || 1, row }).filter((each) => !isCommand(each));
    const shown = forms > 0 ? rows : rows.slice(-1);
    const hidden = unique(rows.flatMap((each) => (shown.includes(each) ? [] : each[0])));
    paragraphs = [
      findingLines({ ...question, findings }, step.findings).map((line) => clip(line, Math.max(row, 80))),
      command,
      [...(hidden.length > 0 ? [`Only in the details: ${hidden.join(', ')}`] : []), ...[...shown, ...more].map(lineOf)],
      ending ? [ending] : [],
    ];
    if (fits(paragraphs)) break;
  }
  return paragraphs;
}

/** As many of the items as fit above the notes, and a count of the rest. */
export function listDialog(items: readonly string[], notes: readonly string[]): Paragraphs {
  const showing = (shown: number): Paragraphs => [
    [...items.slice(0, shown), ...(shown < items.length ? [`And ${items.length - shown} more.`] : [])],
    notes,
  ];
  let shown = Math.min(items.length, LINES);
  while (shown > 1 && !fits(showing(shown))) shown--;
  return showing(shown);
}
