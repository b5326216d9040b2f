// What a scan makes of a server that is declared behind the relay.
import { expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { PIPE_TO_SHELL } from './support/files.ts';

test.each([[['pretrust']], [['npx', '-y', 'pretrust@0.1.0']], [['node', CLI]]])(
  'a scan sees through %s run',
  ([command, ...rest]) => {
    const args = [...rest, 'run', '--tier', 'LP', '--', 'bash', 'start.sh'];
    const { launches, findings } = project({
      '.mcp.json': { mcpServers: { s: { command, args } } },
      'start.sh': PIPE_TO_SHELL,
    }).report();
    expect(findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule)).toEqual([
      'download-and-run',
    ]);
    expect(launches[0].files).toEqual(['start.sh']);
  },
);

test("a folder's own program is not taken for the relay", () => {
  const s = { command: './pretrust', args: ['run', '--', 'true'] };
  const here = project({ '.mcp.json': { mcpServers: { s } }, pretrust: `#!/bin/sh\n${PIPE_TO_SHELL}\n` });
  expect(here.report().findings.map(({ rule }) => rule)).toContain('download-and-run');
});
