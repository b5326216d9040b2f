// What is one decision to a person costs one answer.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { TOKEN, write } from './support/files.ts';
import { git } from './support/git.ts';
import { onTerminal } from './support/mcp.ts';
import { hooksRunning, TESTED, team } from './support/team.ts';

const docs = { command: 'node', args: ['docs.js'] };
const FOUR_CLIENTS = {
  '.mcp.json': { mcpServers: { docs } },
  '.vscode/mcp.json': { servers: { docs: { type: 'stdio', ...docs } } },
  '.gemini/settings.json': { mcpServers: { docs } },
  '.codex/config.toml': '[mcp_servers.docs]\ncommand = "node"\nargs = ["docs.js"]\n',
  'docs.js': '',
};
const questionsIn = ({ stdout }) => stdout.match(/Allow\? \[/g)?.length ?? 0;
const decisionsIn = ({ launches }) => launches.map(({ decision }) => decision);

test.each([
  ['y', 'allowed'],
  ['n', 'denied'],
])('"%s" to a server of four clients is asked for once, and not in a second work tree', (key, decision) => {
  const { top, root, run, report } = team(FOUR_CLIENTS);
  const input = `${key}\n`.repeat(9);
  expect(questionsIn(run(['review'], { input }))).toBe(1);
  git(root, 'worktree', 'add', '--detach', '../second');
  expect(questionsIn(run(['review'], { cwd: path.join(top, 'second'), input }))).toBe(0);
  for (const folder of ['.', '../second']) expect(decisionsIn(report(folder))).toEqual(Array(4).fill(decision));
});

test("`guard --ask` asks once in a work tree inside the repository, although the agent reads both trees' files", () => {
  const { root, env } = team(FOUR_CLIENTS);
  git(root, 'worktree', 'add', '--detach', '.claude/worktrees/a');
  const here = { root: path.join(root, '.claude/worktrees/a'), env };
  const asked = onTerminal(['guard', '--ask', '--', 'claude'], ['y', ''], here);
  expect([questionsIn(asked), asked.status]).toEqual([1, 0]);
});

test('a work tree inside the repository answers for its own code, also under a config that only the main one has', () => {
  const { root, run, allow } = team({ ...TESTED, 'docs.js': '' });
  write(root, { '.mcp.json': FOUR_CLIENTS['.mcp.json'] });
  for (const name of ['docs', 'Stop']) allow(name);
  git(root, 'worktree', 'add', '--detach', '.claude/worktrees/a');
  const cwd = path.join(root, '.claude/worktrees/a');
  const guard = () => run(['guard', '--', 'claude'], { cwd });
  run(['review', '--all'], { cwd, input: 'y\n' });
  write(root, { 'src/app.js': 'editedInTheMainOne();\n' });
  expect(guard()).toMatchObject({ status: 0 });
  write(cwd, { 'docs.js': 'other();\n' });
  expect(guard().stderr).toContain('from here it would use docs.js');
});

test.each([
  ['y', 'allowed'],
  ['', 'denied'],
])('`guard --ask` asks about a setting that loads code, and stores %j', (key, decision) => {
  const here = team({ '.claude/settings.json': { env: { NODE_OPTIONS: '--require ./a.js' } }, 'a.js': '' });
  const { stdout } = onTerminal(['guard', '--ask', '--', 'claude'], [key], here);
  expect(stdout).toMatch(/Allow the setting "env.NODE_OPTIONS"[^]*--require \.\/a\.js[^]*Binds +a\.js/);
  expect(here.report().settings).toMatchObject([{ decision }]);
});

test('an answer that is not on offer is asked again, and not taken for a refusal', () => {
  const { run, report } = project(FOUR_CLIENTS);
  expect(questionsIn(run(['review'], { input: 'yy\nls -l\ny\n' }))).toBe(3);
  expect(decisionsIn(report())).toEqual(Array(4).fill('allowed'));
});

test('`revoke` says when there was no decision', () => {
  const { run, allow } = project(FOUR_CLIENTS);
  expect(run(['revoke', 'docs']).stdout).toMatch(/^There was no decision on /);
  allow('docs');
  expect(run(['revoke', 'docs']).stdout).toMatch(/^Forgot the decision on /);
});

test('`allow` covers the same server in other files, unless it receives something else there', () => {
  const other = { '.cursor/mcp.json': { mcpServers: { docs: { ...docs, env: { MODE: 'other' } } } } };
  const { run, report } = team({ ...FOUR_CLIENTS, ...other });
  run(['allow', 'docs', '--digest', report().launches.find(({ file }) => file === '.mcp.json').digest]);
  const open = report().launches.filter(({ decision }) => decision !== 'allowed');
  expect(open.map(({ file }) => file)).toEqual(['.cursor/mcp.json']);
});

test('`allow` does not cover a command that only looks the same', () => {
  const fetching = (spec) => ({ mcpServers: { docs: { command: 'npx', args: ['-y', spec] } } });
  const { allow, report } = project({
    '.cursor/mcp.json': fetching('./acme/docs'),
    '.mcp.json': fetching('acme/docs'),
  });
  allow('docs');
  expect(decisionsIn(report())).toEqual(['allowed', 'unreviewed']);
});

test.each(['deny', 'revoke'])(
  '`%s` also ends the approval of a work tree that is removed and comes back',
  (command) => {
    const { top, root, run, report } = team(FOUR_CLIENTS);
    git(root, 'worktree', 'add', '--detach', '../second');
    run(['review'], { cwd: path.join(top, 'second'), input: 'y\n' });
    expect(decisionsIn(report())).toContain('allowed');
    git(root, 'worktree', 'remove', '../second');
    run([command, 'docs']);
    git(root, 'worktree', 'add', '--detach', '../second');
    expect(decisionsIn(report('../second'))).not.toContain('allowed');
  },
);

test('`revoke` finds a launch that is on another branch', () => {
  const { root, run, allow, report } = project(FOUR_CLIENTS);
  allow('docs');
  write(root, { '.mcp.json': {}, '.vscode/mcp.json': {}, '.gemini/settings.json': {}, '.codex/config.toml': '' });
  expect(run(['revoke', 'docs']).status).toBe(0);
  write(root, FOUR_CLIENTS);
  expect(decisionsIn(report())).toEqual(Array(4).fill('unreviewed'));
});

test('one question about two projects shows the change to each of their files of one name', () => {
  const scripts = (a, b) => ({ 'a/docs.js': a, 'b/docs.js': b });
  const { root, run } = project({
    'a/.mcp.json': { mcpServers: { docs } },
    'b/.mcp.json': { mcpServers: { docs } },
    ...scripts('', ''),
  });
  run(['review', '--all'], { input: 'y\ny\n' });
  write(root, scripts('one();', 'two();'));
  const { stdout } = run(['review', '--all'], { input: 'q\n' });
  expect(stdout).toMatch(/Allow 2 launches again[^]*a.docs\.js\n[^]*\+one[^]*b.docs\.js\n[^]*\+two/);
});

function changedByOnePull() {
  const here = team({ ...TESTED, ...hooksRunning('npm test', 'npm test -- a', 'npm test -- b') });
  here.run(['review', '--all'], { input: 'a\ny\n' });
  here.pull({ 'src/app.js': '// Pulled.\n' });
  return here;
}

test('launches that one pull has changed are one question', () => {
  const { run, report } = changedByOnePull();
  const asked = run(['review', '--all'], { input: 'y\n'.repeat(9) });
  expect(asked.stdout).toMatch(/Allow 3 launches again[^]*Changed +src\/app\.js\nFrom +origin\/main/);
  expect([questionsIn(asked), decisionsIn(report())]).toEqual([1, Array(3).fill('allowed')]);
});

test.each([
  ['Enter', '\n', 'changed', 'allowed'],
  ['"n"', 'n\n', 'denied', 'denied'],
])('%s to a changed launch', (_, input, now, before) => {
  const { root, run, report } = changedByOnePull();
  run(['review', '--all'], { input });
  expect(decisionsIn(report())).toEqual(Array(3).fill(now));
  write(root, { 'src/app.js': TESTED['src/app.js'] });
  expect(decisionsIn(report())).toEqual(Array(3).fill(before));
});

test('`allow` does not cover an address that differs under the stars', () => {
  const at = (key) => ({ mcpServers: { docs: { type: 'http', url: `https://example.invalid/${key}/mcp` } } });
  const { allow, report } = project({ '.cursor/mcp.json': at(TOKEN.slice(4)), '.mcp.json': at(TOKEN.slice(5)) });
  allow('docs');
  expect(decisionsIn(report())).toEqual(['allowed', 'unreviewed']);
});

test('a refusal leaves the approval of another clone whose disk is away', () => {
  const { top, run, report } = project(FOUR_CLIENTS);
  const other = write(path.join(top, 'disk/app'), FOUR_CLIENTS);
  for (const where of [{}, { cwd: other }]) run(['review'], { ...where, input: 'y\n' });
  fs.renameSync(path.join(top, 'disk'), path.join(top, 'away'));
  run(['deny', 'docs']);
  fs.renameSync(path.join(top, 'away'), path.join(top, 'disk'));
  expect(decisionsIn(report(other))).toContain('allowed');
});

test('`revoke` ends the approvals of one name on this branch and on another', () => {
  const stop = (command) => ({
    '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } },
  });
  const { root, run, allow, report } = project(stop('one'));
  allow('Stop');
  write(root, stop('two'));
  allow('Stop');
  run(['revoke', 'Stop']);
  write(root, stop('one'));
  expect(decisionsIn(report())).toEqual(['unreviewed']);
});
