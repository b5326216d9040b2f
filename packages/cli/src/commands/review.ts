import os from 'node:os';
import { aligned, count, findingLines, headline, isAtLeast, isUndecided, questionsFor, rowsOf } from '@pretrust/core';
import { publishDecisions } from '@pretrust/system';
import { openFolder, openStore, scanFolder } from '../context.ts';
import { EXIT } from '../exit.ts';
import { isYes, paint, print, prompting, SEVERITY_STYLES } from '../terminal.ts';
import { REFUSAL_SCOPE } from './decide.ts';

/** Asks about every undecided server, and about any other launch with a warning or an error. */
export async function reviewCommand(directory = '.', { all = false } = {}): Promise<number> {
  const store = openStore();
  const report = scanFolder(directory, store);
  const questions = questionsFor(
    report,
    report.launches.filter((launch) => all || isUndecided(launch)),
  ).filter(
    ({ launches: [{ kind }], findings }) =>
      all || kind === 'mcp-server' || findings.some(({ severity }) => isAtLeast(severity, 'warning')),
  );
  const tally = { allowed: 0, denied: 0 };
  await prompting(async (ask) => {
    for (const [index, question] of questions.entries()) {
      const [launch] = question.launches;
      const findings = findingLines(question, Number.POSITIVE_INFINITY);
      print(
        paint(
          'bold',
          `${launch.kind === 'mcp-server' ? 'Start' : 'Allow'} ${headline(launch)}?  (${index + 1} of ${questions.length})`,
        ),
        '',
        ...findings.map((line, at) => paint(SEVERITY_STYLES[question.findings[at]?.severity ?? 'note'], line)),
        ...(findings.length > 0 ? [''] : []),
        ...aligned(rowsOf(question, os.homedir(), true)),
        '',
      );
      const answer = await ask('Allow? [y/N, q to stop] ');
      if (answer === undefined || answer === 'q') return;
      const decision = isYes(answer) ? 'allowed' : 'denied';
      await store.decide(question.launches, decision);
      tally[decision]++;
    }
  });
  const left = questions.length - tally.allowed - tally.denied;
  if (left < questions.length) await publishDecisions(store, openFolder(directory));
  print(
    questions.length === 0
      ? 'Nothing to review.'
      : `${tally.allowed} allowed, ${tally.denied} refused${left > 0 ? `, ${count(left, 'question')} left` : ''}.`,
  );
  if (tally.denied > 0) print(REFUSAL_SCOPE);
  if (!report.complete) print('Something could not be read, so this may not be all. "pretrust scan" says what.');
  return report.complete ? EXIT.clean : EXIT.incomplete;
}
