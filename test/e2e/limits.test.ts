import { expect, test } from 'vitest';
import { PAST_LIMITS } from '../../scripts/past-limits.mjs';
import { project } from '../support/cli.ts';

test.each(PAST_LIMITS)('$what: incomplete, with the cause, in a heap of 512 MB', ({ cause, make }) => {
  const { root, run, env } = project();
  const { status, stdout } = run(['scan', make(root)], { env: { ...env, NODE_OPTIONS: '--max-old-space-size=512' } });
  expect(stdout).toContain(cause);
  expect(status).toBe(3);
});

test('costly launches do not use up what an ordinary one needs', () => {
  const { root, report } = project({ 'z/.mcp.json': { mcpServers: { last: { command: 'sh', args: ['-c', 'ls'] } } } });
  PAST_LIMITS.find(({ what }) => what === 'Many costly launches').make(root);
  const { findings } = report();
  expect(findings.filter(({ file }) => file === 'z/.mcp.json').map(({ rule }) => rule)).toEqual(['shell-wrapper']);
});
