// enforce and reset.
import { installedClients } from '@pretrust/core';
import { groupBy, type Outcome } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';
import {
  CodexEnforcer,
  denyListEnforcers,
  type ListEnforcer,
  reset,
  shimFolder,
  uninstallExtensions,
} from '@pretrust/enforcement';
import { type Context, scanFolder, shownPath } from '@pretrust/system';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { unlessIncomplete } from '../terminal/outcome.ts';
import { isYes, print, prompting } from '../terminal/terminal.ts';

export interface EnforceFlags {
  readonly client?: readonly string[];
  readonly yes?: boolean;
  readonly untrustCodex?: boolean;
}

function consentQuestion(lists: readonly [ListEnforcer, ...ListEnforcer[]]): string {
  const [{ list, target }] = lists;
  return `Let Pretrust edit ${shownPath(list.file)}, so that ${target} ${lists.map(({ purpose }) => purpose).join(', and ')}? [y/N] `;
}

/** Asks, once for each installed client, whether Pretrust may edit its settings. */
export async function askForConsent(context: Context, { client: named, yes }: EnforceFlags = {}): Promise<void> {
  const installed = installedClients(context.host);
  // An earlier "no" stands, unless the client is named.
  const toAsk = groupBy(denyListEnforcers(context), ({ target }) => target).filter((lists) => {
    const answers = lists.map((list) => list.consent());
    return named
      ? named.includes(lists[0].client.id) && !answers.every(Boolean)
      : installed.has(lists[0].target) && answers.includes(undefined) && !answers.includes(false);
  });
  await prompting(async (ask) => {
    for (const lists of toAsk) {
      const answer = yes ? 'y' : await ask(consentQuestion(lists));
      for (const list of lists) if (answer !== undefined && !list.consent()) await list.setConsent(isYes(answer));
    }
  });
}

export async function enforceCommand(
  context: Context,
  directory = '.',
  { client: named, yes = false, untrustCodex = false }: EnforceFlags = {},
): Promise<Outcome> {
  const report = scanFolder(context, directory);
  await askForConsent(context, { client: named, yes });
  const codex = new CodexEnforcer(context);
  if (untrustCodex) {
    await codex.untrust(report.root);
    print(`Codex does not trust ${shownPath(codex.projectOf(report.root))}.`);
  }
  const open = report.launches.filter(({ kind, decision }) => kind === 'mcp-server' && decision !== 'allowed');
  const outcome = await enforceDecisions(context, directory, ({ id }) => open.some((launch) => launch.id === id));
  if (open.length === 0) print('No server here is refused or waiting for a decision.');
  else if (!untrustCodex && open.some(({ clients }) => clients.includes(codex.target)))
    print('"pretrust enforce --untrust-codex" makes Codex ignore this whole project.');
  return unlessIncomplete(report, outcome);
}

export async function resetCommand(context: Context): Promise<Outcome> {
  const { restored, failures } = await reset(context, undefined, uninstallExtensions(context));
  const lines = restored.map((file) =>
    file === shimFolder(context)
      ? 'Removed the shims. A terminal that is already open still looks for them, so open a new one.'
      : `Restored ${shownPath(file)}`,
  );
  if (lines.length > 0) print(...lines);
  else if (failures.length === 0) print('Pretrust has no edits to undo.');
  for (const { folder } of context.store.backups.all())
    print(`${shownPath(folder)} stays disarmed; "pretrust disarm --undo" there switches its git programs on again.`);
  for (const failure of failures) console.error(`pretrust: ${visible(failure)}`);
  return failures.length > 0 ? 'incomplete' : 'clean';
}
