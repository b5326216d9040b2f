// Allow, refuse and revoke as code actions, for the editors that have no Pretrust extension.

import path from 'node:path';
import { isLockedByPolicy, type Report } from '@pretrust/core/model';
import {
  aligned,
  answerOf,
  approvalsFor,
  findingLines,
  headline,
  type Question,
  questionsAbout,
  questionsFor,
  rowsOf,
  WHOLE,
} from '@pretrust/core/present';
import { withoutLinks } from '@pretrust/core/text';
import { enforce, enforcersFor } from '@pretrust/enforcement';
import { type Context, refreshed, scanFolder, withOrigins } from '@pretrust/system';
import { type CodeAction, CodeActionKind, type Connection, type Range } from 'vscode-languageserver';
import { overlaps, rangeOf } from './ranges.ts';

/** Takes a verb, a decision key and the digest that was shown. */
export const DECIDE_COMMAND = 'pretrust.decide';

function verbsFor(question: Question): string[] {
  const [launch] = question.launches;
  const approvals = approvalsFor(question).map(({ label }) => label);
  if (isLockedByPolicy(launch)) return [];
  // There is no approval of the user's to revoke.
  if (launch.decision === 'allowed' && launch.policy?.enforced) return ['Refuse'];
  return launch.decision === 'allowed'
    ? ['Revoke']
    : [...approvals, launch.decision === 'denied' ? 'Revoke' : 'Refuse'];
}

export function decisionActions(report: Report, file: string, range: Range): CodeAction[] {
  const { root, launches } = report;
  return launches
    .filter((launch) => path.resolve(root, launch.file) === file && overlaps(rangeOf(launch.extent), range))
    .flatMap((launch) =>
      questionsFor(report, [launch])
        .flatMap(verbsFor)
        .map((verb) => {
          const title = `${verb === 'Revoke' ? 'Revoke the decision on' : verb}${verb.includes(' ') ? ':' : ''} ${headline(launch)}`;
          return {
            title,
            kind: CodeActionKind.QuickFix,
            command: { title, command: DECIDE_COMMAND, arguments: [verb, launch.decisionKey, launch.digest] },
          };
        }),
    );
}

/** `saved` are the reports on the disk, since a decision is never about a buffer. */
export async function decide(
  context: Context,
  window: Connection['window'],
  saved: readonly Report[],
  [verb, key, digest]: readonly unknown[],
): Promise<void> {
  const report = saved.find(({ launches }) => launches.some(({ decisionKey }) => decisionKey === key));
  const answer = answerOf(verb);
  const shown = report?.launches.find((launch) => launch.decisionKey === key && (!answer || launch.digest === digest));
  const [question] = report && shown ? withOrigins(context, questionsAbout(report, [shown])) : [];
  // The store says why not.
  if (answer && shown && isLockedByPolicy(shown)) return context.store.decide([shown], answer);
  if (!question || (answer && !verbsFor(question).includes(String(verb))))
    return window.showErrorMessage(
      'Pretrust decided nothing, because the saved file differs from what was shown. Save it and try again.',
    );
  const [launch] = question.launches;
  if (answer) {
    const lines = [
      `Allow ${headline(launch)}?`,
      ...findingLines(question),
      ...aligned(rowsOf(question, context.host.home, WHOLE)),
    ];
    const reply = await window.showWarningMessage(
      withoutLinks(lines.join('\n')),
      { title: 'Not Now' },
      { title: String(verb) },
    );
    if (reply?.title !== verb) return;
  }
  if (verb === 'Revoke') for (const { decisionKey } of question.launches) context.store.revoke(decisionKey);
  else await context.store.decide(question.launches, answer ?? 'denied');
  const now = refreshed(context);
  for (const failure of (await enforce(enforcersFor(now), [scanFolder(now, question.root)])).values())
    window.showErrorMessage(withoutLinks(failure));
}
