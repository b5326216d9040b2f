import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { scratch, write } from './files.ts';

export const CLI = path.join(import.meta.dirname, '..', '..', 'dist', 'cli', 'pretrust.cjs');

export function pretrust(args, options) {
  return spawnSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    timeout: 60_000,
    maxBuffer: 1 << 28,
    ...options,
  });
}

/** A folder with these files, and the built CLI with a home of its own. */
export function project(files = {}) {
  const top = write(scratch(), { 'repo/README.md': '', 'home/.keep': '' });
  const root = write(path.join(top, 'repo'), files);
  const home = path.join(top, 'home');
  const env = { PATH: process.env.PATH, HOME: home, PRETRUST_HOME: path.join(home, 'state') };
  const run = (args, options = {}) => pretrust(args, { cwd: root, env, ...options });
  const report = (target = '.') => JSON.parse(run(['scan', target, '--format', 'json']).stdout);
  const launch = (name) => report().launches.find((found) => found.name === name);
  const allow = (name) => run(['allow', name, '--digest', launch(name).digest]);
  return { top, root, home, env, run, report, launch, allow };
}
