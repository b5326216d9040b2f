import path from 'node:path';
import { approvalFor, type Folder, messageOf, type Server, visible } from '@pretrust/core';
import { Store } from '@pretrust/system';
import { openFolder, openStore } from '../context.ts';
import { Failure } from '../exit.ts';
import type { Program } from '../mcp/stdio.ts';
import { checkFlags, type RelayFlags } from '../relay/options.ts';
import { sandboxed } from '../relay/sandbox.ts';
import { Screen } from '../relay/screen.ts';
import { refuseClient, relaySession } from '../relay/session.ts';
import { judgeFor } from '../servers/judge.ts';
import { knownServers } from '../servers/known.ts';
import { faultSentence, inspectCommandFor, notStarted, reviewCommandFor } from '../servers/wording.ts';

function programOf(
  argv: readonly string[],
  here: Folder,
  { isOwn, launch, start }: Server,
  flags: RelayFlags,
): Program {
  // `python -m` imports from the working directory first, and the user's own server may be started in anyone's.
  const importsFromHere = path.basename(argv[0] ?? '').startsWith('python') && argv.includes('-m');
  const isVisiting = isOwn && ![launch.base, start.cwd].includes(here.root);
  const safer = importsFromHere && isVisiting ? { PYTHONSAFEPATH: '1' } : {};
  const program = { argv, cwd: here.root, env: { ...process.env, ...safer } };
  return flags.sandbox ? sandboxed(program, here, Object.keys({ ...start.env, ...safer }), flags) : program;
}

function start(argv: readonly string[], flags: RelayFlags): Promise<number> {
  checkFlags(flags);
  const here = openFolder('.');
  const store = flags.store ? new Store(path.resolve(flags.store)) : openStore();
  // A folder's declaration sets this program's flags and variables.
  if (here.reallyOwns(store.directory) && !here.owns(here.host.home))
    throw new Failure(`the store ${store.directory} is inside this folder, which cannot approve itself`);
  const authority = store.authority();
  const approval = approvalFor(here, knownServers(here, store), argv, authority);
  if (!approval) throw new Failure('give the command of a server after "--"');
  const { server, objection } = approval;
  const question = server.question(authority);
  if (objection) {
    const command = server.isOwn ? inspectCommandFor(question, server, flags) : reviewCommandFor(question);
    throw notStarted(question, objection, `this in a terminal: ${command}`);
  }

  const limits = { roots: (flags.root ?? []).map((root) => path.resolve(root)), hosts: flags.host ?? [] };
  const screen = new Screen({
    judge: judgeFor(server, question, here, store),
    pinnedOnly: flags.tier !== 'G0',
    scope: flags.tier === 'LP' ? { limits, folder: here } : undefined,
    remedy: inspectCommandFor(question, server, flags),
    log: (lines) => console.error(`pretrust: ${lines.join('\n  ')}`),
  });
  const program = programOf(argv, here, server, flags);
  return relaySession(program, screen, flags, (fault) => faultSentence(fault, question, server, flags));
}

export function runCommand(argv: readonly string[], flags: RelayFlags): Promise<number> {
  try {
    return start(argv, flags);
  } catch (error) {
    refuseClient(`Pretrust: ${visible(messageOf(error))}`);
    throw error;
  }
}
