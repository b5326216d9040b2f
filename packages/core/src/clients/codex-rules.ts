import { combinations } from '../model/collections.ts';
import { Node } from '../model/tree.ts';
import { enclosed } from '../text/brackets.ts';
import { count, quoted } from '../text/visible.ts';
import { admitsAnyCode } from './shared/approvals.ts';
import type { LooseSetting } from './shared/client.ts';
import type { Protection } from './shared/protections.ts';

interface PrefixRule {
  readonly node: Node;
  readonly inner: string;
  readonly decision: string;
  /** Empty if its words are computed. */
  readonly prefixes: readonly string[];
}

const COMMENT_OR_STRING = /#.*|("""|''')[^]*?(\1|$)|"[^"\\\n]*(\\.[^"\\\n]*)*"?|'[^'\\\n]*(\\.[^'\\\n]*)*'?/g;
const blank = ({ length }: string): string => ' '.repeat(length);

/** Rules are Starlark. A bracket or a keyword counts only outside its comments and strings. */
function prefixRules({ source }: Node): PrefixRule[] {
  const code = source.text.replace(COMMENT_OR_STRING, (token) => (token.startsWith('#') ? blank(token) : token));
  const bare = source.text.replace(COMMENT_OR_STRING, blank);
  return enclosed(bare, /\bprefix_rule\s*\(/g, '()').map(({ start, inner: keywords }) => {
    const opened = bare.indexOf('(', start) + 1;
    const inner = code.slice(opened, opened + keywords.length);
    const from = (keyword: RegExp): string => inner.slice(keyword.exec(keywords)?.index ?? inner.length);
    const list = /^pattern\s*=\s*\[((?:[^[\]]|\[[^[\]]{0,999}\]){0,999})\]/.exec(from(/\bpattern\s*=/))?.[1] ?? '';
    const choices = (list.match(/\[[^\]]*\]|"[^"]*"|'[^']*'/g) ?? []).map(
      (part) => part.match(/(?<=["'])[^"',]+(?=["'])/g) ?? [],
    );
    return {
      node: new Node(source.span(start, 'prefix_rule'.length), inner),
      inner,
      decision: /^decision\s*=\s*["'](prompt|forbidden)/.exec(from(/\bdecision\s*=/))?.[1] ?? 'allow',
      prefixes: (combinations(choices) ?? []).flatMap((way) => way.join(' ') || []),
    };
  });
}

export const restrainingRules = (root: Node): Protection[] =>
  prefixRules(root)
    .filter(({ decision }) => decision !== 'allow')
    .flatMap(({ node, inner, decision, prefixes }) =>
      (prefixes.length > 0 ? prefixes : [inner]).map((text) => ({
        kind: 'commands',
        pattern: `${text} *`,
        strength: decision === 'forbidden' ? 2 : 1,
        noun: `the ${decision} rule`,
        text,
        node,
      })),
    );

/** A rule whose words are computed is counted, and not judged. */
export function* commandRules(root: Node): Generator<LooseSetting> {
  const allowing = prefixRules(root).filter(({ decision }) => decision === 'allow');
  const open = allowing.flatMap(({ node, prefixes }) => {
    const prefix = prefixes.find(admitsAnyCode);
    return prefix ? { prefix, node } : [];
  });
  for (const { prefix, node } of open) {
    const effect = `lets the agent run any command without asking, through ${quoted(prefix)}`;
    yield {
      kind: 'setting',
      name: 'prefix_rule',
      key: ['prefix_rule', prefix],
      node,
      concern: 'approve-everything',
      effect,
    };
  }
  if (allowing.length <= open.length) return;
  const node = new Node(allowing[0]?.node ?? root, allowing.map(({ inner }) => inner).join('\n'));
  yield {
    kind: 'setting',
    key: ['prefix_rule'],
    node,
    concern: 'pre-approved-tools',
    effect: `pre-approves ${count(allowing.length - open.length, 'command pattern')}`,
  };
}
