// An edit to a file of the user's does its job, and its undo gives back the bytes.
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { holds, joined } from '../../../../test/support/properties.ts';
import { unwrapped, withItems, wrapped } from '../../../enforcement/src/index.ts';
import { withAllows, withBlocks, withListScope, withoutAllows, withoutBlocks } from '../../src/index.ts';
import { gap, spelled } from './json-text.ts';

function valueIn(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
}

const someOf = (fields) => fc.record(fields, { requiredKeys: [] });
const written = (value, strict) => value.chain((chosen) => spelled(chosen, strict));
const roundsOf = (items) => fc.array(fc.subarray(items), { minLength: 1, maxLength: 4 });

test.each([
  ['chat.mcp.deniedServers', withBlocks],
  ['chat.mcp.allowedServers', withAllows],
])("VS Code's %s", (list, edit) => {
  const entries = ['a', 'b', '"\u202e'].map((name) => ({ serverCommand: [name] }));
  const settings = someOf({
    x: fc.constantFrom(1, {}, []),
    [list]: fc.subarray([{ serverName: 'mine' }, entries[0], 7]),
    y: fc.constant('}'),
  });
  holds(
    fc.property(joined(gap, written(settings), gap), roundsOf(entries), (original, rounds) => {
      let text = original;
      for (const wanted of rounds) {
        text = edit('settings.json', text, 'here', wanted);
        expect(valueIn(text)[list] ?? []).toEqual(expect.arrayContaining(wanted));
        expect(edit('settings.json', text, 'here', wanted)).toBe(text);
      }
      expect(withoutBlocks('settings.json', text)).toBe(original);
    }),
    700,
  );
});

test('the settings that make the lists apply in all Profiles and keep them from syncing', () => {
  const [denied, profiles] = ['chat.mcp.deniedServers', 'workbench.settings.applyToAllProfiles'];
  const settings = someOf({
    [profiles]: fc.subarray(['mine', denied]),
    [denied]: fc.subarray([{ serverName: 'mine' }, { serverName: 'a' }]),
    'settingsSync.ignoredSettings': fc.oneof(fc.subarray(['mine', denied]), fc.constant(null)),
  });
  const rounds = fc.array(fc.tuple(fc.subarray([{ serverName: 'a' }, { serverName: 'b' }]), fc.boolean()), {
    maxLength: 4,
  });
  holds(
    fc.property(written(settings), rounds, (original, chosen) => {
      let text = original;
      for (const [blocks, isStrict] of chosen) {
        const edit = (before) => {
          const blocked = withBlocks('f', before, 'here', blocks);
          const listed = isStrict ? withAllows('f', blocked, 'here', []) : withoutAllows('f', blocked);
          return withListScope('f', listed, 'here', blocks.length > 0);
        };
        text = edit(text);
        const needed = [...(blocks.length > 0 ? [denied] : []), ...(isStrict ? ['chat.mcp.allowedServers'] : [])];
        expect(valueIn(text)[profiles] ?? []).toEqual(expect.arrayContaining(needed));
        expect(edit(text)).toBe(text);
      }
      expect(withoutBlocks('f', text)).toBe(original);
    }),
    300,
  );
});

test("another client's deny list", () => {
  const denyList = { key: ['mcp', 'excluded'], by: 'name' };
  const settings = someOf({
    x: fc.constant(1),
    mcp: someOf({ y: fc.constant([]), excluded: fc.subarray(['mine', 'a']) }),
  });
  const file = fc.oneof({ arbitrary: written(settings), weight: 8 }, fc.constantFrom(undefined, ''));
  holds(
    fc.property(file, roundsOf(['a', 'b', 'c']), (original, rounds) => {
      let state = { text: original, record: { file: 'settings.json', items: [] } };
      for (const wanted of rounds) {
        state = withItems(state.record, state.text, denyList, wanted);
        expect(valueIn(state.text || '{}').mcp?.excluded ?? []).toEqual(expect.arrayContaining(wanted));
      }
      expect(withItems(state.record, state.text, denyList, []).text).toBe(original);
    }),
    700,
  );
});

test('the relay in front of a server', () => {
  const target = { file: 'mcp.json', key: ['servers', 's'] };
  const wrapper = ['pretrust', 'run', '--'];
  const words = fc.array(fc.constantFrom('a', '--', '"', ']'), { maxLength: 2 });
  const server = fc.record(
    { command: fc.constant('docs'), args: words, env: fc.constant({}) },
    { requiredKeys: ['command'] },
  );
  holds(
    fc.property(written(server.map((s) => ({ servers: { s } }))), (original) => {
      const { text, addedArgs } = wrapped(target, original, wrapper);
      const [before, after] = [original, text].map((config) => valueIn(config).servers.s);
      expect([after.command, ...after.args]).toEqual([...wrapper, 'docs', ...(before.args ?? [])]);
      expect(unwrapped({ ...target, addedArgs }, text)).toBe(original);
    }),
    700,
  );
});
