// The steps of an inspection: the approval to start, the listing, and the pins.
import os from 'node:os';
import {
  aligned,
  count,
  Folder,
  findingLines,
  headline,
  isLocked,
  type OfferReport,
  offerTitle,
  type Question,
  type Report,
  rowsOf,
  type Server,
  UNFILLED,
  unsettled,
  whyNotAllowed,
} from '@pretrust/core';
import { diskHost, type Store } from '@pretrust/system';
import { EXIT, Failure } from '../exit.ts';
import { connect } from '../mcp/http.ts';
import type { Fields, Listener, Transport } from '../mcp/messages.ts';
import { fetchOffers } from '../mcp/offers.ts';
import { startServer } from '../mcp/stdio.ts';
import type { RelayFlags } from '../relay/options.ts';
import { type SandboxFlags, sandboxed } from '../relay/sandbox.ts';
import { STOP_SIGNALS } from '../relay/session.ts';
import { type Ask, isYes, paint, print } from '../terminal.ts';
import { faultSentence, notStarted, reviewCommandFor } from './wording.ts';

export type StartFlags = SandboxFlags & Pick<RelayFlags, 'timeout' | 'sandbox'>;

/** A folder's servers are decided in a review. The user's own have none, so with `ask` they are decided here. */
export async function approved(server: Server, store: Store, ask: Ask | undefined): Promise<Question> {
  const question = server.question(store.authority());
  const [launch] = question.launches;
  const objection = whyNotAllowed(launch);
  if (!objection) return question;
  if (server.isOwn && ask && !isLocked(launch)) {
    print(paint('bold', `Start ${headline(launch)}?`), '');
    if (question.findings.length > 0) print(...findingLines(question, Number.POSITIVE_INFINITY), '');
    print(...aligned(rowsOf(question, os.homedir(), true)), '');
    if (!isYes(await ask('Allow? [y/N] '))) throw new Failure('nothing was started', EXIT.findings);
    await store.decide([launch], 'allowed');
    return question;
  }
  const how = server.isOwn ? 'this in a terminal, with the text format' : `this: ${reviewCommandFor(question)}`;
  throw notStarted(question, objection, how);
}

function opener({ start }: Server, flags: StartFlags): (listener: Listener) => Transport {
  const { argv, cwd, env, url, headers } = start;
  const unfilled = UNFILLED.exec([...argv, url].join(' '))?.[0];
  if (unfilled) throw new Failure(`only a client can fill in ${unfilled}; set it, or pass a saved list with --tools`);
  if (argv.length === 0) {
    if (!url || !/^https?:/i.test(url)) throw new Failure('the server has no command and no HTTP address');
    if (flags.sandbox) throw new Failure('a remote server cannot be sandboxed');
    return (listener) => connect(url, headers, listener);
  }
  // The editor runs this program through its own binary, and that must not spread to an Electron server.
  const program = { argv, cwd, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...env } };
  const confined = flags.sandbox ? sandboxed(program, new Folder(diskHost(), cwd), Object.keys(env), flags) : program;
  // Leaving through `exit` is what ends the server's process group.
  for (const signal of STOP_SIGNALS) process.once(signal, () => process.exit(128 + os.constants.signals[signal]));
  return (listener) => startServer(confined, 'keep', listener);
}

/** Starts or connects, lists, and stops. */
export async function listingOf(server: Server, question: Question, flags: StartFlags): Promise<Fields> {
  return fetchOffers(opener(server, flags), flags.timeout).catch((fault: unknown) => {
    throw new Failure(faultSentence(fault, question, server, flags), EXIT.incomplete);
  });
}

/** One question for all that raised no alarm, and one for each that did. */
export async function askWhatToPin(report: Report, ask: Ask): Promise<OfferReport[]> {
  const plain = unsettled(report).filter(({ flagged }) => !flagged);
  const question = `\nPin the ${count(plain.length, 'description')} above that ${plain.length === 1 ? 'is' : 'are'} new or changed, and not flagged? [y/N] `;
  const chosen = plain.length > 0 && isYes(await ask(question)) ? plain : [];
  for (const offer of unsettled(report).filter(({ flagged }) => flagged))
    if (isYes(await ask(`Pin ${offerTitle(offer)} despite ${offer.flags.join(', ')}? [y/N] `))) chosen.push(offer);
  return chosen;
}
