import fs from 'node:fs';
import { count, homeFolder, quoted, type Server, unsettled, visible } from '@pretrust/core';
import { fromHome, type Store, stateFolder, unwrap, wrap } from '@pretrust/system';
import { openFolder, openStore } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';
import { asText } from '../formats/text.ts';
import { checkFlags, flagsIn, type RelayFlags, wordsOf } from '../relay/options.ts';
import { approved, askWhatToPin, listingOf } from '../servers/inspection.ts';
import { judgeFor } from '../servers/judge.ts';
import { knownServers, serversNamed } from '../servers/known.ts';
import { type Ask, print, prompting } from '../terminal.ts';

const shown = (file: string): string => visible(fromHome(file));

async function wrapOne(server: Server, store: Store, flags: RelayFlags, ask: Ask): Promise<void> {
  const here = openFolder('.');
  const before = flagsIn(server.start.wrapper);
  const dropped =
    (before.sandbox && !flags.sandbox && '--sandbox') || (before.tier === 'LP' && flags.tier !== 'LP' && '--tier LP');
  if (dropped)
    throw new Failure(`it is wrapped with ${dropped}; give that again with its options, or first "wrap --undo"`);
  const question = await approved(server, store, ask);
  const judge = judgeFor(server, question, here, store);
  const listing = await listingOf(server, question, flags);
  const report = judge(listing);
  print(asText(report));
  await store.pin(server.identity(), await askWhatToPin(report, ask));
  // Both in full, since a client that is started from a desktop has little on its PATH.
  const self = [process.execPath, fs.realpathSync(process.argv[1] ?? '')];
  // Clients hand few variables on to a server, so one that moves the store has to be spelled out.
  const moved = store.directory === stateFolder({ ...here.host, env: {} }) ? [] : ['--store', store.directory];
  await wrap(store, server, [...self, 'run', ...moved, ...wordsOf(flags), '--']);
  const withheld = unsettled(judge(listing)).filter(
    ({ state, flagged }) => flags.tier !== 'G0' || flagged || state !== 'new',
  );
  const note = withheld.length > 0 ? `, which withholds ${count(withheld.length, 'description')}` : '';
  print(
    `${quoted(question.launches[0].name)} in ${shown(server.launch.file)} now starts behind the relay${note}. Restart its client.`,
  );
}

export async function wrapCommand(name: string, flags: RelayFlags & { undo?: boolean }): Promise<number> {
  checkFlags(flags);
  const store = openStore();
  const own = knownServers(homeFolder(openFolder('.').host), store).filter(({ isOwn }) => isOwn);
  const servers = serversNamed(name, own, store).filter(({ start }) => start.argv.length > 0);
  if (servers.length === 0)
    throw new Failure(`no server that your own configs start is named ${quoted(name)}; "pretrust audit" lists them`);
  if (flags.undo) {
    for (const { launch, start } of servers) {
      await unwrap(store, launch);
      print(
        `${quoted(name)} in ${shown(launch.file)} ${start.wrapper.length > 0 ? 'starts by itself again' : 'was not wrapped'}.`,
      );
    }
    return EXIT.clean;
  }
  if (!process.stdin.isTTY) throw new Failure('wrap asks for your approval, so it needs a terminal');
  await prompting(async (ask) => {
    for (const server of servers) await wrapOne(server, store, flags, ask);
  });
  return EXIT.clean;
}
