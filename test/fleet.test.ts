import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { read, write } from './support/files.ts';
import { commit, git } from './support/git.ts';

const report = (host, more) => ({
  version: 1,
  host,
  pretrust: '0.3.0',
  agents: [{ name: 'claude', protected: true, reason: '' }],
  log: { reasons: { 'you refused it': 2 } },
  ...more,
});

test('the fleet shows who is unprotected and why, the versions and the refusals, and names what it cannot read', () => {
  const aliased = {
    pretrust: '0.2.0',
    agents: [{ name: 'claude', protected: false, reason: 'an alias | [x](y)\u001b' }],
  };
  const { run, root } = project({ 'all/a.json': report('a') });
  write(root, { 'all/b.json': Buffer.from(`\ufeff${JSON.stringify(report('b'))}`, 'utf16le') });
  expect(run(['fleet', 'all'])).toMatchObject({ status: 0, stdout: expect.stringContaining('2 protected, 0 not') });
  write(root, { 'all/more/c.json': report('c', aliased) });
  expect(run(['fleet', 'all'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^c +0\.2\.0 +claude: an alias/m),
  });
  expect(run(['fleet', 'all', '--format', 'markdown']).stdout).toContain('| `claude: an alias \\| [x](y)\\');

  write(root, { 'all/cut.json': '{"host":', 'all/other.json': { host: 'd' } });
  const { status, stdout } = run(['fleet', 'all', '--format', 'json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    3,
    {
      machines: [{ host: 'a', protected: true }, { host: 'b' }, { host: 'c', protected: false }],
      versions: [
        { pretrust: '0.3.0', machines: 2 },
        { pretrust: '0.2.0', machines: 1 },
      ],
      refusals: [{ reason: 'you refused it', times: 6, machines: 3 }],
      unreadable: [{ file: path.join('all', 'cut.json') }, { reason: expect.stringContaining('pretrust is missing') }],
    },
  ]);
});

test("only the latest of a user's reports from one host counts", () => {
  const from = (user, time, isProtected) =>
    report('a', { user, time, agents: [{ name: 'claude', protected: isProtected }] });
  const { run } = project({
    '1.json': from('me', '2026-01-01', false),
    '2.json': from('me', '2026-01-02', true),
    '3.json': from('you', '2026-01-01', false),
  });
  expect(run(['fleet', '.', '1.json']).stdout).toContain(
    '2 machines: 1 protected, 1 not. 1 older report was left out.',
  );
});

test.each([
  ['observe', 'unreviewed', 0],
  ['recommended', 'unreviewed', 0],
  ['locked', 'denied', 1],
])('under the baseline %s a server is %s', (name, decision, status) => {
  const { run } = project({ '.mcp.json': { mcpServers: { docs: { command: 'docs' } } } });
  expect(run(['policy', 'init', '../p.json', '--baseline', name]).stdout).toContain(`${name}: `);
  const scanned = run(['scan', '--policy', '../p.json', '--format', 'json']);
  expect([JSON.parse(scanned.stdout).launches[0].decision, scanned.status]).toEqual([decision, status]);
});

test('the rule that is suggested for a hook that runs the tests outlasts a pull', () => {
  const { run, top, root } = project({
    '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'node --test' }] }] } },
    'a.js': '1;',
  });
  commit(root);
  git(top, 'clone', root, 'clone');
  const cwd = path.join(top, 'clone');
  write(top, { 'p.json': run(['policy', 'suggest'], { cwd }).stdout });
  expect(JSON.parse(read(top, 'p.json')).allow).toMatchObject([
    { follow: { branch: 'origin/main' }, repositories: [cwd] },
  ]);
  commit(write(root, { 'a.js': '2;' }));
  git(cwd, 'pull');
  expect(run(['scan', '--policy', '../p.json', '--fail-on', 'launch'], { cwd }).status).toBe(0);
  expect(run(['policy', 'suggest']).stderr).toContain('no remote branch to follow');
});

test("an outer guard's policy binds a guard inside it", () => {
  const { run, root } = project({
    'inner/.mcp.json': { mcpServers: { docs: { command: 'docs' } } },
    '../p.json': { version: 1, deny: [{ command: ['docs'] }] },
  });
  const cwd = path.join(root, 'inner');
  run(['allow', 'docs', '--digest', JSON.parse(run(['scan', '--format', 'json'], { cwd }).stdout).launches[0].digest], {
    cwd,
  });
  const inner = `process.chdir('inner'); process.exit(child_process.spawnSync(process.execPath, [${JSON.stringify(CLI)}, 'guard', '--', 'node', '-e', '0']).status)`;
  const statusUnder = (...flags) => run(['guard', ...flags, '--', 'node', '-e', inner]).status;
  expect([statusUnder(), statusUnder('--policy', '../p.json')]).toEqual([0, 1]);
});

test('the fleet names the users whom the policy has not reached', () => {
  const { run } = project({
    'all/a.json': report('host', { user: 'a', hasPolicy: true }),
    'all/b.json': report('host', { user: 'b', hasPolicy: false }),
  });
  expect(run(['fleet', 'all']).stdout).toMatch(/No policy is enforced on 1\.[^]*No policy\nhost \(b\)\n\n/);
});
