// Puts stars in the place of credentials.
import { memoizeWeakly, sha256 } from '../model/helpers.ts';
import { secretsToMask } from './joined-tokens.ts';
import { FEW_WORDS, WordFinder } from './occurrences.ts';

export const MASK = '********';

/** Stars that differ with what they hide, for a value whose change must show. */
export const marked = (secret: string): string => `${MASK}#${sha256(secret).slice(0, 24)}`;

export type Hide = (text: string) => string;

/** Replaces each of the secrets. `replacement` is the same for all by default, so that rotating one changes nothing. */
export function mask(text: string, secrets: readonly string[], replacement = (_secret: string) => MASK): string {
  if (secrets.length > FEW_WORDS) return maskMany(text, secrets, replacement);
  const longestFirst = [...new Set(secrets)].toSorted((a, b) => b.length - a.length);
  return longestFirst.reduce((masked, secret) => masked.replaceAll(secret, replacement(secret)), text);
}

/** Each of a launch's words is masked with the same list. */
const finderFor = memoizeWeakly((secrets: readonly string[]) => new WordFinder(secrets));

function maskMany(text: string, secrets: readonly string[], replacement: Hide): string {
  let masked = '';
  let from = 0;
  for (const { word, start } of finderFor(secrets).apart(text)) {
    masked += text.slice(from, start) + replacement(word);
    from = start + word.length;
  }
  return masked + text.slice(from);
}

/** Masks the known secrets and those that the text itself shows. */
export function maskAll(text: string, known: readonly string[], replacement?: Hide): string {
  const held = known.length > FEW_WORDS ? finderFor(known).within([text]) : known;
  return mask(text, [...held, ...secretsToMask(text)], replacement);
}
