import { brief } from '../text/visible.ts';
import type { Rule } from './rule.ts';

export const plantedProgram: Rule = {
  id: 'planted-program',
  severity: 'warning',
  title: 'Takes the place of an installed program on Windows',
  reason:
    'Windows looks for a program in the working directory before it looks on the PATH. An editor or an agent that ' +
    'starts `git` or `rg` by name can run this file before you have approved anything.',
  remedy: 'Do not open the folder on Windows until you have removed or renamed the file.',
  flagged: { 'git.cmd': '@echo off\n' },
  clean: { 'build.cmd': '@echo off\n' },
  launch: ({ launch: { kind, name } }) =>
    kind === 'planted-program'
      ? [
          {
            key: 'would be taken for an installed program',
            message: `would be taken for your own ${brief(name.replace(/\.\w+$/, '').toLowerCase())}`,
          },
        ]
      : [],
};
