// How long it takes to refuse input that is past a limit, and how much memory. It fails if a cause is not named.
import fs from 'node:fs';
import path from 'node:path';
import { PAST_LIMITS } from '../scripts/past-limits.mjs';
import { folderAllowing, folderWith, measured, median, printTable, ROOT } from './support.mjs';

/**
 * Links to one file, which need no inodes.
 * @param {string} folder
 */
function withAMillionEntries(folder) {
  for (let directory = 0; directory < 1000; directory++) {
    const place = (/** @type {number} */ name) => path.join(folder, `${directory}`, `${name}`);
    fs.mkdirSync(path.dirname(place(0)));
    fs.writeFileSync(place(0), '');
    for (let name = 1; name < 1000; name++) fs.linkSync(place(0), place(name));
  }
  return folder;
}

/** @param {object} script What the test server is to do. */
function inspecting(script) {
  const args = [path.join(ROOT, 'test/support/scripted-server.mjs'), path.join(folderWith({ script }), 'script')];
  return { cwd: folderAllowing({ command: process.execPath, args }), args: ['inspect', 's'] };
}

const scans = [
  ...PAST_LIMITS,
  { what: 'A large folder', cause: 'limit of 1000000 entries', make: withAMillionEntries },
];
const large = { name: 'large', description: 'a'.repeat(6 << 20), inputSchema: {} };
const cases = [
  ...scans.map(({ what, cause, make }) => ({ what, cause, cwd: ROOT, args: ['scan', make(folderWith())] })),
  { what: 'A large list of tools', cause: 'limit of 5 MiB', ...inspecting({ pages: [[large]] }) },
  { what: 'A list without an end', cause: 'limit of 1000 pages', ...inspecting({ endless: true }) },
  { what: 'A large message', cause: 'limit of 10 MiB', ...inspecting({ faults: { 'tools/list': 'oversized' } }) },
];

printTable([
  ['Past a limit', 'Refused in', 'Peak memory'],
  ...cases.map(({ what, cause, cwd, args }) => {
    const runs = Array.from({ length: 3 }, () => measured(args, cwd));
    if (!runs.every(({ status, output }) => status === 3 && output.includes(cause)))
      throw new Error(`${what} was not refused for its cause:\n${runs[0]?.output.slice(0, 2000)}`);
    const seconds = median(runs.map(({ milliseconds }) => milliseconds)) / 1000;
    return [what, `${seconds.toFixed(1)} s`, `${Math.max(...runs.map(({ megabytes }) => megabytes))} MB`];
  }),
]);
