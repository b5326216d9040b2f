import { isOpen, isUndecided, type Report } from '@pretrust/core/model';
import { commandLine, headline } from '@pretrust/core/present';
import { brief, capitalized, count, listOf } from '@pretrust/core/text';
import { type Audit, audit, enforce, enforcersFor } from '@pretrust/enforcement';
import { type Context, refreshed, shownPath } from '@pretrust/system';
import { isServer, questionsIn } from '../reports/questions.ts';
import { splitList } from '../review/queue.ts';
import { Review } from '../review/review.ts';
import { notify } from '../ui/notify.ts';
import type { Pages } from '../ui/pages.ts';
import { pickAllowed } from '../ui/pickers.ts';

function linesOf({ launches, findings }: Report): string[] {
  const alarms = findings.filter((finding) => isOpen(finding, 'warning'));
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
export async function auditAndReview(context: Context, pages: Pages, review: Review): Promise<void> {
  const { own, trusted } = audit(context);
  const section = (title: string, lines: readonly string[]): string =>
    [title, ...lines.map((line) => `  ${line}`)].join('\n');
  const sections = trusted.map(({ folder, clients, report }) =>
    section(`${shownPath(folder)}, trusted by ${listOf(clients)}`, report ? linesOf(report) : ['It no longer exists.']),
  );
  const footer =
    'Only the top of each folder was read. VS Code and Cursor keep their trusted folders where Pretrust cannot read them.\n"pretrust audit --revoke DIR" withdraws the trust in one.\n';
  await pages.show(
    'Pretrust audit',
    [section('Your own configs, which Pretrust does not block', linesOf(own)), ...sections, footer].join('\n\n'),
  );

  const reportsOf = (result: Audit): Report[] => result.trusted.flatMap(({ report }) => report ?? []);
  const questions = questionsIn(reportsOf({ own, trusted }), (launch) => isServer(launch) && isUndecided(launch));
  const ticked = questions.length > 0 ? await pickAllowed(questions) : undefined;
  if (!ticked) return;
  const { allowed, risky, refused } = splitList(questions, ticked);
  for (const question of risky) if (await review.confirmed(question, 'allowed')) allowed.push(question);
  for (const question of [...refused, ...allowed])
    await context.store.decide(question.launches, allowed.includes(question) ? 'allowed' : 'denied');
  const decided = refreshed(context);
  const failures = await enforce(enforcersFor(decided), reportsOf(audit(decided)));
  const summary = `You allowed ${count(allowed.length, 'server')} and refused ${refused.length}.`;
  notify(failures.size > 0 ? 'warning' : 'info', [summary, ...failures.values()].join(' '));
}
