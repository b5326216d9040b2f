import path from 'node:path';
import { Failure, Folder, type OfferReport, type Outcome, type Report } from '@pretrust/core/model';
import { count, quoted } from '@pretrust/core/text';
import type { LoginFlags, Server } from '@pretrust/proxy';
import {
  bareCommand,
  inspect,
  judgeFor,
  loginOf,
  offersToPin,
  pinnedAround,
  savePins,
  theServerNamed,
} from '@pretrust/proxy';
import { type Context, openFolder } from '@pretrust/system';
import { FORMATS } from '../formats/index.ts';
import { approved, askWhatToPin, listingOf, type StartFlags } from '../servers/inspection.ts';
import { checkFlags, flagsIn } from '../servers/options.ts';
import { outcomeOf } from '../terminal/outcome.ts';
import { type Ask, print, prompting } from '../terminal/terminal.ts';
import type { ScanFlags } from './scan.ts';

export interface InspectFlags extends StartFlags, LoginFlags, Pick<ScanFlags, 'format' | 'failOn'> {
  readonly tools?: string;
  readonly accept?: boolean;
  readonly acceptFlagged?: readonly string[];
}

/** Gives a function that judges the file, against the pins as they then are. */
function savedList(context: Context, file: string, server: Server | undefined): () => Report {
  const here = openFolder(context, '.');
  const absolute = path.resolve(file);
  const type = here.peek(absolute)?.type;
  if (!type || type === 'directory') throw new Failure(`${file}: ${type ? 'not a file' : 'no such file'}`);
  const root = here.isInside(here.root, absolute) ? here.root : path.dirname(absolute);
  const first = new Folder(here.host, root);
  const source = first.read(absolute);
  const identity = server?.identity(context.snapshot);
  // With no server named, the list may be that of any pinned one, so names are not compared.
  return () =>
    inspect(source ? new Folder(first.host, root) : first, source, {
      server: identity,
      pinned: identity && pinnedAround(here, context.store, identity),
      secrets: server?.secrets(),
    });
}

async function liveList(context: Context, server: Server, flags: InspectFlags, ask?: Ask): Promise<() => Report> {
  const question = await approved(context, server, ask);
  const declared = flagsIn(server.start.wrapper);
  // A server that is declared with a sandbox never runs outside it.
  const start = declared.sandbox ? { ...declared, timeout: flags.timeout } : flags;
  const listing = await listingOf(context, server, question, start);
  const judge = judgeFor(server, openFolder(context, '.'), context);
  return () => judge(listing);
}

function acceptedByFlags(report: Report, { acceptFlagged = [] }: InspectFlags): OfferReport[] {
  const answersTo = ({ id, name, kind }: OfferReport, word: string): boolean => word === id || word === (name || kind);
  const unknown = acceptFlagged.find((word) => !report.inspection?.offers.some((offer) => answersTo(offer, word)));
  if (unknown !== undefined)
    throw new Failure(`the server lists nothing named ${quoted(unknown)}, so nothing was pinned`);
  return offersToPin(report).filter((offer) => !offer.flagged || acceptFlagged.some((word) => answersTo(offer, word)));
}

async function inspecting(
  context: Context,
  server: Server | undefined,
  flags: InspectFlags,
  ask?: Ask,
): Promise<Outcome> {
  const { tools, format, failOn = 'warning' } = flags;
  const judged =
    tools !== undefined ? savedList(context, tools, server) : server && (await liveList(context, server, flags, ask));
  if (!judged) throw new Failure('give the name of a server, "-- COMMAND", or --tools FILE');
  const shown = judged();
  const identity = shown.inspection?.server;
  const accepts = flags.accept || flags.acceptFlagged;
  if (accepts && !identity) throw new Failure('to pin a saved list, give the name of its server too');
  const byFlags = accepts && acceptedByFlags(shown, flags);
  print(FORMATS[format]([shown], false));

  const chosen = byFlags || (ask && identity ? await askWhatToPin(shown, ask) : []);
  if (identity && chosen.length > 0) {
    savePins(context.store, identity, chosen);
    (format === 'text' ? print : console.error)(`Pinned ${count(chosen.length, 'description')}.`);
  }
  return outcomeOf(chosen.length > 0 ? judged() : shown, failOn);
}

function loggedIn({ host }: Context, server: Server | undefined, flags: InspectFlags): Server | undefined {
  if (flags.tokenEnv === undefined && !flags.header) return server;
  if (!server || server.start.argv.length > 0 || flags.tools !== undefined)
    throw new Failure('--token-env and --header are only for connecting to a remote server');
  return server.withLogin(loginOf(host, flags));
}

export function inspectCommand(context: Context, words: readonly string[], flags: InspectFlags): Promise<Outcome> {
  checkFlags(flags);
  const here = openFolder(context, '.');
  const isCommand = words.length > 0 && process.argv.at(-words.length - 1) === '--';
  if (!isCommand && words.length > 1) throw new Failure('give one name, or put "--" before a command');
  const [name] = words;
  const found = isCommand
    ? bareCommand(here, words, context.snapshot)[0]
    : name === undefined
      ? undefined
      : theServerNamed(context, name, here);
  const server = loggedIn(context, found, flags);
  return process.stdin.isTTY && flags.format === 'text'
    ? prompting((ask) => inspecting(context, server, flags, ask))
    : inspecting(context, server, flags);
}
