// The TOML that a Python script carries in a comment, by which uv and its relatives install its dependencies (PEP 723).
import { memoizeWeakly } from '../model/memoize.ts';
import { Source } from '../model/source.ts';
import { absent, type Node } from '../model/tree.ts';
import { parseToml } from './toml.ts';

/** Blanks stand for all that is not TOML, so that each place in the tree is that place in the script. */
export const scriptMetadata = memoizeWeakly((source: Source): Node => {
  const { 0: opening = '', index = 0 } = /^# \/\/\/ script\r?\n/m.exec(source.text) ?? {};
  if (!opening) return absent(source);
  const start = index + opening.length;
  const [comment = ''] = source.text.slice(start).split(/\n(?!#)/, 1);
  const toml = comment.slice(0, comment.lastIndexOf('\n# ///') + 1).replace(/^#/gm, ' ');
  return parseToml(new Source(source.path, source.text.slice(0, start).replace(/[^\r\n]/g, ' ') + toml)).root;
});
