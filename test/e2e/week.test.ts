// What a team's repository costs in answers, with real git.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../packages/system/src/index.ts';
import { project } from '../support/cli.ts';
import { Link, PIPE_TO_SHELL, read, write } from '../support/files.ts';
import { git } from '../support/git.ts';

const pinned = (version) =>
  Object.fromEntries(
    ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => [
      name,
      { command: 'npx', args: ['-y', `${name}-mcp@${name === 'a' ? version : '1.0.0'}`] },
    ]),
  );

function team({ version = '1.0.0', script = '' } = {}) {
  const servers = {
    ...pinned(version),
    docs: { command: 'node', args: ['tools/docs.js'] },
    db: { command: 'npm', args: ['run', 'db'] },
  };
  const hooks = [1, 2, 3, 4, 5, 6].map((number) => ({ type: 'command', command: `sh hooks/${number}.sh` }));
  return {
    '.mcp.json': { mcpServers: servers },
    '.cursor/mcp.json': { mcpServers: servers },
    '.vscode/mcp.json': { servers },
    '.claude/settings.json': { hooks: { Stop: [{ hooks }] } },
    ...Object.fromEntries(hooks.map((_, index) => [`hooks/${index + 1}.sh`, index === 0 ? `# ${script}` : ''])),
    'tools/docs.js': `// ${script}`,
    'package.json': { scripts: { db: 'db-mcp' }, devDependencies: { 'db-mcp': '1.0.0' } },
    '.gitignore': 'node_modules\n.trees\n',
  };
}

function committed(files) {
  const here = project(files);
  git(here.root, 'init', '-b', 'main');
  git(here.root, 'add', '.');
  git(here.root, 'commit', '-m', 'First');
  return here;
}

