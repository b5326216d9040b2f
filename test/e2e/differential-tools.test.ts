// Launches are really run through real wrappers, tools and libraries, and what ran is the label for the digest.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scan } from '../../packages/library/src/index.ts';
import { NPM_PACKAGES, nodeModules, pythonWithLibraries, wrappers } from '../../scripts/tools/launchers.mjs';
import { node24, recentGit, zsh } from '../../scripts/tools/programs.mjs';
import { Link, read, scratch, write } from '../support/files.ts';
import { FIXTURES, LOADED, marked, STAND_INS } from './generated/tools.ts';

const UNRELATED = { 'README.md': '# App\n', 'site/package.json': { name: 'site' }, 'site/index.js': 'let page;\n' };
const LAUNCHES = { 'mcp-server': '.mcp.json', hook: '.claude/settings.json' };

let node, modules, directories;
beforeAll(() => {
  node = node24();
  modules = nodeModules();
  const programs = [node, pythonWithLibraries(), recentGit(), zsh(), ...wrappers()];
  directories = [path.join(modules, '.bin'), ...programs.map((file) => path.dirname(file)), '/usr/bin', '/bin'];
});

/** Fills the home that holds the project with what a user of these tools has, and gives their environment. */
function settleIn(home) {
  const pnpm = `.corepack/v1/pnpm/${NPM_PACKAGES.pnpm}`;
  write(home, {
    ...STAND_INS,
    node_modules: new Link(modules),
    '.fnm/node-versions/v24.0.0/installation': new Link(path.join(node, '../..')),
    [`${pnpm}/.corepack`]: { bin: { pnpm: './bin/pnpm.cjs' }, hash: 'sha512.0' },
    [`${pnpm}/bin`]: new Link(path.join(modules, 'pnpm/bin')),
    '.config/direnv/direnv.toml': `[whitelist]\nprefix = ["${home}"]\n`,
    '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n',
    '.npmrc': 'offline=true\nupdate-notifier=false\n',
  });
  return {
    HOME: home,
    TMPDIR: home,
    PATH: [path.join(home, 'bin'), ...directories].join(':'),
    RAN: path.join(home, 'ran'),
    COREPACK_HOME: path.join(home, '.corepack'),
    FNM_DIR: path.join(home, '.fnm'),
    NVM_DIR: path.join(home, '.nvm'),
    MISE_OFFLINE: '1',
    UV_OFFLINE: '1',
    MISE_TRUSTED_CONFIG_PATHS: home,
  };
}

/** Gives the files that ran. The namespaces keep the tools off the network, and end whatever they leave behind. */
function run(command, cwd, env) {
  fs.rmSync(env.RAN, { force: true });
  const isolate = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];
  const options = { cwd, env, input: '', timeout: 60_000, killSignal: 'SIGKILL', encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync('unshare', [...isolate, ...command], options);
  expect(status, `${command.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return [...new Set(read(env.RAN).split('\n').filter(Boolean))].sort();
}

async function check({ line, runs, files, setUp, edit }) {
  const home = scratch();
  const env = settleIn(home);
  const command = /["$&';]/.test(line) ? ['bash', '-c', line] : line.split(' ');
  const [data, before, after, gained] = edit ?? [];
  const code = { ...runs, ...(edit && { [gained]: LOADED[path.extname(gained)] }) };
  const root = write(path.join(home, 'app'), {
    ...UNRELATED,
    ...files,
    ...Object.fromEntries(Object.entries(code).map(([file, text]) => [file, marked(file, text)])),
    [LAUNCHES['mcp-server']]: { mcpServers: { s: { command: command[0], args: command.slice(1) } } },
    [LAUNCHES.hook]: { hooks: { Stop: [{ hooks: [{ type: 'command', command: line }] }] } },
  });
  if (setUp) run(['sh', '-c', setUp], root, env);
  expect(run(command, root, env), 'the files that ran').toEqual(Object.keys(runs).sort());

  const digests = async () => {
    const { launches } = await scan(root);
    return Object.entries(LAUNCHES).map(
      ([kind, file]) => launches.find((launch) => launch.kind === kind && launch.file === file).digest,
    );
  };
  const wrong = [];
  const change = async (file, matters, rewrite = (text) => `${text}\n`) => {
    const old = await digests();
    fs.writeFileSync(path.join(root, file), rewrite(read(root, file)));
    const now = await digests();
    const kinds = Object.keys(LAUNCHES).filter((_, index) => (now[index] !== old[index]) !== matters);
    if (kinds.length) wrong.push(`${matters ? 'missed' : 'needlessly bound'} ${file} (${kinds.join(', ')})`);
  };
  for (const file of Object.keys(UNRELATED)) await change(file, false);
  for (const file of Object.keys(runs)) await change(file, true);
  if (edit) {
    await change(data, true, (text) => text.replace(before, after));
    expect(run(command, root, env), `the files that ran after the edit to ${data}`).toContain(gained);
    await change(gained, true);
  }
  expect(wrong).toEqual([]);
}

describe.each(Object.keys(FIXTURES))('the digest follows what ran and nothing unrelated: %s', (kind) => {
  test.each(Object.entries(FIXTURES[kind]))('%s', (_, fixture) => check(fixture));
});
