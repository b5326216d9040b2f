import { isShell } from '../model/launch.ts';
import { entry, PINNED, server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const shellWrapper: Rule = {
  id: 'shell-wrapper',
  severity: 'note',
  title: 'Starts through a shell',
  reason:
    'A shell can do more than start one program. Pretrust judges each command in the line separately, so this note ' +
    'says only that a shell is involved.',
  remedy: 'Name the program directly where you can.',
  flagged: server('cmd', '/c', 'npx', '-y', 'docs-mcp@1.2.3'),
  clean: entry(PINNED),
  launch: ({ launch, effects }) =>
    effects('inline-code')
      .filter(({ language, via }) => launch.kind === 'mcp-server' && !via && isShell(language))
      .slice(0, 1)
      .map((effect) => hit(effect, `starts through ${effect.program}`)),
};
