import { packageText } from '../packages/names.ts';
import { likelySecrets, mayHoldSecret, randomKeys } from '../text/secrets.ts';
import { allows, type Candidate } from './match.ts';
import type { Matcher } from './schema.ts';

const holdsNoSecret = (words: readonly string[]): boolean =>
  !mayHoldSecret(words) && [...randomKeys(words), ...words.flatMap((word) => likelySecrets(word, ''))].length === 0;

/** The rule that allows a launch and is the easiest to review: by its package, address or command, or else by its digest. */
export function ruleAllowing(candidate: Candidate): Matcher {
  const { digest, run } = candidate;
  const { command, args = [], url } = run?.launch.declared ?? {};
  const argv = command ? [command, ...args].map(({ text }) => text) : [];
  const readable: Matcher[] = [
    ...(run?.packages ?? []).map((each) => ({ package: packageText(each) })),
    ...(url && /^https?:\/\/[^/*@?#\s$]+(\/[^*\s$]*)?$/.test(url.text) && holdsNoSecret([url.text])
      ? [{ url: url.text }]
      : []),
    ...(argv.length > 0 && holdsNoSecret(argv) ? [{ command: argv }] : []),
  ];
  return readable.find((rule) => allows(rule, candidate)) ?? { digests: [digest] };
}
