import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Types lines into a new interactive shell, which shows a prompt before each, and gives all that it printed. */
export function typing(shell, { root, env }, ...lines) {
  const input = ['unset HISTFILE', ...lines, 'exit', ''].join('\n');
  const { stdout, stderr } = spawnSync('sh', ['-c', `exec ${shell} -i 2>&1`], {
    cwd: root,
    env,
    input,
    encoding: 'utf8',
    detached: true,
  });
  return stdout + stderr;
}

/** Each file's bytes and each directory in a home, with its mode. The store is left out unless it is asked for. */
export function snapshotOf(home, withoutStore = true) {
  const names = fs.readdirSync(home, { recursive: true }).filter((name) => !(withoutStore && /^state\b/.test(name)));
  return Object.fromEntries(
    names.map((name) => {
      const stat = fs.lstatSync(path.join(home, name));
      return [name, `${stat.mode} ${stat.isFile() ? fs.readFileSync(path.join(home, name), 'latin1') : ''}`];
    }),
  );
}
