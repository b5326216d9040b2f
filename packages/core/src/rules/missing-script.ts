import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const missingScript: Rule = {
  id: 'missing-script',
  severity: 'note',
  title: 'Names a script that is not there',
  reason:
    'The missing script is often build output. Pretrust cannot judge it yet, so it asks you again when the file ' +
    'appears.',
  remedy: 'Build the project, then review the launch.',
  flagged: server('node', 'dist/index.js'),
  clean: { ...server('node', 'dist/index.js'), 'dist/index.js': 'console.error(1);\n' },
  launch: ({ launch, effects, folder }) =>
    effects('script')
      .filter(({ exists, via }) => !exists && !via && !launch.git)
      .map((effect) => {
        const file = brief(folder.relative(effect.path));
        return hit(effect, `runs ${file}, which does not exist yet`);
      }),
};
