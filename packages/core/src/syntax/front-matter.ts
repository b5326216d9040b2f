import type { Source } from './source.ts';
import { absent, type Document } from './tree.ts';
import { parseYaml } from './yaml.ts';

/** Keys that can start or approve something. An escape in a quoted key could spell any of them. */
const LIVE_KEY = /^[\s{?]*["']?(hooks|mcp[-_]?servers|executor|allowed-tools|permissionMode)\b|\\[xuU][\da-f]{2}/im;

/** The YAML between a Markdown file's opening `---` lines. */
export function parseFrontMatter(source: Source): Document {
  const opening = /^\s*---[ \t]*\r?\n/.exec(source.text)?.[0];
  if (!opening) return { root: absent(source), problems: [], quirks: [] };
  const closing = source.text.indexOf('\n---', opening.length - 1);
  const end = closing < 0 ? source.text.length : closing + 1;
  const document = parseYaml(source, end);
  // Descriptions with a stray colon are everywhere, and clients forgive them. They matter only beside a live key.
  const harmless = !LIVE_KEY.test(source.text.slice(0, end));
  return harmless ? { ...document, problems: document.problems.filter(({ cause }) => cause !== 'syntax') } : document;
}
