import os from 'node:os';
import { isAtLeast, isLockedByPolicy, isUndecided, type Outcome, type Report, unique } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import {
  aligned,
  allowedElsewhere,
  commandLine,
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
      const answer = await ask('Allow? [y/N, q to stop] ');
      if (answer === undefined || answer === 'q') return;
      await store.decide(question.launches, isYes(answer) ? 'allowed' : 'denied');
      (isYes(answer) ? allowed : refused).push(question);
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
