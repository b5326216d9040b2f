// Starts a declared server, or connects to it.

import path from 'node:path';
import { Failure, Folder, type Host } from '@pretrust/core/model';
import { type SandboxOptions, sandboxed } from '@pretrust/sandbox';
import { exitCodeOf, STOP_SIGNALS } from '@pretrust/system';
import { connect } from '../mcp/http.ts';
import type { Listener, Transport } from '../mcp/messages.ts';
import { type Program, startServer } from '../mcp/stdio.ts';
import { UNFILLED, withoutOwnVariables } from './approval.ts';
import { Server } from './server.ts';

export async function transportTo(
  host: Host,
  { start }: Server,
  flags: SandboxOptions,
): Promise<(listener: Listener) => Transport> {
  const { argv, cwd, env, url, headers } = start;
  const left = argv.map((word) => withoutOwnVariables(word, env));
  const unfilled = UNFILLED.exec([...left, url].join(' '))?.[0];
  if (unfilled) throw new Failure(`only a client can fill in ${unfilled}; set it, or pass a saved list with --tools`);
  if (argv.length === 0) {
    if (!url || !/^https?:/i.test(url)) throw new Failure('the server has no command and no HTTP address');
    if (flags.sandbox) throw new Failure('a remote server cannot be sandboxed');
    return (listener) => connect(url, headers, listener);
  }
  // The editor runs this program through its own binary, and that must not spread to an Electron server.
  const program = { argv, cwd, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...env } };
  const confined = flags.sandbox ? await sandboxed(program, new Folder(host, cwd), Object.keys(env), flags) : program;
  // Leaving through `exit` is what ends the server's process group.
  for (const signal of STOP_SIGNALS) process.once(signal, () => process.exit(exitCodeOf(signal)));
  return (listener) => startServer(confined, 'keep', listener);
}

/** The program for a command that a client has handed to the relay. */
export function relayedProgram(
  argv: readonly string[],
  here: Folder,
  { isOwn, launch, start }: Server,
  flags: SandboxOptions,
): Program | Promise<Program> {
  // `python -m` imports from the working directory first, and the user's own server may be started in anyone's.
  const importsFromHere = path.basename(argv[0] ?? '').startsWith('python') && argv.includes('-m');
  const isElsewhere = isOwn && ![launch.base, start.cwd].includes(here.root);
  const safer = importsFromHere && isElsewhere ? { PYTHONSAFEPATH: '1' } : {};
  const program = { argv, cwd: here.root, env: { ...process.env, ...safer } };
  return flags.sandbox ? sandboxed(program, here, Object.keys({ ...start.env, ...safer }), flags) : program;
}
