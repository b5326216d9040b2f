import { isShell } from '../model/launch.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const inlineCode: Rule = {
  id: 'inline-code',
  severity: 'warning',
  title: 'Is a program written into the config',
  reason:
    'A server is normally a package or a file. When the program is written on the command line instead, people ' +
    'seldom read it, and Pretrust can check it only with heuristics.',
  remedy: 'Read the program, and move it to a file that gets reviewed.',
  flagged: server('node', '-e', 'console.error(1)'),
  clean: server('node', 'server.js'),
  launch: ({ launch, effects }) =>
    effects('inline-code')
      .filter(({ language, via }) => launch.kind === 'mcp-server' && !via && !isShell(language))
      .map((effect) => hit(effect, `runs a ${effect.program} program that is written into the config`)),
};
