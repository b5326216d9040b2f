// What `guard` adds to an agent's start, and to a hook, in a folder where everything is allowed. Neither does anything.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { install } from './installed.mjs';
import { DOZEN } from './sample.mjs';
import { ENV, folderWith, medians, printTable, verdictOn } from './support.mjs';

const cli = install();
/** It has Claude Code's hidden flag, so its settings are prepared as they would be. */
const AGENT = `#!/bin/sh\necho "'--project-config-root <dir>' $1"\n`;

/** @param {Record<string, unknown>} files */
function settledAgent(files) {
  const [cwd, programs, state] = [folderWith(files), folderWith({ claude: AGENT }), folderWith()];
  const agent = path.join(programs, 'claude');
  fs.chmodSync(agent, 0o755);
  const env = { ...ENV, PATH: `${programs}${path.delimiter}${ENV.PATH}`, PRETRUST_HOME: state };
  /** @param {string[]} args */
  const pretrust = (...args) => execFileSync(process.execPath, [cli, ...args], { cwd, env, maxBuffer: 1 << 30 });
  if (!fs.existsSync(path.join(cwd, '.git'))) execFileSync('sh', ['-c', 'git init -q && git add .'], { cwd, env });
  for (const { id, digest } of JSON.parse(String(pretrust('scan', '--format', 'json', '--fail-on', 'never'))).launches)
    pretrust('allow', id, '--digest', digest);
  pretrust('shell-init', 'bash');
  return { direct: { argv: [agent], cwd, env }, shimmed: { argv: [path.join(state, 'shims', 'claude')], cwd, env } };
}

/** @param {number} index */
const moduleText = (index) =>
  Array.from({ length: 100 }, (_, line) => `export const value${line} = (input) => input + ${index};`.padEnd(49)).join(
    '\n',
  );
const TEN = Array.from({ length: 10 }, (_, index) => `check${index}`);
const PROJECT = {
  '.claude/settings.json': {
    hooks: { Stop: [{ hooks: TEN.map((name) => ({ type: 'command', command: `npm run ${name}` })) }] },
  },
  'package.json': { scripts: Object.fromEntries(TEN.map((name) => [name, `vitest run ${name}`])) },
  ...Object.fromEntries(
    Array.from({ length: 2000 }, (_, index) => [`src/part${index % 100}/file${index}.js`, moduleText(index)]),
  ),
};

function settledHook() {
  const { shimmed } = settledAgent({ ...DOZEN, 'scripts/check-command.sh': '#!/bin/sh\n' });
  const {
    argv: [shim = ''],
    cwd,
    env,
  } = shimmed;
  const [, held = ''] = /root=(.*)/.exec(String(execFileSync(shim, { cwd, env }))) ?? [];
  const { hooks } = JSON.parse(fs.readFileSync(path.join(held, '.claude/settings.json'), 'utf8'));
  fs.chmodSync(path.join(cwd, 'scripts/check-command.sh'), 0o755);
  const line = (/** @type {string} */ command) => ({ argv: ['sh', '-c', command], cwd, env });
  return { direct: line('scripts/check-command.sh'), shimmed: line(hooks.PreToolUse[0].hooks[0].command) };
}

const rows = [
  { name: 'A dozen configs with scripts', target: 3, ...settledAgent(DOZEN) },
  { name: '2,000 source files of 10 MB, and ten hooks that bind them all', target: 6, ...settledAgent(PROJECT) },
  { name: 'Each run of a hook, among the dozen configs', target: 3, ...settledHook() },
];
const [bare = 0, ...times] = medians(
  [{ argv: [process.execPath, '-e', '0'] }, ...rows.flatMap(({ direct, shimmed }) => [direct, shimmed])],
  Number(process.env.ROUNDS ?? 21),
);
printTable([
  ['Folder', 'Added', `Times \`node -e 0\` (${bare.toFixed(0)} ms)`, 'Target'],
  ...rows.map(({ name, target }, index) => {
    const added = (times[2 * index + 1] ?? 0) - (times[2 * index] ?? 0);
    return [name, `${added.toFixed(0)} ms`, ...verdictOn(added / bare, target)];
  }),
]);
