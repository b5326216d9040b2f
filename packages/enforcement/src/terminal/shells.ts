// The user's shells, and the files that each reads at its start.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findExecutable, homeFolder, programName } from '@pretrust/core';
import { unique } from '@pretrust/core/model';
import { type Context, openFolder, orUndefined, usersEnvironment } from '@pretrust/system';
import { realAgents } from '../agents/shims.ts';
import type { Dialect } from './shell-hook.ts';

export interface Shell {
  readonly name: 'bash' | 'zsh' | 'fish';
  readonly program: string;
  readonly dialect: Dialect;
  /** Between them they cover terminals, login shells and scripts. */
  startUpFiles(): readonly string[];
}

export const loginShell = ({ host }: Context): string => host.env.SHELL || orUndefined(() => os.userInfo().shell) || '';

/** A relative path would lead into whichever folder is current. */
export const fishConfig = ({ host: { home, env } }: Context): string =>
  path.join([env.XDG_CONFIG_HOME ?? ''].find(path.isAbsolute) ?? path.join(home, '.config'), 'fish');

/** The first file can move the others. */
function zshFiles(context: Context, program: string): string[] {
  const [{ home }, env] = [context.host, usersEnvironment(openFolder(context, '.'))];
  const ask = ['-c', 'print; print -rn -- $ZDOTDIR'];
  const { stdout } = spawnSync(program, ask, { cwd: home, env, encoding: 'utf8', timeout: 10_000 });
  const directory = stdout?.split('\n').at(-1) || home;
  // A zsh that another has started reads the first file from the new place too.
  const later = ['.zshenv', '.zprofile', '.zshrc'].map((name) => path.join(directory, name));
  const last = path.join(directory, '.zlogin');
  // This process may have the variable from the very file that a new zsh reads first.
  const [usual, first] = [home, env.ZDOTDIR || home].map((each) => path.join(each, '.zshenv')) as [string, string];
  return unique([
    ...(usual !== first && fs.existsSync(usual) ? [usual] : []),
    first,
    ...later,
    ...(fs.existsSync(last) ? [last] : []),
  ]);
}

/** Every one that is installed, since an editor or a script may start any of them. The login shell is first. */
export function shellsOf(context: Context): Shell[] {
  const { home, env, platform } = context.host;
  // Bash reads only the first of these that exists, so a new one would hide the others.
  const profile = ['.bash_profile', '.bash_login'].find((name) => fs.existsSync(path.join(home, name))) ?? '.profile';
  const files = {
    bash: () => ['.bashrc', profile].map((name) => path.join(home, name)),
    zsh: (program: string) => zshFiles(context, program),
    // A config.fish often ends early in a shell that is not interactive.
    fish: () => ['config.fish', 'conf.d/pretrust.fish'].map((name) => path.join(fishConfig(context), name)),
  };
  const login = loginShell(context);
  const find = (name: string): string | undefined => {
    // The bash on Windows' own PATH is WSL's.
    if (platform === 'win32')
      return findExecutable(homeFolder(context.host), `${env.ProgramFiles}/Git/bin/${name}`, home);
    return programName(login) === name && fs.existsSync(login)
      ? login
      : realAgents(context, openFolder(context, '.'), name)[0];
  };
  return (['bash', 'zsh', 'fish'] as const)
    .flatMap((name): Shell[] => {
      const program = find(name);
      return program
        ? [{ name, program, dialect: name === 'fish' ? 'fish' : 'sh', startUpFiles: () => files[name](program) }]
        : [];
    })
    .toSorted((a, b) => Number(b.program === login) - Number(a.program === login));
}
