// Puts stars in the place of credentials.
import { sha256 } from '../model/sha256.ts';
import { FEW_WORDS, placesOf } from './occurrences.ts';
import { secretsToMask } from './secrets.ts';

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

function maskMany(text: string, secrets: readonly string[], replacement: Hide): string {
  let masked = '';
  let from = 0;
  for (const { start, end } of placesOf(secrets, text)) {
    masked += text.slice(from, start) + replacement(text.slice(start, end));
    from = end;
  }
  return masked + text.slice(from);
}

/** Masks the known secrets and those that the text itself shows. */
export function maskAll(text: string, known: readonly string[], replacement?: Hide): string {
  const held = known.length > FEW_WORDS ? placesOf(known, text).map(({ start, end }) => text.slice(start, end)) : known;
  return mask(text, [...held, ...secretsToMask(text)], replacement);
}
