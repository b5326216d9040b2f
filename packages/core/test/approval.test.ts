import { expect, test } from 'vitest';
import { decisionOn } from '../src/index.ts';
import { snapshotOf } from './support.ts';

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
