import type { LaunchReport, Outcome } from '@pretrust/core/model';
import { headline } from '@pretrust/core/present';
import { visible } from '@pretrust/core/text';
import { type BlockStatus, blockStatuses, enforce, enforcersFor, GitEnforcer } from '@pretrust/enforcement';
import { type Context, openFolder, refreshed, scanFolder } from '@pretrust/system';
import { paint, print } from './terminal.ts';

const NEXT_STEP =
  'To hold a refusal in any agent CLI, start it through "pretrust guard" or run "pretrust setup". ' +
  '"pretrust enforce" writes refusals into the clients\' own settings, as far as those reach.';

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
  const chosen = report.launches.filter(shown).map((launch) => ({ launch, statuses: statusesOf(launch) }));
  for (const { launch, statuses } of chosen)
    print(paint('bold', `${headline(launch)} in ${visible(launch.file)}`), ...statuses.map(statusLine));
  if (
    chosen.some(
      ({ launch, statuses }) => launch.kind !== 'git' && statuses.some(({ state }) => state === 'not enforced'),
    )
  )
    print(NEXT_STEP);
  for (const failure of failures.values()) console.error(`pretrust: ${visible(failure)}`);
  return failures.size > 0 ? 'incomplete' : 'clean';
}
