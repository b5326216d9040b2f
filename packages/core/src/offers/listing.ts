// What a server offers to the model: its tools, its prompts and its instructions.

import type { OfferKind } from '../model/report.ts';
import type { Problem, Source, Span } from '../model/source.ts';
import type { Node } from '../model/tree.ts';
import { parseJson } from '../syntax/json.ts';
import { quoted } from '../text/visible.ts';

export interface Offer {
  readonly kind: OfferKind;
  /** Empty for the instructions. */
  readonly name: string;
  readonly node: Node;
}

export interface Listing {
  readonly offers: readonly Offer[];
  readonly problems: readonly Problem[];
}

/** Takes a result with `tools`, `prompts` or `instructions`, a whole response, or a bare list of tools. */
export function readListing(source: Source): Listing {
  const { root, problems } = parseJson(source);
  const result = root.get('result').isObject ? root.get('result') : root;
  const lists = { tool: result.isArray ? result : result.get('tools'), prompt: result.get('prompts') };
  const instructions = result.get('instructions');
  const named = (['tool', 'prompt'] as const).flatMap((kind) =>
    lists[kind].items.map((node): Offer => ({ kind, name: node.get('name').string ?? '', node })),
  );
  const malformed = (span: Span, message: string): Problem => ({ span, cause: 'syntax', message });
  const isListing = lists.tool.isArray || lists.prompt.isArray || instructions.exists;
  return {
    offers: instructions.items.length > 0 ? [{ kind: 'instructions', name: '', node: instructions }, ...named] : named,
    problems: [
      ...problems,
      ...(isListing || problems.length > 0 ? [] : [malformed(root, 'it has no list of "tools"')]),
      ...named.filter(({ name }) => name === '').map(({ kind, node }) => malformed(node, `a ${kind} has no name`)),
    ],
  };
}

export interface OfferText {
  readonly text: string;
  readonly span: Span;
  readonly isKey: boolean;
}

/** Every string, keys included: clients hand the model a schema whole, whatever its fields are called. */
export function* stringsIn(node: Node): Generator<OfferText> {
  if (node.string !== undefined) yield { text: node.string, span: node, isKey: false };
  for (const [key, member] of node.entries) {
    if (node.isObject) yield { text: key, span: member.key ?? member, isKey: true };
    yield* stringsIn(member);
  }
}

export const offerTitle = ({ kind, name }: Pick<Offer, 'kind' | 'name'>): string =>
  kind === 'instructions' ? 'the text of the instructions' : `${kind} ${quoted(name)}`;
