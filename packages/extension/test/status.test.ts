import { expect, test } from 'vitest';
import { recordOf } from '../../core/src/index.ts';
import { PIPE_TO_SHELL, scanOf } from '../../core/test/support.ts';
import { decisionInWords, questionsIn } from '../src/reports/questions.ts';
import { labelsIn } from '../src/views/state.ts';
import { statusOf } from '../src/views/status.ts';
import { DOCS, declaring } from './support.ts';

const DANGEROUS = declaring({ bad: { command: 'sh', args: ['-c', PIPE_TO_SHELL] } });
const HOOK = { '.claude/settings.json': { hooks: { Stop: [{ command: 'true' }] } } };

const decided = (files, answer) =>
  new Map(scanOf(files).launches.map((launch) => [launch.decisionKey, recordOf(launch, answer, new Date(0))]));

test.each([
  ['1 dangerous program, 1 blocked', true, DANGEROUS],
  ['1 blocked', false, DANGEROUS, 'denied'],
  ['1 blocked, 1 hook or task', false, { ...DOCS, ...HOOK }],
  ['1 unreadable file', true, { '.mcp.json': '{ "mcpServers": ' }],
  [undefined, undefined, {}],
])('the status bar says %s', (text, alarming, files, answer) => {
  const report = scanOf(files, { decisions: answer && decided(files, answer) });
  const servers = report.launches
    .filter(({ kind }) => kind === 'mcp-server')
    .map((each) => ({ ...each, inDenyList: true }));
  const status = statusOf({ servers }, questionsIn([report]), [report]);
  expect([status?.text, status?.alarming]).toEqual([text, alarming]);
});

test('a changed server is not called allowed', () => {
  const decisions = decided(DOCS, 'allowed');
  const words = (script) => decisionInWords(scanOf({ ...DOCS, 'docs.js': script }, { decisions }).launches[0]);
  expect([words(''), words('// Edited.')]).toEqual(['Allowed', 'Changed']);
});

test("a row has the workspace's name for its folder, or the path where two have one name", () => {
  const label = (names) =>
    labelsIn(Object.keys(names), (root) => names[root])({ root: '/a', launches: [{ name: 'docs' }] });
  expect(label({ '/a': 'Front' })).toBe('docs');
  expect([label({ '/a': 'Front', '/b': 'Back' }), label({ '/a': 'App', '/b': 'App' })]).toEqual([
    'docs (Front)',
    'docs (/a)',
  ]);
});
