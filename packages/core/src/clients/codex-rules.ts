import { combinations } from '../model/helpers.ts';
import { Node } from '../model/tree.ts';
import { enclosed } from '../text/brackets.ts';
import { count, quoted } from '../text/visible.ts';
import { admitsAnyCode } from './shared/approvals.ts';
import type { LooseSetting } from './shared/client.ts';

/** Rules are Starlark. A rule whose words are computed is counted, and not judged. */
export function* commandRules({ source }: Node): Generator<LooseSetting> {
  const code = source.text.replace(/^[ \t]*#.*/gm, (comment) => ' '.repeat(comment.length));
  const allowing = enclosed(code, /\bprefix_rule\s*\(/g, '()').filter(
    ({ inner }) => !/\bdecision\s*=\s*["'](prompt|forbidden)/.test(inner),
  );
  const open = allowing.flatMap(({ start, inner }) => {
    const list = /\bpattern\s*=\s*\[((?:[^[\]]|\[[^[\]]{0,999}\]){0,999})\]/.exec(inner)?.[1] ?? '';
    const choices = (list.match(/\[[^\]]*\]|"[^"]*"|'[^']*'/g) ?? []).map(
      (part) => part.match(/(?<=["'])[^"',]+(?=["'])/g) ?? [],
    );
    const prefix = combinations(choices)
      ?.map((way) => way.join(' '))
      .find(admitsAnyCode);
    return prefix ? { prefix, node: new Node(source.span(start, 'prefix_rule'.length), inner) } : [];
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
  const node = new Node(
    source.span(allowing[0]?.start ?? 0, 'prefix_rule'.length),
    allowing.map(({ inner }) => inner).join('\n'),
  );
  yield {
    kind: 'setting',
    key: ['prefix_rule'],
    node,
    concern: 'pre-approved-tools',
    effect: `pre-approves ${count(allowing.length - open.length, 'command pattern')}`,
  };
}
