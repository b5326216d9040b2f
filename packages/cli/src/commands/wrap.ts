import { homeFolder } from '@pretrust/core';
import { Failure, type Outcome } from '@pretrust/core/model';
import { count, quoted } from '@pretrust/core/text';
import { unwrap } from '@pretrust/enforcement';
import { judgeFor, knownServers, offersToPin, type Server, savePins, serversNamed, wrap } from '@pretrust/proxy';
import { type Context, openFolder, shownPath, stateFolder } from '@pretrust/system';
import { asText } from '../formats/text.ts';
import { approved, askWhatToPin, listingOf } from '../servers/inspection.ts';
import { checkFlags, flagsIn, type RelayFlags, wordsOf } from '../servers/options.ts';
import { lastingProgram } from '../terminal/guarded.ts';
import { type Ask, print, prompting } from '../terminal/terminal.ts';

type WrapFlags = Omit<RelayFlags, 'timeout'> & { readonly timeout?: number; readonly undo?: boolean };

async function wrapOne(context: Context, server: Server, given: WrapFlags, ask: Ask): Promise<void> {
  const { store } = context;
  const here = openFolder(context, '.');
  const program = lastingProgram(context, 'wrap');
  const before = flagsIn(server.start.wrapper);
  // A server that is wrapped again keeps its time limits, unless others are given.
  const callTimeout = given.callTimeout ?? before.callTimeout;
  const flags = { ...given, timeout: given.timeout ?? before.timeout, ...(callTimeout && { callTimeout }) };
  const dropped =
    (before.sandbox && !flags.sandbox && '--sandbox') ||
    (before.tier === 'scoped' && flags.tier !== 'scoped' && `--tier ${before.tier}`);
  if (dropped)
    throw new Failure(`it is wrapped with ${dropped}; give that again with its options, or first "wrap --undo"`);
  const question = await approved(context, server, ask);
  const judge = judgeFor(server, here, context);
  // As it will be started, with each path taken from this directory and not from the server's.
  const listing = await listingOf(context, server, question, flagsIn(['run', ...wordsOf(flags), '--']));
  const report = judge(listing);
  print(asText(report));
  savePins(store, server.identity(context.snapshot), await askWhatToPin(report, ask));
  // Clients hand few variables on to a server, so one that moves the store has to be spelled out.
  const moved = store.directory === stateFolder({ ...here.host, env: {} }) ? [] : ['--store', store.directory];
  await wrap(context, server, [...program, 'run', ...moved, ...wordsOf(flags), '--']);
  const withheld = offersToPin(judge(listing)).filter(
    ({ state, flagged }) => flags.tier !== 'schema' || flagged || state !== 'new',
  );
  const note = withheld.length > 0 ? `, which withholds ${count(withheld.length, 'description')}` : '';
  print(
    `${quoted(question.launches[0].name)} in ${shownPath(server.launch.file)} now starts behind the relay${note}. Restart its client.`,
  );
}

export async function wrapCommand(context: Context, name: string, flags: WrapFlags): Promise<Outcome> {
  checkFlags(flags);
  const { store } = context;
  const own = knownServers(context, homeFolder(context.host)).filter(({ isOwn }) => isOwn);
  const servers = serversNamed(name, own, context.snapshot, openFolder(context, '.')).filter(
    ({ start }) => start.argv.length > 0,
  );
  if (servers.length === 0)
    throw new Failure(`no server that your own configs start is named ${quoted(name)}; "pretrust audit" lists them`);
  if (flags.undo) {
    for (const { launch, start } of servers) {
      await unwrap(store, launch);
      print(
        `${quoted(name)} in ${shownPath(launch.file)} ${start.wrapper.length > 0 ? 'starts by itself again' : 'was not wrapped'}.`,
      );
    }
    return 'clean';
  }
  if (!process.stdin.isTTY) throw new Failure('wrap asks for your approval, so it needs a terminal');
  await prompting(async (ask) => {
    for (const server of servers) await wrapOne(context, server, flags, ask);
  });
  return 'clean';
}