test('the first review takes 2 answers, and the rest of a week 4', () => {
  const { top, root, run, report } = committed(team());
  const answers = (cwd, input = 'y\n'.repeat(30)) =>
    run(['review', '--all'], { cwd, input }).stdout.match(/\[y\/N/gi)?.length ?? 0;
  expect(answers(root, 'a\ny\n')).toBe(2);
  const week = [];

  write(root, { 'node_modules/db-mcp/cli.js': '', 'node_modules/.bin/db-mcp': new Link('../db-mcp/cli.js') });
  week.push(answers(root));
  git(root, 'switch', '-c', 'work');
  write(root, team({ version: '2.0.0', script: 'changed' }));
  git(root, 'commit', '-am', 'Three changes');
  week.push(answers(root));
  for (const branch of ['main', 'work', 'main', 'work', 'main']) {
    git(root, 'switch', branch);
    week.push(answers(root));
  }
  git(root, 'worktree', 'add', '../beside', 'work');
  git(root, 'worktree', 'add', '--detach', '.trees/inside');
  week.push(answers(path.join(top, 'beside')), answers(path.join(root, '.trees/inside')), answers(root));
  expect(report().launches.filter(({ file }) => file.startsWith('.trees'))).toEqual([]);

  git(root, 'worktree', 'remove', '.trees/inside');
  fs.renameSync(root, path.join(top, 'renamed'));
  git(top, 'clone', 'renamed', 'second');
  week.push(answers(path.join(top, 'renamed')), answers(path.join(top, 'second')));
  expect(week).toEqual([0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
});

test('the report leads with the verdict, says each thing once, and is short when all is allowed', () => {
  const { root, run } = project(team());
  const lines = (...args) => run(args).stdout.trimEnd().split('\n');
  expect(lines('scan').slice(0, 2)).toEqual([
    expect.stringMatching(/: 14 launches, /),
    '14 unreviewed. Next: pretrust review --all',
  ]);
  expect(lines('scan').length).toBeLessThanOrEqual(45);
  expect(lines('scan', '--verbose').length).toBeGreaterThan(90);
  run(['review', '--all'], { input: 'a\ny\n' });
  expect(lines('scan').length).toBeLessThanOrEqual(5);
  expect(lines('status')[1]).toBe('14 allowed.');

  write(root, { 'tools/docs.js': `require('child_process').execSync('${PIPE_TO_SHELL}')` });
  expect(run(['scan']).stdout.match(/error\[|warning\[/g)).toEqual(['error[', 'warning[']);
  expect(lines('scan', '.', 'tools').at(-1)).toBe('2 folders: 1 with an error and 0 more with a warning.');
});

const ONE = (argument) => ({ '.mcp.json': { mcpServers: { s: { command: 'docs', args: [argument] } } } });

test.each(['deny', 'revoke'])('%s clears every version that was allowed', (verb) => {
  const { root, run, allow, launch } = project(ONE('a'));
  const decisionOn = (argument) => write(root, ONE(argument)) && launch('s').decision;
  allow('s');
  write(root, ONE('b'));
  allow('s');
  expect(decisionOn('a')).toBe('allowed');
  run([verb, 's']);
  allow('s');
  expect(decisionOn('b')).toBe('changed');
});

test('only a work tree that the repository knows shares its approvals, until one is revoked', () => {
  const { top, root, run, allow, report } = committed(ONE('a'));
  git(root, 'worktree', 'add', '--detach', '../real');
  allow('s');
  write(top, {
    'copied/.git': read(top, 'real/.git'),
    'linked/.git': new Link('../repo/.git'),
    'claims/.git/worktrees/x/gitdir': `${root}/.git\n`,
  });
  const names = ['real', 'copied', 'linked', 'claims'];
  for (const name of names) write(path.join(top, name), ONE('a'));
  const decisionIn = (name) => report(`../${name}`).launches[0].decision;
  expect(names.map(decisionIn)).toEqual(['allowed', 'unreviewed', 'unreviewed', 'unreviewed']);
  run(['revoke', 's'], { cwd: path.join(top, 'real') });
  expect(decisionIn('real')).toBe('unreviewed');
});

test('what a work tree shares is exact digests, which outlive it and end with any refusal or revocation', () => {
  const files = (script) => ({
    '.mcp.json': { mcpServers: { s: { command: 'node', args: ['s.js'] } } },
    's.js': script,
  });
  const { top, root, run, report } = committed(files('1'));
  const other = path.join(top, 'other');
  const decisions = () => ['.', '../other'].map((folder) => report(folder).launches[0].decision);
  const addWorktree = () => git(root, 'worktree', 'add', '--detach', other);
  addWorktree();
  run(['review'], { cwd: other, input: 'y\n' });
  git(root, 'worktree', 'remove', other);
  expect(report().launches[0].decision).toBe('allowed');
  run(['revoke', 's']);
  addWorktree();
  expect(decisions()[0]).toBe('unreviewed');

  run(['revoke', 's']);
  run(['review'], { input: 'e\n' });
  write(other, files('2'));
  expect(decisions()).toEqual(['allowed', 'changed']);
  run(['deny', 's'], { cwd: other });
  run(['review', '--all'], { cwd: other, input: 'y\n' });
  write(other, files('1'));
  expect(decisions()).toEqual(['changed', 'changed']);
});

test('the list of all ordinary launches shows what each receives, and a key that is not on offer decides nothing', () => {
  const mcpServers = { a: { command: 'a' }, b: { command: 'b', env: { KEY: '${DB_KEY}' } } };
  const { stdout } = project({ '.mcp.json': { mcpServers } }).run(['review'], { input: 'd\ne\na\nn\nq\n' });
  expect(stdout).toMatch(/MCP server "b" +b\n +Receives KEY=\$\{DB_KEY\}[^]*0 allowed, 0 refused/);
});

test('a work tree inside the folder is reported where it differs', () => {
  const { root, report } = committed(ONE('a'));
  git(root, 'worktree', 'add', '--detach', 'inside');
  write(path.join(root, 'inside'), ONE('b'));
  expect(report().launches.map(({ file }) => file)).toEqual(['.mcp.json', 'inside/.mcp.json']);
});

test('review fails when its input ends with questions left, and not when the user quits', () => {
  const { run } = project(ONE('a'));
  expect(['', 'i\nq\n'].map((input) => run(['review'], { input }).status)).toEqual([1, 0]);
});

test('a refusal says where it is enforced', () => {
  const { home, run } = project(ONE('a'));
  write(home, { '.claude/settings.json': {} });
  run(['deny', 's']);
  expect(run(['scan']).stdout).toMatch(/denied \(not enforced in Claude Code/);
  run(['enforce', '--client', 'claude', '--yes']);
  expect(run(['scan']).stdout).toMatch(/denied \(blocked in Claude Code/);
});

test('only an old decision on a deleted project is pruned', () => {
  const { top, env, run } = project();
  const folders = ['kept', 'deleted', 'disk/unmounted'].map((name) => write(path.join(top, name), ONE('a')));
  for (const cwd of folders) run(['deny', 's'], { cwd });
  for (const folder of folders.slice(1)) fs.rmSync(folder, { recursive: true });
  const store = new Store(env.PRETRUST_HOME);
  const leftAfter = (days) => {
    store.prune(Date.now() + days * 24 * 60 * 60 * 1000);
    return store.decisions
      .all()
      .map((record) => path.basename(record.project))
      .toSorted();
  };
  expect([leftAfter(1), leftAfter(100)]).toEqual([
    ['deleted', 'kept', 'unmounted'],
    ['kept', 'unmounted'],
  ]);
});
