import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const obfuscatedScript: Rule = {
  id: 'obfuscated-script',
  severity: 'warning',
  title: 'Runs a script that was made hard to read',
  reason:
    "The script's names are meaningless and its strings are looked up in tables, so neither you nor the other rules " +
    'can tell what it does. Code that blanks push out of view, invisible text and unchecked Python bytecode count too. ' +
    'Code that is only minified is not flagged.',
  remedy: 'Ask the author for the source, or do not start it.',
  flagged: {
    ...server('node', 's.js'),
    's.js': 'var _0x1a2b = [1], _0x3c4d = (_0x5e6f, _0x7a8b) => _0x1a2b[_0x5e6f - _0x7a8b];\n',
  },
  clean: { ...server('node', 's.js'), 's.js': 'var e=[1],t=(n,r)=>e[n-r];\n' },
  launch: ({ effects, folder }) =>
    effects('obfuscated').map((effect) => {
      const file = brief(folder.relative(effect.path));
      return hit(effect, `runs the obfuscated ${file}`, `runs ${file}, which ${effect.how}`);
    }),
};
