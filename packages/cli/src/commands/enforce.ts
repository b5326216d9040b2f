// enforce and reset.
import { visible } from '@pretrust/core';
import {
  CODEX,
  codexProject,
  consentFor,
  fromHome,
  isInstalled,
  type Mirror,
  mirrors,
  reset,
  setConsent,
  withdrawTrust,
} from '@pretrust/system';
import { openFolder, openStore, scanFolder, unlessIncomplete } from '../context.ts';
import { enforceDecisions } from '../enforcement.ts';
import { EXIT } from '../exit.ts';
import { isYes, print, prompting } from '../terminal.ts';

export interface EnforceFlags {
  readonly client?: readonly string[];
  readonly yes?: boolean;
  readonly untrustCodex?: boolean;
}

const shown = (file: string): string => visible(fromHome(file));

function consentQuestion({ client, list }: Mirror): string {
  const what =
    list.by === 'name'
      ? 'the servers that you refuse, by name and so in every project'
      : 'the servers that you have not allowed';
  return `Let Pretrust edit ${shown(list.file)}, so that ${client.name} does not start ${what}? [y/N] `;
}

export async function enforceCommand(
  directory = '.',
  { client: named, yes = false, untrustCodex = false }: EnforceFlags = {},
): Promise<number> {
  const store = openStore();
  const { root } = openFolder(directory);
  // An earlier "no" stands, unless the client is named.
  const toAsk = mirrors().filter((mirror) =>
    named
      ? named.includes(mirror.client.id) && !consentFor(store, mirror)
      : isInstalled(mirror.client.name) && consentFor(store, mirror) === undefined,
  );
  await prompting(async (ask) => {
    for (const mirror of toAsk) {
      const answer = yes ? 'y' : await ask(consentQuestion(mirror));
      if (answer !== undefined) await setConsent(store, mirror, isYes(answer));
    }
  });
  if (untrustCodex) {
    await withdrawTrust(store, CODEX, codexProject(root), true);
    print(`Codex does not trust ${shown(codexProject(root))}.`);
  }
  const report = scanFolder(directory, store);
  const open = report.launches.filter(({ kind, decision }) => kind === 'mcp-server' && decision !== 'allowed');
  const code = await enforceDecisions(store, directory, ({ id }) => open.some((launch) => launch.id === id));
  if (open.length === 0) print('No server here is refused or waiting for a decision.');
  else if (!untrustCodex && open.some(({ clients }) => clients.includes(CODEX.name)))
    print('"pretrust enforce --untrust-codex" makes Codex ignore this whole project.');
  return unlessIncomplete(report, code);
}

export async function resetCommand(): Promise<number> {
  const store = openStore();
  const { restored, failures } = await reset(store);
  print(
    ...(restored.length > 0 ? restored.map((file) => `Restored ${shown(file)}`) : ['Pretrust has no edits to undo.']),
  );
  for (const { folder } of store.backups.all())
    print(`${shown(folder)} stays disarmed; "pretrust disarm --undo" there switches its git programs on again.`);
  for (const failure of failures) console.error(`pretrust: ${visible(failure)}`);
  return failures.length > 0 ? EXIT.incomplete : EXIT.clean;
}
