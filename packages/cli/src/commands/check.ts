// Runs before each hook and server of a guarded agent.

import fs from 'node:fs';
import { recheck } from '@pretrust/core';
import { messageOf, type Outcome } from '@pretrust/core/model';
import { pastedWord, visible } from '@pretrust/core/text';
import { put, Ticket } from '@pretrust/enforcement';
import { openContext, orUndefined } from '@pretrust/system';
import * as v from 'valibot';
import { handOver } from '../terminal/hand-over.ts';

/** With this exit code, a hook vetoes the action that it was asked about. */
const VETO = 2;

/** Says why the launch may not run, if it may not. */
function objectionTo(file: string, ticket: Ticket): string | undefined {
  const { host, snapshot, store } = openContext({ store: ticket.store, policy: ticket.policies });
  const { started, name } = ticket;
  const { objection, needsRestart, edited } = recheck(host, started, snapshot);
  if (edited) orUndefined(() => put(file, JSON.stringify({ ...ticket, started: { ...started, edited } })));
  if (!objection) return undefined;
  orUndefined(() => store.log.add({ event: 'stopped', folder: started.root, name, reason: objection }));
  const review = `run "pretrust review --all ${pastedWord(started.root)}" in another terminal`;
  return `${objection}. To go on, the user can ${needsRestart ? 'start the agent again' : review}`;
}

export function checkCommand(file: string, [program, ...args]: readonly string[]): Promise<Outcome | number> | number {
  let ticket: Ticket | undefined;
  let objection: string | undefined;
  try {
    ticket = v.parse(Ticket, JSON.parse(fs.readFileSync(file, 'utf8')));
    objection = objectionTo(file, ticket);
  } catch (error) {
    objection = `it could not be checked (${messageOf(error)}). To go on, the user can start the agent again`;
  }
  if (!ticket || objection) {
    console.error(visible(`Pretrust stopped ${ticket?.name ?? 'a hook or server'}, because ${objection}.`));
    return ticket?.vetoes === false ? 1 : VETO;
  }
  if (program === undefined) return 0;
  process.chdir(ticket.started.cwd);
  Object.assign(process.env, { PWD: ticket.started.cwd }, ticket.env);
  return handOver(program, args);
}
