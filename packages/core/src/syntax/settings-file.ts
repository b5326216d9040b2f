import { leftAlone } from '../model/errors.ts';
import { memoizeLast } from '../model/memoize.ts';
import { Source } from '../model/source.ts';
import { type Leniency, Node } from '../model/tree.ts';
import { parseJson } from './json.ts';

/** An edit has many steps, each of which starts from the text and most of which change nothing. */
const parsed = memoizeLast((file: string, text: string) => parseJson(new Source(file, text)));

/** The top-level object of a settings file. One that does not parse is refused. */
export function settingsRoot(file: string, text: string, rejects: readonly Leniency[] = []): Node {
  const { root, problems, leniencies } = parsed(file, text);
  const { source } = root;
  const leniency = leniencies.find((found) => rejects.includes(found));
  if (leniency) throw leftAlone(file, `its client rejects a file with ${leniency}`);
  const [problem] = problems;
  if (problem) throw leftAlone(file, `${problem.message} at line ${source.position(problem.span.offset).line}`);
  if (!root.exists) return settingsRoot(file, `${text}${/(^|\n)$/.test(text) ? '' : '\n'}{\n}\n`);
  if (!root.isObject) throw leftAlone(file, 'it does not hold a JSON object');
  return root;
}
