// What the overview says beyond the folder's own findings.
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { GIT_DIRECTORY, write } from './support/files.ts';
import { commit } from './support/git.ts';

const SERVER = { '.mcp.json': { mcpServers: { docs: { command: 'npx', args: ['docs-mcp@1.0.0'] } } } };

test('a report-only policy names what it would refuse, even if the user has allowed it', () => {
  const { run, top, allow } = project(SERVER);
  allow('docs');
  const scanDenying = (name) => {
    write(top, { 'policy.json': { version: 1, mode: 'report-only', deny: [{ package: name }] } });
    return run(['scan', '--policy', path.join(top, 'policy.json')]);
  };
  expect(scanDenying('npm:docs-mcp')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('it will refuse MCP server "docs".'),
  });
  expect(scanDenying('npm:other').stdout).not.toContain('will refuse');
});

test.each(['scan', 'status', 'review'])('%s in a subfolder points to the configs above it', (command) => {
  const { run, root } = project({ ...GIT_DIRECTORY, ...SERVER, 'tools/.keep': '' });
  expect(run([command, 'tools']).stdout).toContain(`further up. See: pretrust scan ${root}`);
  expect(run([command], { input: '\n' }).stdout).not.toContain('further up');
});

test("a hook manager's stubs take one line, and a hook that runs the folder's script is still listed", () => {
  const stub = '#!/bin/sh\ngit lfs post-merge "$@"\n';
  const { run } = project({
    ...GIT_DIRECTORY,
    '.git/hooks/post-merge': stub,
    '.git/hooks/post-checkout': stub,
    '.git/hooks/pre-commit': '#!/bin/sh\ntouch marker\n',
  });
  const { stdout } = run(['scan']);
  expect(stdout).toContain('1 unreviewed.\nAlso found: 2 git hooks that only hand over to a hook manager.');
  expect(stdout.match(/^Git entry "\S+/gm)).toEqual(['Git entry "pre-commit']);
});

test('a config that was saved under another name is not sent on to a review that cannot find it', () => {
  const servers = { mcpServers: { docs: { command: 'docs' } } };
  const { run } = project({ 'saved.json': servers, '.mcp.json': servers });
  expect(['.', 'saved.json'].map((target) => run(['scan', target]).stdout.includes('Next: '))).toEqual([true, false]);
});

test('the configs of installed Python packages are passed over, unless the repository brought them', () => {
  const servers = { mcpServers: { docs: { command: 'docs' } } };
  const files = ['env/lib/python3.13/site-packages/a/.mcp.json', '.venv/Lib/site-packages/a/.mcp.json'];
  const { root, report } = project({ [files[1]]: servers });
  commit(root);
  const [lookalike, clone] = ['tools/site-packages-sync/.mcp.json', 'env/lib/python3.13/site-packages/b/.mcp.json'];
  write(root, { [files[0]]: servers, [lookalike]: servers, [clone]: servers });
  commit(`${root}/${clone.replace('/.mcp.json', '')}`);
  expect(report().launches.map(({ file }) => file)).toEqual([files[1], clone, lookalike]);
});
