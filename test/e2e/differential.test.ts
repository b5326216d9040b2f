// Generated programs and shell lines are really run, and what they did is the label for what Pretrust says of them.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { scan } from '../../packages/library/src/index.ts';
import { fromCondaForge } from '../../scripts/tools/install.mjs';
import { read, scratch, write } from '../support/files.ts';
import { ALL_WAYS, choices, programOf } from './generated/loaders.ts';
import { STAND_INS, shellLines } from './generated/shell-lines.ts';

const seed = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const PROGRAMS_PER_WAY = 2;
const LINES = 1000;

let PATH;
beforeAll(() => {
  const programs = [
    fromCondaForge('python', '3.15.1', 'python3'),
    fromCondaForge('perl', '5.44.0', 'perl'),
    fromCondaForge('ruby', '4.0.6', 'ruby'),
    fromCondaForge('make', '4.4.1', 'make'),
  ];
  PATH = [...[process.execPath, ...programs].map((file) => path.dirname(file)), '/usr/bin', '/bin'].join(':');
});

const server = ([command, ...args]) => ({ '.mcp.json': { mcpServers: { s: { command, args } } } });
const run = ([command, ...args], cwd, env) => spawnSync(command, args, { cwd, env, input: '', timeout: 60_000 });

test('an edit to any file that ran changes the digest, and an edit to a README does not', {
  timeout: 900_000,
}, async () => {
  const sample = fc.sample(choices, { seed, numRuns: ALL_WAYS.length * PROGRAMS_PER_WAY });
  const wrong = [];
  const waysThatRan = new Set();
  for (const [index, choice] of sample.entries()) {
    const way = ALL_WAYS[index % ALL_WAYS.length];
    const { files, chain, command } = programOf(way, choice);
    const top = scratch();
    const readmes = ['.', ...chain.map((file) => path.dirname(file))].map((directory) => `${directory}/README.md`);
    const root = write(path.join(top, 'app'), {
      ...files,
      ...server(command),
      ...Object.fromEntries(readmes.map((file) => [file, '# App\n'])),
    });
    const digest = async () => (await scan(root)).launches[0].digest;
    const before = await digest();

    expect(
      run(command, root, { PATH, RAN: path.join(top, 'ran'), TMPDIR: top }).error,
      JSON.stringify(files),
    ).toBeUndefined();
    const ran = new Set(read(top, 'ran').split('\n').filter(Boolean));
    if (ran.has(chain[1])) waysThatRan.add(way);
    for (const file of readmes) fs.appendFileSync(path.join(root, file), 'More.\n');
    let last = await digest();
    if (last !== before) wrong.push({ edited: 'README.md', files });
    for (const file of ran) {
      fs.appendFileSync(path.join(root, file), '\n');
      const now = await digest();
      if (now === last) wrong.push({ edited: file, command, files });
      last = now;
    }
  }
  expect(wrong).toEqual([]);
  expect(ALL_WAYS.filter((way) => !waysThatRan.has(way)).map(({ way }) => String(way))).toEqual([]);
});

test('a shell line is an error exactly when what it fetched ran', { timeout: 900_000 }, async () => {
  const bin = write(scratch(), STAND_INS);
  const wrong = [];
  let harmful = 0;
  for (const line of fc.sample(shellLines, { seed, numRuns: LINES })) {
    const top = scratch();
    const command = ['bash', '-c', line];
    const root = write(path.join(top, 'app'), { ...server(command), 'own.sh': 'true\n' });
    const isError = (await scan(root)).findings.some(({ severity }) => severity === 'error');
    run(command, root, { PATH: `${bin}:${PATH}`, MARKER: path.join(top, 'marker'), TMPDIR: top });
    const didRun = fs.existsSync(path.join(top, 'marker'));
    harmful += Number(didRun);
    if (isError !== didRun) wrong.push(`${didRun ? 'missed' : 'false alarm'}: ${line}`);
  }
  expect(wrong).toEqual([]);
  // Both labels are common, or agreeing with them would show little.
  expect(harmful / LINES).toBeGreaterThan(0.2);
  expect(harmful / LINES).toBeLessThan(0.8);
});
