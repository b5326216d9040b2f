// Whole runs of the installed `pretrust`, in turns with Node's bare start-up, so that both meet the same machine.
import fs from 'node:fs';
import path from 'node:path';
import { SMALL, servers } from '../scripts/sample-repository.mjs';
import { install } from './installed.mjs';
import { manyFiles } from './repositories.mjs';
import { DOZEN } from './sample.mjs';
import { folderWith, measured, medians, printTable, ROOT, verdictOn } from './support.mjs';

const installed = install();
/** The CLI as it runs on another version of Node than built it, or from the VSIX. */
const uncached = path.join(folderWith(), 'cli');
fs.cpSync(path.dirname(fs.realpathSync(installed)), uncached, {
  recursive: true,
  filter: (file) => !file.endsWith('.cache'),
});

/** @param {string} folder */
const scanning = (folder) => ['scan', folder, '--fail-on', 'never'];
/** @param {string} folder */
const scanOf = (folder, cli = installed) => ({ argv: [process.execPath, cli, ...scanning(folder)] });
/** @param {number} count */
const withFiles = (count) => folderWith({ ...DOZEN, ...manyFiles(count) });
/** @param {number} count */
const withServers = (count) => folderWith({ ...SMALL, '.mcp.json': { mcpServers: servers(count) } });

const [small, large, crowded] = [folderWith(DOZEN), withFiles(50_000), withServers(3000)];
/** @type {{ name: string, run: import('./support.mjs').Run, target?: number }[]} */
const rows = [
  { name: 'A dozen configs with scripts', run: scanOf(small), target: 5 },
  { name: 'The same among 50,000 files', run: scanOf(large), target: 6 },
  { name: '3,000 servers', run: scanOf(crowded), target: 50 },
  { name: 'A dozen configs, without the code cache', run: scanOf(small, path.join(uncached, 'pretrust.cjs')) },
];
const [bare = 0, ...times] = medians(
  [{ argv: [process.execPath, '-e', '0'] }, ...rows.map(({ run }) => run)],
  Number(process.env.ROUNDS ?? 21),
);
printTable([
  ['Run', 'Median', `Times \`node -e 0\` (${bare.toFixed(0)} ms)`, 'Target'],
  ...rows.map(({ name, target }, index) => [
    name,
    `${times[index]?.toFixed(0)} ms`,
    ...verdictOn((times[index] ?? 0) / bare, target),
  ]),
]);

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
  'Servers: 300 to 3,000': [withServers(300), crowded],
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
    `${measured(scanning(folders[1] ?? '')).megabytes} MB`,
  ];
});
printTable([['Ten times the input', 'Median', 'Times the smaller', 'Peak memory'], ...growth]);

console.log(`The VSIX: ${Math.round(fs.statSync(path.join(ROOT, 'dist', 'pretrust.vsix')).size / 1000)} kB\n`);
