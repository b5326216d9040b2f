// Each of these is fast on large input, and must agree with the plain, slow way to do the same.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds, textOf } from '../../../../test/support/properties.ts';
import { dollarVariables } from '../../src/clients/shared/variables.ts';
import { CopyOnWriteMap } from '../../src/effects/process/copy-on-write-map.ts';
import { mask } from '../../src/text/masking.ts';
import { FEW_WORDS, wordsWithin } from '../../src/text/occurrences.ts';

test('many secrets are found and masked as one pattern would find them, even before a combining mark', () => {
  const word = fc.string({ unit: fc.constantFrom(...'abc'), minLength: 2, maxLength: 8 });
  const words = fc.array(word, { minLength: FEW_WORDS + 1, maxLength: 2 * FEW_WORDS });
  const hide = (secret) => `<${secret.toUpperCase()}>`;
  holds(
    fc.property(words, textOf([...'abcabc\u0301'], 80), (secrets, text) => {
      const pattern = new RegExp(secrets.toSorted((a, b) => b.length - a.length).join('|'), 'g');
      expect(mask(text, secrets, hide)).toBe(text.replace(pattern, hide));
      expect(wordsWithin(secrets, [text])).toEqual(new Set(secrets.filter((secret) => text.includes(secret))));
    }),
    500,
  );
});

test('variables are expanded as one pattern would expand them', () => {
  const get = (name) => ({ A: 'a', E: '' })[name];
  const text = textOf(['${', '$', 'A', 'B', 'E', ':-', '}', '${A:-', '${B:-', ' '], 12);
  holds(
    fc.property(text, fc.boolean(), fc.boolean(), (written, bare, defaults) => {
      const expected = written.replace(/\$(?:\{(\w+)(?::-([^}]*))?\}|(\w+))/g, (whole, braced, fallback, plain) => {
        if (plain !== undefined) return (bare ? get(plain) : undefined) ?? whole;
        return fallback !== undefined && !defaults ? whole : (get(braced) ?? fallback ?? whole);
      });
      expect(dollarVariables({ bare, defaults })(written, { get })).toBe(expected);
    }),
    1000,
  );
});

test('a change to a table shows in none of its copies', () => {
  const step = fc.tuple(fc.nat(), fc.constantFrom('copy', 'set', 'delete'), fc.constantFrom(...'abc'), fc.nat(2));
  holds(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      const pairs = [[new CopyOnWriteMap(), new Map()]];
      for (const [which, action, key, value] of steps) {
        const [table, map] = pairs[which % pairs.length];
        if (action === 'copy') pairs.push([table.copy(), new Map(map)]);
        else for (const each of [table, map]) each[action](key, value);
      }
      expect(pairs.map(([table]) => [...table])).toEqual(pairs.map(([, map]) => [...map]));
    }),
    200,
  );
});
