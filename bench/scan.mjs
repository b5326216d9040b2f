// Whole runs of `pretrust scan`, in turns with Node's bare start-up, so that both meet the same machine.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { SMALL, servers } from '../scripts/sample-repository.mjs';
import { withFiles } from './repositories.mjs';
import { CLI, ENV, folderWith, measured, median, printTable, ROOT } from './support.mjs';

/**
 * @param {string[][]} commands Node's arguments.
 * @param {number} rounds
 */
function medians(commands, rounds) {
  const times = commands.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    commands.forEach((args, index) => {
      const start = performance.now();
      const { status } = spawnSync(process.execPath, args, { env: ENV, stdio: 'ignore' });
      times[index]?.push(performance.now() - start);
      if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}`);
    });
  }
  return times.map(median);
}

/** @param {string} folder */
const scanOf = (folder, cli = CLI) => [cli, 'scan', folder, '--fail-on', 'never'];

/** The CLI as it runs on another version of Node than built it, or from the VSIX. */
const uncached = path.join(folderWith(), 'cli');
fs.cpSync(path.dirname(CLI), uncached, { recursive: true, filter: (file) => !file.endsWith('.cache') });

const [small, large] = [folderWith(SMALL), withFiles(50_000)];
const rows = Object.entries({
  'A dozen configs': scanOf(small),
  'Two JSON configs': scanOf(
    folderWith({ '.mcp.json': SMALL['.mcp.json'], '.vscode/mcp.json': SMALL['.vscode/mcp.json'] }),
  ),
  'A dozen, without the code cache': scanOf(small, path.join(uncached, 'pretrust.cjs')),
  'A dozen, among 50,000 files': scanOf(large),
});
const [bare = 0, ...scans] = medians([['-e', '0'], ...rows.map(([, args]) => args)], 31);
printTable([
  ['Scan', 'Median', `Times \`node -e 0\` (${bare.toFixed(0)} ms)`],
  ...scans.map((time, index) => [rows[index]?.[0] ?? '', `${time.toFixed(0)} ms`, (time / bare).toFixed(1)]),
]);

/** @param {number} count */
const withServers = (count) => folderWith({ ...SMALL, '.mcp.json': { mcpServers: servers(count) } });
/** @param {number} bytes */
const withConfigOf = (bytes) =>
  folderWith({
    ...SMALL,
    '.vscode/settings.json': Object.fromEntries(
      Array.from({ length: bytes / 40 }, (_, index) => [`some.setting.${1e6 + index}`, 'some value']),
    ),
  });
const growth = Object.entries({
  'Files: 5,000 to 50,000': [withFiles(5000), large],
  'Servers: 300 to 3,000': [withServers(300), withServers(3000)],
  'A config: 0.5 MB to 5 MB': [withConfigOf(500_000), withConfigOf(5_000_000)],
}).map(([name, folders]) => {
  const [before = 0, after = 0] = medians(
    folders.map((folder) => scanOf(folder)),
    5,
  );
  return [
    name,
    `${after.toFixed(0)} ms`,
    (after / before).toFixed(1),
    `${measured(scanOf(folders[1] ?? '').slice(1)).megabytes} MB`,
  ];
});
printTable([['Ten times the input', 'Median', 'Times the smaller', 'Peak memory'], ...growth]);

console.log(`The VSIX: ${Math.round(fs.statSync(path.join(ROOT, 'dist', 'pretrust.vsix')).size / 1000)} kB\n`);
