import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeFiles } from '../scripts/write-files.mjs';

export const ROOT = path.join(import.meta.dirname, '..');
export const CLI = path.join(ROOT, 'dist', 'cli', 'pretrust.cjs');

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-bench-')));
process.on('exit', () => fs.rmSync(top, { recursive: true, force: true }));

/**
 * A new folder with these files. Anything but text is written as JSON.
 * @param {Record<string, unknown>} files
 */
export const folderWith = (files = {}) => writeFiles(fs.mkdtempSync(path.join(top, 'folder-')), files);

/** Nothing else, since a variable such as NODE_EXTRA_CA_CERTS slows Node's start and flatters every ratio. */
export const ENV = { PATH: process.env.PATH ?? '', HOME: folderWith() };

/**
 * @param {string} cwd
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export const pretrust = (cwd, args, env = ENV) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd, env, encoding: 'utf8', maxBuffer: 1 << 30 });

/** On Linux, `maxRSS` starts at the size of the process that started this one. */
const PEAK_KB =
  process.platform === 'linux'
    ? "/VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1]"
    : 'process.resourceUsage().maxRSS';
const CPU_MICROSECONDS = 'process.cpuUsage().user + process.cpuUsage().system';
const PEAK = path.join(
  folderWith({ 'peak.cjs': `process.on('exit', () => console.error('\\n' + ${PEAK_KB}, ${CPU_MICROSECONDS}));` }),
  'peak.cjs',
);

/**
 * One run with its heap capped at 512 MB. `megabytes` is the whole process's peak, buffers included.
 * @param {string[]} args
 * @param {number} [timeout] In milliseconds.
 */
export function measured(args, cwd = ROOT, timeout) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--max-old-space-size=512', '--require', PEAK, CLI, ...args],
    { cwd, env: ENV, encoding: 'utf8', maxBuffer: 1 << 30, timeout, killSignal: 'SIGKILL' },
  );
  const [kilobytes, microseconds] = stderr.trim().split('\n').at(-1)?.split(' ') ?? [];
  const megabytes = Math.round((Number(kilobytes) * 1024) / 1e6);
  const cpuSeconds = Number(microseconds) / 1e6;
  return { status, output: stdout + stderr, milliseconds: performance.now() - start, cpuSeconds, megabytes };
}

/**
 * A folder that declares this server as `s`, already allowed.
 * @param {{ command: string, args: string[], env?: Record<string, string> }} server
 * @param {NodeJS.ProcessEnv} [env]
 */
export function folderAllowing(server, env) {
  const root = folderWith({ '.mcp.json': { mcpServers: { s: server } } });
  const [{ digest }] = JSON.parse(pretrust(root, ['scan', '--format', 'json'], env).stdout).launches;
  pretrust(root, ['allow', 's', '--digest', digest], env);
  return root;
}

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** @typedef {{ argv: string[], cwd?: string, env?: NodeJS.ProcessEnv }} Run */

/**
 * Runs them in turns, so that all meet the same machine.
 * @param {Run[]} runs
 * @param {number} rounds
 */
export function medians(runs, rounds) {
  const times = runs.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    runs.forEach(({ argv: [program = '', ...args], cwd, env = ENV }, index) => {
      const start = performance.now();
      const { status } = spawnSync(program, args, { cwd, env, stdio: 'ignore' });
      times[index]?.push(performance.now() - start);
      if (status !== 0) throw new Error(`${[program, ...args].join(' ')} exited with ${status}`);
    });
  }
  return times.map(median);
}

/**
 * The cells for a ratio and its target.
 * @param {number} ratio
 * @param {number} [target]
 */
export const verdictOn = (ratio, target) => [
  ratio.toFixed(1),
  target && Number(ratio.toFixed(1)) > target ? `${target}, **missed**` : (target ?? ''),
];

/** @param {(string | number)[][]} rows The first is the heading. */
export function printTable([heading = [], ...rows]) {
  for (const row of [heading, heading.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  console.log();
}
