// The line that the shell prints on entering a folder whose agent configs are undecided.

import { CLIENTS, check, declare, findConfigs, identify } from '@pretrust/core';
import type { Outcome } from '@pretrust/core/model';
import { count } from '@pretrust/core/text';
import { type Context, openFolder } from '@pretrust/system';
import { paint, print } from '../terminal/terminal.ts';

/** It speaks again only when a launch is undecided that was not the last time. */
export function hintCommand(context: Context): Outcome {
  const { store, snapshot } = context;
  const here = openFolder(context, '.');
  if (here.holdsHome(here.boundary)) return 'clean';
  const agents = new Set(CLIENTS.flatMap(({ id, programs }) => (programs.length > 0 ? id : [])));
  const gated = declare(here, findConfigs(here, here.root)).launches.filter(
    ({ isListed, resolutions }) =>
      !isListed && resolutions.some(({ client, ignored }) => agents.has(client.id) && !ignored),
  );
  const launches = check(here, gated, snapshot, 'hint').flatMap(({ subject, decision }) =>
    decision === 'unreviewed' || decision === 'changed' ? identify(here, subject).id : [],
  );
  const known = new Set(store.hinted.find(here.realRoot)?.launches);
  if (launches.some((id) => !known.has(id)))
    print(
      paint(
        'dim',
        `pretrust: an agent would start ${count(launches.length, 'launch', 'launches')} here that you have not decided on. To see: pretrust review --all`,
      ),
    );
  if (launches.length > 0) store.hinted.put({ version: 1, folder: here.realRoot, launches });
  else store.hinted.delete(here.realRoot);
  return 'clean';
}
