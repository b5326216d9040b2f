import { brief } from '../text/visible.ts';
import { entry, PINNED, server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const unpinnedPackage: Rule = {
  id: 'unpinned-package',
  severity: 'note',
  title: 'Runs a package or image with no fixed version',
  reason:
    'When a new version is released, it runs on your machine without anyone having looked at it. Nearly half of ' +
    'real servers are declared this way, so the finding is only a note.',
  remedy: 'Name an exact version, a commit or an image digest. "pretrust pin NAME" looks one up and writes it in.',
  flagged: server('npx', '-y', 'docs-mcp@latest'),
  clean: entry(PINNED),
  launch: ({ effects }) =>
    effects('package')
      .filter(({ pinned }) => !pinned)
      .map((effect) => hit(effect, `runs whichever version of the ${effect.noun} ${brief(effect.spec)} is newest`)),
};
