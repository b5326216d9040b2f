// What `pretrust sandbox` adds to a command that does nothing.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { bubblewrap, socat } from '../scripts/tools/programs.mjs';
import { install } from './installed.mjs';
import { manyFiles } from './repositories.mjs';
import { ENV, folderWith, medians, printTable, verdictOn } from './support.mjs';

const cli = install();
const PATH = [...[bubblewrap(), socat()].map((program) => path.dirname(program)), ENV.PATH].join(path.delimiter);
const env = { PATH, HOME: folderWith() };
const TASK = {
  'package.json': { scripts: { test: 'node --test', prepare: 'node prepare.js' } },
  'prepare.js': 'console.log("prepared");\n',
  '.mcp.json': { mcpServers: { docs: { command: 'npx', args: ['docs-mcp@1.0.0'] } } },
};
const rows = [
  { name: 'A small folder', target: 12, cwd: folderWith(TASK) },
  { name: 'The same among 50,000 files', target: 24, cwd: folderWith({ ...TASK, ...manyFiles(50_000) }) },
];
for (const { cwd } of rows) execFileSync('git', ['init', '-q'], { cwd, env });

const [bare = 0, direct = 0, ...times] = medians(
  [
    { argv: [process.execPath, '-e', '0'] },
    { argv: ['true'] },
    ...rows.map(({ cwd }) => ({ argv: [process.execPath, cli, 'sandbox', '--', 'true'], cwd, env })),
  ],
  Number(process.env.ROUNDS ?? 21),
);
printTable([
  ['Folder', 'Added', `Times \`node -e 0\` (${bare.toFixed(0)} ms)`, 'Target'],
  ...rows.map(({ name, target }, index) => {
    const added = (times[index] ?? 0) - direct;
    return [name, `${added.toFixed(0)} ms`, ...verdictOn(added / bare, target)];
  }),
]);
