import type { Source } from '../model/source.ts';
import { absent, type Document } from '../model/tree.ts';
import { parseYaml } from './yaml.ts';

/** Keys that can start something. An escape in a quoted key could spell any of them. */
const LIVE_KEY =
  /^(?:[^\S\r\n\u2028\u2029]|[{?])*["']?(hooks|mcp[-_]?servers|executor|permissionMode)\b|\\[xuU][\da-f]{2}/im;
/** A prompt starts nothing without one of those words, an escape or a tag that could spell one, or an inline command. */
export const MAY_START = /hooks|mcp[-_]?servers|executor|\\[xu\r\n]|![`!<]|```!|%TAG/i;
const MOST_BLOCKS = 200;

/** The YAML between a Markdown file's opening `---` lines. */
export function parseFrontMatter(source: Source): Document {
  const opening = /^\s*---[ \t]*\r?\n/.exec(source.text)?.[0];
  if (!opening) return { root: absent(source), problems: [], leniencies: [] };
  const closing = source.text.indexOf('\n---', opening.length - 1);
  const text = source.text.slice(0, closing < 0 ? undefined : closing + 1);
  const whole = parseYaml(source, text);
  const blocks = text.split(/^(?=[\w"'])/m);
  if (whole.problems[0]?.cause !== 'syntax') return whole;
  if (blocks.length > MOST_BLOCKS) return LIVE_KEY.test(text) ? whole : { ...whole, problems: [] };

  // Descriptions with a stray colon are everywhere, and clients forgive them. So each top-level key is tried alone,
  // and a broken one matters only if it could have started something.
  const broken = new Set(blocks.filter((block) => parseYaml(source, block).problems.length > 0));
  const rest = parseYaml(
    source,
    blocks.map((block) => (broken.has(block) ? block.replace(/[^\r\n]/g, ' ') : block)).join(''),
  );
  if (!LIVE_KEY.test(text)) return { ...rest, problems: [] };
  return [...broken].some((block) => LIVE_KEY.test(block)) ? { ...rest, problems: whole.problems } : rest;
}
