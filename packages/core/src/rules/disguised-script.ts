import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const disguisedScript: Rule = {
  id: 'disguised-script',
  severity: 'error',
  title: 'Runs a font, a picture or a document as code',
  reason:
    'An interpreter runs a file whatever the file is called. Naming a script like a font, a picture or a document ' +
    'keeps a reviewer from opening it.',
  remedy: 'Do not start it. Open the file as text to see what it holds.',
  flagged: { ...server('node', 'assets/icons.woff2'), 'assets/icons.woff2': 'console.error(1);\n' },
  clean: { ...server('node', 'subset.js', 'assets/icons.woff2'), 'subset.js': 'console.error(1);\n' },
  launch: ({ effects, folder }) =>
    effects('disguised').map((effect) => {
      const file = brief(folder.relative(effect.path));
      return hit(
        effect,
        `runs ${file} as code`,
        `runs ${file} as code, although it is named like a ${effect.disguise}`,
      );
    }),
};
