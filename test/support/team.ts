// A team's repository, a colleague who pushes to it, and the user's clone, in which an agent does nothing.
import fs from 'node:fs';
import path from 'node:path';
import { project } from './cli.ts';
import { write } from './files.ts';
import { commit, git } from './git.ts';

export const hooksRunning = (...commands) => ({
  '.claude/settings.json': {
    hooks: { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
  },
});

export const TESTED = {
  ...hooksRunning('npm test'),
  'package.json': { scripts: { test: 'node --test' } },
  'src/app.js': 'exports.app = 0;\n',
  'src/mine.js': 'exports.mine = 0;\n',
};

export function team(files = TESTED, ...cloneFlags) {
  const here = project();
  const { top, root } = here;
  const [remote, colleague] = [path.join(top, 'remote.git'), write(path.join(top, 'colleague'), files)];
  commit(colleague);
  git(top, 'clone', '--bare', colleague, remote);
  fs.rmSync(root, { recursive: true });
  git(top, 'clone', ...cloneFlags, `file://${remote}`, root);
  const bin = write(path.join(top, 'bin'), { claude: '#!/bin/sh\n' });
  fs.chmodSync(path.join(bin, 'claude'), 0o755);
  here.env.PATH = `${bin}${path.delimiter}${here.env.PATH}`;

  /** The colleague has the user's own name and address, which must prove nothing. */
  const push = (changes, branch = 'main') => {
    git(colleague, 'switch', '-C', branch, 'main');
    const made = commit(write(colleague, changes));
    git(colleague, 'push', '--force', remote, branch);
    git(colleague, 'switch', 'main');
    git(root, 'fetch');
    return made;
  };
  const pull = (changes) => {
    push(changes);
    git(root, 'pull', '--no-rebase', '--no-edit');
  };
  /** "starts", or what the question says of the change. `guard` and a scan must agree. */
  const outcome = (cwd = root) => {
    const starts = here.run(['guard', '--', 'claude'], { cwd }).status === 0;
    const open = here.report(cwd).launches.filter(({ decision, listed }) => decision !== 'allowed' && !listed);
    if (starts !== (open.length === 0)) return 'guard and scan disagree';
    return starts ? 'starts' : here.run(['review', '--all'], { cwd, input: 'q\n' }).stdout;
  };
  const answer = (...flags) => here.run(['allow', 'Stop', '--digest', here.launch('Stop').digest, ...flags]);
  return { ...here, remote, push, pull, outcome, answer };
}
