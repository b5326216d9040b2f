import type { LaunchReport, Outcome } from '@pretrust/core/model';
import { headline } from '@pretrust/core/present';
import { visible } from '@pretrust/core/text';
import { type BlockStatus, blockStatuses, enforce, enforcersFor, GitEnforcer } from '@pretrust/enforcement';
import { type Context, openFolder, refreshed, scanFolder } from '@pretrust/system';
import { paint, print } from './terminal.ts';

function statusLine({ target, state, detail }: BlockStatus): string {
  if (state === 'unknown') return `  ${target}: ${detail}`;
  if (state === 'blocked') return `  ${target}: ${paint('green', 'blocked')}${detail ? ` (${detail})` : ''}`;
  return `  ${target}: not enforced${detail ? `, because ${visible(detail)}` : ''}`;
}

/** Carries the decisions on a folder to the editors and clients, and shows what holds for the chosen launches. */
export async function enforceDecisions(
  earlier: Context,
  directory: string,
  shown: (launch: LaunchReport) => boolean,
): Promise<Outcome> {
  const context = refreshed(earlier);
  const report = scanFolder(context, directory);
  const enforcers = enforcersFor(context);
  const failures = await enforce(enforcers, [report]);
  const statusesOf = blockStatuses(
    [...enforcers, new GitEnforcer(context, openFolder(context, directory))],
    report.root,
  );
  for (const launch of report.launches.filter(shown))
    print(paint('bold', `${headline(launch)} in ${visible(launch.file)}`), ...statusesOf(launch).map(statusLine));
  for (const failure of failures.values()) console.error(`pretrust: ${visible(failure)}`);
  return failures.size > 0 ? 'incomplete' : 'clean';
}
