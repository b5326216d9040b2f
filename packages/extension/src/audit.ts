import {
  brief,
  capitalized,
  commandLine,
  count,
  headline,
  isUndecided,
  listOf,
  questionsFor,
  type Report,
  visible,
} from '@pretrust/core';
import { audit, fromHome, publish, type Store } from '@pretrust/system';
import { notify } from './notify.ts';
import type { Pages } from './pages.ts';
import { pickAllowed } from './review/review-all.ts';

function linesOf({ launches, findings }: Report): string[] {
  const alarms = findings.filter(({ severity, accepted }) => severity !== 'note' && !accepted);
  const lines = [
    ...launches.flatMap((launch) => [
      `${capitalized(headline(launch))} in ${brief(launch.file)}`,
      `  ${commandLine(launch.resolved)}`,
    ]),
    ...alarms.map(
      ({ severity, file, line, message }) => `${capitalized(severity)} at ${brief(file)}:${line}: ${message}`,
    ),
  ];
  return lines.length > 0 ? lines : ['Nothing is declared.'];
}

/** Shows what is already in force, then settles every undecided server of the trusted folders in one list. */
export async function auditAndReview(store: Store, pages: Pages): Promise<void> {
  const { own, trusted } = audit(store);
  const section = (title: string, lines: readonly string[]): string =>
    [title, ...lines.map((line) => `  ${line}`)].join('\n');
  const sections = trusted.map(({ folder, clients, report }) =>
    section(
      `${visible(fromHome(folder))}, trusted by ${listOf(clients)}`,
      report ? linesOf(report) : ['It no longer exists.'],
    ),
  );
  const footer =
    'Only the top of each folder was read. VS Code and Cursor keep their trusted folders where Pretrust cannot read them.\n"pretrust audit --revoke DIR" withdraws the trust in one.\n';
  await pages.show(
    'Pretrust audit',
    [section('Your own configs, which Pretrust does not block', linesOf(own)), ...sections, footer].join('\n\n'),
  );

  const reports = trusted.flatMap(({ report }) => report ?? []);
  const questions = reports.flatMap((report) =>
    questionsFor(
      report,
      report.launches.filter((launch) => launch.kind === 'mcp-server' && isUndecided(launch)),
    ),
  );
  const allowed = questions.length > 0 ? await pickAllowed(questions) : undefined;
  if (!allowed) return;
  for (const question of questions)
    await store.decide(question.launches, allowed.includes(question) ? 'allowed' : 'denied');
  const failures = await publish(
    store,
    audit(store).trusted.flatMap(({ report }) => report ?? []),
  );
  notify(
    failures.length > 0 ? 'warning' : 'info',
    [
      `You allowed ${count(allowed.length, 'server')} and refused ${questions.length - allowed.length}.`,
      ...failures,
    ].join(' '),
  );
}
