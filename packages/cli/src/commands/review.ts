import os from 'node:os';
import type { Answer } from '@pretrust/core';
import { isAtLeast, isLockedByPolicy, isUndecided, type Outcome, type Report, unique } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import {
  aligned,
  allowedElsewhere,
  canAllowWhileEditing,
  commandLine,
  fileChangeLines,
  findingLines,
  headline,
  questionsFor,
  rowsOf,
  WHOLE,
} from '@pretrust/core/present';
import { brief, count, listOf } from '@pretrust/core/text';
import { type Context, fromHome, type Store, scanFolder } from '@pretrust/system';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { unlessIncomplete } from '../terminal/outcome.ts';
import { type Ask, isYes, paint, print, prompting, SEVERITY_STYLES } from '../terminal/terminal.ts';

/** Undecided servers, and whatever else has a warning or an error. `all` adds hooks, helpers, tasks and refusals. */
function questionsIn(report: Report, all: boolean): Question[] {
  const open = report.launches.filter((launch) =>
    all ? launch.decision !== 'allowed' && !isLockedByPolicy(launch) : isUndecided(launch),
  );
  return questionsFor(report, open).filter(
    ({ launches: [{ kind }], findings }) =>
      kind === 'mcp-server' ||
      (all && kind !== 'git') ||
      findings.some(({ severity }) => isAtLeast(severity, 'warning')),
  );
}

/** Gives the questions that were settled in one step. */
async function askAboutAllowedElsewhere(questions: readonly Question[], store: Store, ask: Ask): Promise<Question[]> {
  const elsewhere = allowedElsewhere(questions, store.decisions.all());
  const launches = elsewhere.flatMap(({ question }) => question.launches);
  const uncovered = unique(launches.flatMap(({ notCovered }) => notCovered));
  if (elsewhere.length === 0) return [];
  print(
    paint('bold', 'You have allowed exactly these in another folder:'),
    ...elsewhere.map(
      ({ question: { launches }, file }) =>
        `  ${headline(launches[0])}  ${commandLine(launches[0].resolved)}  (${brief(fromHome(file))})`,
    ),
    ...(uncovered.length > 0 ? [`Not compared: ${listOf(uncovered)}.`] : []),
  );
  if (!isYes(await ask('Allow them here too? [y/N] '))) return [];
  await store.decide(launches, 'allowed');
  return elsewhere.map(({ question }) => question);
}

/** What a terminal shows of the changed files until it is asked for all. */
const MOST_DIFF_LINES = 80;

const painted = (line: string): string =>
  paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : line.startsWith('==') ? 'bold' : 'dim', line);

/** Undefined when the user stops. */
async function answerTo(question: Question, store: Store, ask: Ask): Promise<Answer | undefined> {
  const changes = store.fileChanges(question.launches);
  const lines = fileChangeLines(changes, MOST_DIFF_LINES);
  if (lines.length > 0) print(...lines.map(painted), '');
  const isEditable = canAllowWhileEditing(question);
  const choices = [
    'y/N',
    ...(isEditable ? ['e to allow while I edit it'] : []),
    ...(lines.length > MOST_DIFF_LINES ? ['d for the whole diff'] : []),
    'q to stop',
  ];
  let typed = await ask(`Allow? [${choices.join(', ')}] `);
  while (typed === 'd' && lines.length > MOST_DIFF_LINES) {
    for (const line of fileChangeLines(changes)) print(painted(line));
    typed = await ask(`Allow? [${choices.join(', ')}] `);
  }
  if (typed === undefined || typed === 'q') return undefined;
  return typed === 'e' && isEditable ? 'allowed while editing' : isYes(typed) ? 'allowed' : 'denied';
}

function show(question: Question, index: number, total: number): void {
  const [launch] = question.launches;
  const findings = findingLines(question);
  print(
    paint(
      'bold',
      `${launch.kind === 'mcp-server' ? 'Start' : 'Allow'} ${headline(launch)}?  (${index + 1} of ${total})`,
    ),
    '',
    ...findings.map((line, at) => paint(SEVERITY_STYLES[question.findings[at]?.severity ?? 'note'], line)),
    ...(findings.length > 0 ? [''] : []),
    ...aligned(rowsOf(question, os.homedir(), WHOLE)),
    '',
  );
}

export async function reviewCommand(context: Context, directory = '.', { all = false } = {}): Promise<Outcome> {
  const { store } = context;
  const report = scanFolder(context, directory);
  const questions = questionsIn(report, all);
  const allowed: Question[] = [];
  const refused: Question[] = [];
  await prompting(async (ask) => {
    allowed.push(...(await askAboutAllowedElsewhere(questions, store, ask)));
    const rest = questions.filter((question) => !allowed.includes(question));
    for (const [index, question] of rest.entries()) {
      show(question, index, rest.length);
      const answer = await answerTo(question, store, ask);
      if (!answer) return;
      await store.decide(question.launches, answer);
      (answer === 'denied' ? refused : allowed).push(question);
    }
  });
  const left = questions.length - allowed.length - refused.length;
  print(
    questions.length === 0
      ? 'Nothing to review.'
      : `${allowed.length} allowed, ${refused.length} refused${left > 0 ? `, ${count(left, 'question')} left` : ''}.`,
  );
  const keys = new Set(refused.flatMap(({ launches }) => launches.map(({ decisionKey }) => decisionKey)));
  const outcome =
    left < questions.length
      ? await enforceDecisions(context, directory, ({ decisionKey }) => keys.has(decisionKey))
      : 'clean';
  return unlessIncomplete(report, outcome);
}
