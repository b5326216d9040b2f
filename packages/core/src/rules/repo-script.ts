import { brief } from '../text/visible.ts';
import { entry, PINNED, server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const repoScript: Rule = {
  id: 'repo-script',
  severity: 'note',
  title: "Runs the folder's own code",
  reason:
    'The code that really runs is a file that came with the repository, and the command only loads it. If you allow ' +
    'the launch and that file changes later, Pretrust asks you again.',
  remedy: 'Read the script if you do not know its authors.',
  flagged: { ...server('node', 'tools/docs.js'), 'tools/docs.js': 'console.error(1);\n' },
  clean: entry(PINNED),
  *launch({ launch, effects, folder }) {
    // A listed file that is itself the launch says that already.
    if (launch.git || (launch.isListed && launch.key.length === 0)) return;
    for (const effect of effects('script').filter(({ exists, via }) => exists && !via)) {
      yield hit(effect, `runs the folder's own ${brief(folder.relative(effect.path))}`);
    }
    for (const effect of effects('project').filter(({ via }) => !via))
      yield hit(effect, `runs the folder's own project with ${effect.tool}`);
  },
};
