import { uniqueBy } from '../model/collections.ts';
import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const networkShare: Rule = {
  id: 'network-share',
  severity: 'warning',
  title: 'Uses a path on a network share',
  reason:
    'When a program uses such a path, Windows connects to the host and signs in there as you. Pretrust never opens ' +
    'the path, so it cannot judge what is there, and that content can change after you allow the launch. The share ' +
    'that the folder itself is on is not flagged.',
  remedy: 'Allow it only if you know the host. Otherwise copy the files into the folder.',
  flagged: server('node', '\\\\example.invalid\\tools\\docs.js'),
  clean: server('node', 'C:\\tools\\docs.js'),
  launch: ({ effects }) =>
    uniqueBy(effects('share'), ({ share }) => share).map((effect) =>
      hit(effect, effect.share, `uses the network share ${brief(effect.share)}, which was not opened or checked`),
    ),
};
