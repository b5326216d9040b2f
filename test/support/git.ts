import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { write } from './files.ts';

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.invalid', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

/** Commits all that is there, in a new repository if need be, and gives the commit's id. */
export function commit(root) {
  if (!fs.existsSync(path.join(root, '.git'))) git(root, 'init', '-b', 'main');
  git(root, 'add', '--all', '--force');
  git(root, 'commit', '--allow-empty', '-m', 'a');
  return git(root, 'rev-parse', 'HEAD');
}

/** The variables with which the real git runs, except that it is killed for one subcommand. */
export function withGitKilledFor(subcommand, { top, env }) {
  const script = `#!/bin/sh\ncase " $* " in *" ${subcommand} "*) kill -9 $$;; esac\nPATH=\${PATH#*:} exec git "$@"\n`;
  return { ...env, PATH: `${write(path.join(top, 'killed'), { git: script })}:${env.PATH}` };
}
