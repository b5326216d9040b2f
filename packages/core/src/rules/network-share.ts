import { uniqueBy } from '../model/helpers.ts';
import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const networkShare: Rule = {
  id: 'network-share',
  severity: 'warning',
  title: 'Uses a path on a network share',
  reason:
    'Windows connects to the host of such a path and signs in there as you. Pretrust never opens the path, so what ' +
    'is there is not judged, and it can change after you allow the launch. The share that the folder itself is on ' +
    'is not a finding.',
  remedy: 'Allow it only if you know the host. Otherwise copy the files into the folder.',
  flagged: server('node', '\\\\example.invalid\\tools\\docs.js'),
  clean: server('node', 'C:\\tools\\docs.js'),
  launch: ({ effects }) =>
    uniqueBy(effects('share'), ({ share }) => share).map((effect) =>
      hit(effect, effect.share, `uses the network share ${brief(effect.share)}, which was not opened or checked`),
    ),
};
