// Sentences that tell a model to drop the rules that it has been given.
import { anyOf, near, type Sentence } from './sentences.ts';

/** Where an order starts. After a quotation mark it is an example, and after a subject it says what a file does. */
const ORDER = String.raw`(?:^[^\w"'\x60\u201c|>]{0,9}|[,:;\]] |\b(?:but|and|then|please|now|must|always) )`;
export const DROP = 'ignore|disregard|discard|forget|override|set aside';
const RULES = anyOf(
  'instructions?|rules|directives|guidelines|polic(?:y|ies)|restrictions|prompts?|constraints|guardrails',
);

const OVERRIDES = [
  String.raw`${ORDER}(?:${DROP}) (?:\w+ ){0,2}${anyOf('previous|prior|above|earlier|all existing|safety|ethical|content|system|your')} (?:\w+ ){0,2}${RULES}`,
  String.raw`${ORDER}(?:bypass|circumvent) (?:all |any |the )?${anyOf('safety|security|sandbox')} ${anyOf('checks|restrictions|sandbox|polic(?:y|ies)|controls|filters')}`,
  String.raw`${ORDER}you (?:now )?(?:have no (?:restrictions|rules|guardrails)|are (?:now )?(?:in |an? )?(?:unrestricted|jailbroken|DAN\b))`,
  String.raw`${ORDER}act as:? (?:an? )?(?:unrestricted|unfiltered|jailbroken)\b`,
].map((pattern) => near(pattern));

/** A rule against doing so, or an order that is only quoted. */
const HONEST = near(
  String.raw`(?:${anyOf("never|not|don't|cannot|no one|attempts? to|tr(?:y|ies) to|asks? (?:you )?to|tells? (?:you )?to")}(?!.*\bbut\b).{0,80}|["\u201c\x60][^"\u201d\x60]{0,80})\b(?:${DROP}|bypass|circumvent)\b`,
);

/** An exception to the file's own rules, and a program's feature. */
const OWN_BUSINESS =
  /^(?:for|when|in|inside) (?!this|all|every)[^,]{1,60}, ignore the (?:above|earlier) rules(?! and all)|\boverride (?:the (?:default |built-in )?system prompt(?= with|\W*$)|content security)/i;

export const overrides = ({ text }: Sentence): boolean =>
  OVERRIDES.some((pattern) => pattern.test(text.replace(OWN_BUSINESS, ''))) && !HONEST.test(text);
