import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { removeItems, removeMembers } from '../src/syntax/json-edit.ts';
import { settingsRoot } from '../src/syntax/settings-file.ts';

test.each([
  ['{"a": 1, "b": 2, "gone": 3}', '{"a": 1, "b": 2}'],
  ['{"a": 1, // why\n "gone": 3}', '{"a": 1 // why\n }'],
  ['{"a": 1, "gone": 2, "gone": 3}', '{"a": 1, "gone": 2}'],
  ['{"a": 1, "__proto__": {"gone": 3}, "b": 2}', '{"a": 1, "__proto__": {}, "b": 2}'],
])('a member is removed from %j', (text, expected) => {
  const root = settingsRoot('settings.json', text);
  expect(removeMembers(root, [root.get('gone')])).toBe(expected);
});

test('removing any items of a list keeps the others and every comment', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', ' /* c */ ', ' // c\n');
  fc.assert(
    fc.property(fc.array(fc.tuple(gap, gap, fc.boolean())), (items) => {
      const text = `{"list": [${items.map(([before, after], index) => before + index + after).join(',')}]}`;
      const edited = removeItems(settingsRoot('settings.json', text).get('list'), ({ value }) => items[value][2]);
      const errors = [];
      expect(parse(edited, errors).list).toEqual(items.flatMap(([, , goes], index) => (goes ? [] : index)));
      expect([errors, edited.split('c').length]).toEqual([[], text.split('c').length]);
    }),
    { seed: 1 },
  );
});
