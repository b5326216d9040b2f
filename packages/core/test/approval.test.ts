import { expect, test } from 'vitest';
import { hasDefinition } from '../src/binding/digest.ts';
import { decisionOn, recordOf, scan, scanOnce } from '../src/index.ts';
import { entry, folderOf, scanOf, snapshotOf } from './support.ts';

const policy = (more) => ({ mode: 'enforce', userApprovals: true, ...more });
const RECORDS = {
  none: undefined,
  allowed: { decision: 'allowed', digest: 'now' },
  outdated: { decision: 'allowed', digest: 'then' },
  denied: { decision: 'denied', digest: 'then' },
  damaged: { damaged: 'record.json' },
};

// The columns are the records above. `matched` is the verdict from when the launch was last scanned.
test.each([
  ['no policy', [], undefined, 'unreviewed allowed changed denied unreviewed'],
  ['a policy that has since been removed', [], 'allowed', 'unreviewed allowed changed denied unreviewed'],
  ['a report-only policy', [policy({ mode: 'report-only' })], 'denied', 'unreviewed allowed changed denied unreviewed'],
  ['an allow rule', [policy()], 'allowed', 'allowed allowed allowed denied unreviewed'],
  ['a deny rule', [policy()], 'denied', 'denied denied denied denied denied'],
  ['no user approvals', [policy({ userApprovals: false })], undefined, 'denied denied denied denied denied'],
  ['a policy that has since broken', [policy({ broken: {} })], 'allowed', 'denied denied denied denied denied'],
])('the decision under %s', (_, policies, matched, expected) => {
  const decide = (record) =>
    decisionOn(snapshotOf({ policies, get: () => record }), 'key', { digest: 'now', policy: matched });
  expect(Object.values(RECORDS).map(decide).join(' ')).toBe(expected);
});

test('a later decision gives the report that a new scan would, and leaves the other launches as they were', () => {
  const servers = Object.fromEntries(['a', 'b'].map((name) => [name, { command: 'node', args: [`${name}.js`] }]));
  const files = { '.mcp.json': { mcpServers: servers }, 'a.js': '', 'b.js': '' };
  const { report, under } = scanOnce(folderOf(files));
  const [first, second] = report.launches;
  const decisions = new Map([[first.decisionKey, recordOf(first, 'allowed', new Date(0))]]);
  const later = under(snapshotOf(decisions));
  expect(JSON.stringify(later)).toBe(JSON.stringify(scan(folderOf(files), { snapshot: snapshotOf(decisions) })));
  expect(later.launches[0].decision).toBe('allowed');
  expect(later.launches[1]).toBe(second);
});

test('a stored definition is the same one when a value in it is masked by now', () => {
  const key = 'Zq7k9Lm2Xv8Rt4Wb6Np3';
  const [launch] = scanOf(entry({ command: 'docs', env: { API_KEY_2: key } })).launches;
  const stored = (value) => launch.definition.replace(/\*{8}[^"]*/, value);
  expect([key, `${key}2`].map((value) => hasDefinition(launch, launch.kind, stored(value)))).toEqual([true, false]);
});
