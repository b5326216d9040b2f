// Runs code-server on loopback with a profile of its own.
import { spawn } from 'node:child_process';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './install.mjs';
import { codeServer } from './programs.mjs';

/** @typedef {{ directory: string, env: NodeJS.ProcessEnv, wrapper?: string[] }} Profile */

/**
 * A home, a state folder and editor folders under one directory, so that nothing of the user's is touched.
 * @param {string} directory
 * @returns {Profile}
 */
export function scratchProfile(directory) {
  const home = path.join(directory, 'home');
  return {
    directory,
    env: { PATH: process.env.PATH, HOME: home, PRETRUST_HOME: path.join(directory, 'state'), EXTENSIONS_GALLERY: '{}' },
  };
}

/** @param {Profile} profile */
export const profileFlags = ({ directory }) => [
  '--user-data-dir',
  path.join(directory, 'data'),
  '--extensions-dir',
  path.join(directory, 'extensions'),
];

/**
 * @param {Profile} profile
 * @param {string[]} flags Such as `--install-extension FILE`.
 */
export function manageCodeServer(profile, flags) {
  const { node, entry } = codeServer();
  run(node, [entry, ...profileFlags(profile), ...flags], { env: profile.env });
}

/** @returns {Promise<number>} */
function freePort() {
  return new Promise((resolve) => {
    const server = net.createServer().listen(0, '127.0.0.1', () => {
      const { port } = /** @type {net.AddressInfo} */ (server.address());
      server.close(() => resolve(port));
    });
  });
}

/**
 * @param {Profile} profile
 * @param {string[]} flags
 * @returns {Promise<{ url: string, stop: () => Promise<void> }>}
 */
export async function startCodeServer(profile, flags) {
  const { node, entry } = codeServer();
  const address = `127.0.0.1:${await freePort()}`;
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'];
  // A process group of its own, so that stopping it also ends the servers that it started.
  const [program = node, ...args] = [...(profile.wrapper ?? []), node, entry];
  const child = spawn(program, [...args, ...profileFlags(profile), '--bind-addr', address, ...quiet, ...flags], {
    env: profile.env,
    detached: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const exited = new Promise((resolve) => child.on('exit', resolve));
  const kill = () => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  process.once('exit', kill);
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
  for (let attempt = 0; attempt < 600 && child.exitCode === null; attempt++) {
    if (
      await fetch(`http://${address}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      )
    )
      return { url: `http://${address}`, stop };
    await sleep(100);
  }
  await stop();
  throw new Error(`code-server did not start:\n${output}`);
}
