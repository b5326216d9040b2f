import { expect, test } from 'vitest';
import { recordOf } from '../../core/src/index.ts';
import { questionsFor } from '../../core/src/present/index.ts';
import { PIPE_TO_SHELL, scanOf } from '../../core/test/support.ts';
import { approvalsInDialog } from '../src/reports/approvals.ts';
import { announcement } from '../src/review/wording.ts';
import { actionsOf } from '../src/views/state.ts';
import { DOCS, declaring, script } from './support.ts';

function questionOn(files, options) {
  const report = scanOf(files, options);
  return questionsFor(report, report.launches)[0];
}

test.each([
  ['its script has changed', { 'docs.js': '// edited' }, true],
  ['its definition has changed', declaring({ docs: script('other') }), false],
  ['its script has an error', { 'docs.js': `require('child_process').execSync('${PIPE_TO_SHELL}')` }, false],
])('"Allow While I Edit It" in the modal and the view, when %s', (_, changes, isOffered) => {
  const [launch] = questionOn(DOCS).launches;
  const decisions = new Map([[launch.decisionKey, recordOf(launch, 'allowed', new Date(0))]]);
  const question = questionOn({ ...DOCS, ...changes }, { decisions });
  expect(approvalsInDialog(question)).toEqual(['Allow', ...(isOffered ? ['Allow While I Edit It'] : [])]);
  expect(actionsOf(question).includes('allowWhileEditing')).toBe(isOffered);
});

test('a revoked decision is not called new', () => {
  const text = (isRevoked) => announcement([questionOn(DOCS)], { servers: [] }, isRevoked).text;
  expect([text(true), text(false)]).toEqual([
    'Your decision on MCP server "docs" was revoked.',
    'MCP server "docs" is new.',
  ]);
});
