// Every quick fix, as an editor is offered it at each place in a file.
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { parse } from '../../core/src/index.ts';
import { Source } from '../../core/src/model/index.ts';
import { scanOf } from '../../core/test/support.ts';
import { fixesAt } from '../src/fixes.ts';
import { rangeOf } from '../src/ranges.ts';

const token = (letter) => `ghp_${`${letter}1Bc`.repeat(9)}`;

/** The text after each fix that is offered with the cursor at an offset. */
function fixed(file, text, offset, report = scanOf({ [file]: text })) {
  const document = TextDocument.create(file, '', 1, text);
  const at = document.positionAt(offset);
  return fixesAt(path.posix, report, `${report.root}/${file}`, document, { start: at, end: at }).map(({ edit }) =>
    TextDocument.applyEdits(document, edit.changes[file]),
  );
}

test('with the cursor on one item of a list, only that item is removed', () => {
  const text = '{"permissions": {"allow": ["Read", "Bash(*)", "Edit"]}}';
  expect(fixed('.claude/settings.json', text, text.indexOf('Bash'))).toEqual([
    '{"permissions": {"allow": ["Read", "Edit"]}}',
  ]);
});

const secret = fc.constantFrom('a', 'b', 'c', 'd').map(token);
const some = (keys, value) => fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 3, noNullPrototype: true });
const server = fc.oneof(
  fc.record({
    url: fc.constant('https://example.invalid'),
    headers: some(
      ['Authorization', 'X-Api-Key', 'Api-Key', 'X-Token'],
      fc.oneof(
        secret,
        secret.map((text) => `Bearer ${text}`),
      ),
    ),
  }),
  fc.record({
    command: fc.constant('docs'),
    args: fc.array(fc.oneof(secret, fc.constant('--token')), { maxLength: 4 }),
    env: some(['API_KEY', 'S_TOKEN', 'OTHER'], fc.oneof(secret, fc.constant('${API_KEY}'))),
  }),
);
const rules = fc.shuffledSubarray(['Read', 'Bash(*)', 'Bash(git log:*)', 'Bash', 'Read(//**)']);
const json = (value) =>
  fc.tuple(value, fc.constantFrom(0, 2)).map(([each, indent]) => JSON.stringify(each, undefined, indent));
const lines = (...all) =>
  fc
    .tuple(fc.shuffledSubarray(all), fc.constantFrom('\n', '\r\n'))
    .map(([chosen, end]) => chosen.map((line) => line + end).join(''));
const servers = some(['s', 't'], server);
const FILES = fc.oneof(
  ...Object.entries({
    '.mcp.json': json(fc.record({ mcpServers: servers })),
    '.vscode/mcp.json': json(fc.record({ servers })),
    '.claude/settings.json': json(
      fc.record({
        permissions: fc.record({ allow: rules, deny: rules }),
        disableAllHooks: fc.boolean(),
        env: some(['NODE_OPTIONS', 'A'], fc.constant('-r ./a.js')),
      }),
    ),
    '.vscode/settings.json': json(
      some(['chat.mcp', 'chat.tools.autoApprove', 'editor.tabSize'], fc.constantFrom(null, true)),
    ),
    '.codex/config.toml': lines(
      'model = "a"',
      'approval_policy = "never" # Why.',
      'sandbox_mode = "danger-full-access"',
      'sandbox_workspace_write = { writable_roots = ["/"], network_access = false }',
    ),
    '.claude/agents/a.md': lines(
      'name: a',
      'permissionMode: &mode bypassPermissions',
      'note: *mode',
      'allowed-tools: [Read, Edit]',
    ).map((text) => `---\n${text}---\nGo on.\n`),
  }).map(([file, text]) => fc.tuple(fc.constant(file), text)),
);

/** Each value that has no others in it, with its place and the keys above it. An index can shift, so it is left out. */
function* valuesIn(node, keys = '') {
  if (!node.isArray && !node.isObject) yield { node, line: `${keys}=${JSON.stringify(node.value)}` };
  else for (const [key, member] of node.entries) yield* valuesIn(member, node.isArray ? keys : `${keys}/${key}`);
}

const parsed = (file, text) =>
  parse(new Source(file, text), { json: 'json', toml: 'toml', md: 'front-matter' }[file.split('.').at(-1)]);

test('after any quick fix the file parses, and no value outside the finding has changed', () => {
  let checked = 0;
  fc.assert(
    fc.property(FILES, ([file, text]) => {
      const before = parsed(file, text);
      fc.pre(before.problems.length === 0);
      const report = scanOf({ [file]: text });
      const document = TextDocument.create(file, '', 1, text);
      for (const finding of report.findings) {
        const [start, end] = Object.values(rangeOf(finding)).map((at) => document.offsetAt(at));
        const outside = [...valuesIn(before.root)].filter(
          ({ node }) => node.offset >= end || node.offset + node.length <= start,
        );
        for (const after of fixed(file, text, start, { ...report, findings: [finding] }).map((each) =>
          parsed(file, each),
        )) {
          expect(after.problems).toEqual([]);
          expect([...valuesIn(after.root)].map(({ line }) => line)).toEqual(
            expect.arrayContaining(outside.map(({ line }) => line)),
          );
          checked++;
        }
      }
    }),
    { numRuns: 300 },
  );
  expect(checked).toBeGreaterThan(200);
});

test('when every credential of a file has been moved, no variable stands for two values', () => {
  fc.assert(
    fc.property(json(fc.record({ mcpServers: servers })), (original) => {
      let text = original;
      const meanings = new Map(original.includes('${API_KEY}') ? [['API_KEY', 'its own']] : []);
      for (let found; (found = /ghp_\w+/.exec(text)); ) {
        [text] = fixed('.mcp.json', text, found.index);
        const [, variable] = /^\$\{(\w+)\}/.exec(text.slice(found.index));
        expect(meanings.get(variable) ?? found[0]).toBe(found[0]);
        meanings.set(variable, found[0]);
      }
    }),
  );
});
