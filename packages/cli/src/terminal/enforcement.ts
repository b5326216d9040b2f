import fs from 'node:fs';
import { installedClients } from '@pretrust/core';
import type { LaunchReport, Outcome } from '@pretrust/core/model';
import { headline } from '@pretrust/core/present';
import { visible } from '@pretrust/core/text';
import { type BlockStatus, blockStatuses, enforce, enforcersFor, GitEnforcer, shimFolder } from '@pretrust/enforcement';
import { type Context, openFolder, refreshed, STOP_SIGNALS, scanFolder } from '@pretrust/system';
import { paint, print } from './terminal.ts';

const NEXT_STEP =
  'To hold a refusal in any agent CLI, start it through "pretrust guard" or run "pretrust setup". ' +
  '"pretrust enforce" writes refusals into the clients\' own settings, as far as those reach.';
const BEHIND_SHIMS =
  'A refusal holds all the same in each agent that "pretrust doctor" calls protected, if you start it by name.';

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
  // Once the user's agents have shims, a client that is not installed is only noise.
  const installed = fs.existsSync(shimFolder(context)) ? installedClients(context.host) : undefined;
  const chosen = report.launches.filter(shown).map((launch) => ({
    launch,
    statuses: statusesOf(launch).filter(
      ({ target, state }) => state !== 'not enforced' || launch.kind === 'git' || installed?.has(target) !== false,
    ),
  }));
  for (const { launch, statuses } of chosen)
    print(paint('bold', `${headline(launch)} in ${visible(launch.file)}`), ...statuses.map(statusLine));
  if (
    chosen.some(
      ({ launch, statuses }) => launch.kind !== 'git' && statuses.some(({ state }) => state === 'not enforced'),
    )
  )
    print(installed ? BEHIND_SHIMS : NEXT_STEP);
  for (const failure of failures.values()) console.error(`pretrust: ${visible(failure)}`);
  return failures.size > 0 ? 'incomplete' : 'clean';
}

/** Each answer is stored as it is given, so one from before a Ctrl+C has to reach the clients as well. */
export async function enforcedIfInterrupted<T>(
  context: Context,
  directories: readonly string[],
  dialogue: () => Promise<T>,
): Promise<T> {
  let ending: Promise<void> | undefined;
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    try {
      const now = refreshed(context);
      const reports = directories.map((each) => scanFolder(now, each));
      await enforce(enforcersFor(now), reports);
    } finally {
      process.removeAllListeners(signal).kill(process.pid, signal);
    }
  };
  // The library that writes files sends the signal a second time.
  const onSignal = (signal: NodeJS.Signals): void => {
    process.stdin.pause();
    ending ??= end(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  return dialogue().finally(async () => {
    await ending;
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  });
}
