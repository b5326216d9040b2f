// What a standing answer carries, with real git.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { contents, Link, PIPE_TO_SHELL, read, TOKEN, write } from '../support/files.ts';
import { commit, git, withGitKilledFor } from '../support/git.ts';
import { hooksRunning, TESTED, team } from '../support/team.ts';

const app = (value) => ({ 'src/app.js': `exports.app = ${value};\n` });
const mine = (value) => ({ 'src/mine.js': `exports.mine = ${value};\n` });

function following(...setUp) {
  const here = team(...setUp);
  expect(here.answer('--follow', 'origin/main').status).toBe(0);
  return here;
}

describe('a followed `npm test` hook', () => {
  test('lasts through ten pulls, own edits and commits, a rebase and a new work tree, and logs each', () => {
    const { top, root, run, push, pull, outcome } = following();
    const starts = (cwd = root) => run(['guard', '--', 'claude'], { cwd }).status === 0;
    for (let count = 1; count <= 10; count++) {
      pull({ ...app(count), [`src/new${count}.js`]: '' });
      expect(starts(), `pull ${count}`).toBe(true);
    }
    git(root, 'switch', '-c', 'work');
    write(root, mine(1));
    expect(starts(), 'an edit').toBe(true);
    commit(write(root, mine(2)));
    expect(starts(), 'a commit').toBe(true);
    push(app(11));
    git(root, 'rebase', 'origin/main');
    expect(outcome(), 'a rebase').toBe('starts');
    push(app(12));
    git(root, 'worktree', 'add', '-b', 'other', '../other', 'origin/main');
    expect(outcome(path.join(top, 'other')), 'a new work tree').toBe('starts');

    const { entries } = JSON.parse(run(['log', '--format', 'json']).stdout);
    expect(entries).toHaveLength(14);
    expect(entries.map(({ from }) => from.join())).toEqual([
      ...Array(10).fill('origin/main'),
      'your own edit',
      'your own edit',
      'origin/main',
      expect.stringContaining('origin/main'),
    ]);
    expect(run(['log']).stdout).toMatch(/carried +Stop .* src\/app\.js and src\/new1\.js, from origin\/main/);
  });

  test('lasts through a pull in a clone without trees, when the branch has moved on since', () => {
    const { top, root, remote, pull, push, answer, outcome } = team();
    git(remote, 'config', 'uploadpack.allowFilter', 'true');
    fs.rmSync(root, { recursive: true });
    git(top, 'clone', '--filter=tree:0', `file://${remote}`, root);
    answer('--follow', 'origin/main');
    pull(app(1));
    push({ 'README.md': 'Later' });
    expect(outcome()).toBe('starts');
  });

  test('lasts through a merge of the branch with own work in the same file, and through a deletion', () => {
    const lines = (first, last) => ({ 'src/app.js': `a(${first});\n\n\n\n\nb(${last});\n` });
    const { root, pull, outcome } = following({ ...TESTED, ...lines(0, 0) });
    commit(write(root, lines(1, 0)));
    pull(lines(0, 1));
    expect(read(root, 'src/app.js')).toBe(lines(1, 1)['src/app.js']);
    expect(outcome()).toBe('starts');
    fs.rmSync(path.join(root, 'src/mine.js'));
    expect(outcome()).toBe('starts');
  });

  test('is not a plain approval, which one pull ends, with a question that says so', () => {
    const { answer, pull, outcome } = team();
    answer();
    pull(app(1));
    expect(outcome()).toMatch(/From +origin\/main[^]*f to allow and follow origin\/main/);
  });

  test.each([
    ['checked out', ['switch', 'pr-7']],
    ['merged', ['merge', '--no-ff', '--no-edit', 'origin/pr-7']],
    ['squashed', ['merge', '--squash', 'origin/pr-7'], ['commit', '-m', 'My own words']],
    ['cherry-picked', ['cherry-pick', 'origin/pr-7']],
    ['rebased', ['switch', 'pr-7'], ['rebase', '--force-rebase', 'main']],
    ['amended', ['switch', 'pr-7'], ['commit', '--amend', '--reset-author', '-m', 'Mine']],
    [
      'picked from a pull request and reworded',
      ['cherry-pick', '-x', 'origin/pr-7'],
      ['branch', '-rD', 'origin/pr-7'],
      ['remote', 'set-branches', 'origin', 'main'],
      ['fetch'],
      ['commit', '--amend', '-m', 'Mine'],
    ],
    ['checked out and renamed', ['switch', 'pr-7'], ['mv', 'src/app.js', 'src/other.js']],
    ['squashed and renamed', ['merge', '--squash', 'origin/pr-7'], ['mv', 'src/app.js', 'src/other.js']],
    [
      'merged after a rename',
      ['mv', 'src/app.js', 'src/other.js'],
      ['commit', '-m', 'Moved'],
      ['merge', '--no-edit', 'origin/pr-7'],
    ],
    ['taken file by file', ['checkout', 'origin/pr-7', '--', 'src']],
    ['reset into the work tree', ['switch', 'pr-7'], ['reset', 'main']],
  ])("asks once another's branch is %s", (_, ...steps) => {
    const { root, push, outcome } = following();
    push(app('theirs()'), 'pr-7');
    expect(outcome()).toBe('starts');
    for (const step of steps) git(root, ...step);
    expect(outcome()).toMatch(/From +(branch (origin\/)?pr-7|commit \w+)/);
  });

  test("asks about another's commit that has the author and the date of the user's own", () => {
    const { top, root, push, outcome } = following();
    const own = commit(write(root, mine(1)));
    push(app('theirs()'), 'pr-7');
    const colleague = path.join(top, 'colleague');
    git(colleague, 'switch', 'pr-7');
    git(colleague, 'commit', '--amend', '--no-edit', `--date=${git(root, 'log', '-1', '--format=%ad', own).trim()}`);
    git(root, 'fetch', colleague, 'pr-7');
    git(root, 'cherry-pick', 'FETCH_HEAD');
    git(root, 'branch', '-rD', 'origin/pr-7');
    git(root, 'remote', 'set-branches', 'origin', 'main');
    git(root, 'fetch');
    expect(outcome()).toMatch(/From +commit \w+/);
  });

  test('lasts through the rebase of an own commit that renames a file which the branch has changed', () => {
    const lines = 'a();\nb();\nc();\nd();\n';
    const { root, push, outcome } = following({ ...TESTED, 'src/app.js': lines });
    git(root, 'mv', 'src/app.js', 'src/moved.js');
    commit(write(root, mine(1)));
    push({ 'src/app.js': `${lines}e();\n` });
    git(root, 'pull', '--rebase');
    expect(outcome()).toBe('starts');
  });

  test.each([
    ['only a line ending', { 's.sh': 'echo a \\\r\n  touch marker\n' }],
    ['only which file an import leads to', { 'lib/package.json': { main: 'b.js' } }],
  ])("asks about another's branch that changes %s", (_, changes) => {
    const { root, push, outcome } = following({
      ...hooksRunning('sh s.sh; node s.js'),
      's.sh': 'echo a \\\n  touch marker\n',
      's.js': "require('./lib');",
      'lib/package.json': { main: 'a.js' },
      'lib/a.js': '',
      'lib/b.js': 'other();',
    });
    push(changes, 'pr-7');
    git(root, 'switch', 'pr-7');
    expect(outcome()).toContain('pr-7');
  });

  test('asks about a squashed pull request after a formatter and a fetch have gone over it', () => {
    const { root, remote, push, outcome } = following();
    git(remote, 'update-ref', 'refs/pull/7/head', push(app("theirs('a')"), 'pr-7'));
    git(remote, 'branch', '-D', 'pr-7');
    git(root, 'fetch', '--prune');
    git(root, 'pull', '--squash', '--no-rebase', 'origin', 'pull/7/head');
    git(root, 'fetch');
    write(root, app('theirs( "a" )'));
    expect(outcome()).toMatch(/From +commit \w+/);
  });

  const LINES = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `const ${name} = 1;`);
  const lines = (change = (all) => all) => ({ 'src/app.js': `${change([...LINES]).join('\n')}\n` });
  const MINE = "console.log('a line that is the user\\'s own');";

  test.each([
    ['wraps', (all) => [...all, "theirs('a', 'b');"], (all) => [...all, 'theirs(', '  "a",', '  "b",', ');']],
    [
      'edits amid a move in',
      (all) => [...all.slice(1), all[0]],
      (all) => [...all.slice(1, 3), MINE, ...all.slice(3), all[0]],
    ],
    ['edits below a deletion in', (all) => all.slice(1), (all) => [...all.slice(1), MINE]],
    [
      'drops two of three lines of',
      (all) => [...all, "require('child_process').execSync('touch marker');", ...Array(2).fill('console.log(1);')],
      (all) => [...all, "require('child_process').execSync('touch marker');", MINE],
    ],
  ])("asks about another's squashed change when the user %s it", (_, theirs, afterwards) => {
    const { root, push, outcome } = following({ ...TESTED, ...lines() });
    push(lines(theirs), 'pr-7');
    git(root, 'merge', '--squash', 'origin/pr-7');
    commit(write(root, lines(afterwards)));
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test.each([
    ['deletes a line', (all) => all.with(1, '')],
    ['shortens a line', (all) => all.with(1, 'const b;')],
    ['changes only quotes', (all) => all.with(1, 'const b = `1`;')],
  ])('asks about a squash that %s, when the branch has changed the next one', (_, theirs) => {
    const spaced = (change) => lines((all) => change(all).flatMap((line) => [line, '']));
    const { root, push, pull, outcome } = following({ ...TESTED, ...spaced((all) => all) });
    push(spaced(theirs), 'pr-7');
    pull(spaced((all) => all.with(2, 'const c = 2;')));
    git(root, 'merge', '--squash', 'origin/pr-7');
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test("asks about a file of another's branch that the user has renamed and rewritten", () => {
    const { root, push, outcome } = following();
    push({ 'src/theirs.js': 'theirs(1);\n' }, 'pr-7');
    git(root, 'switch', 'pr-7');
    fs.rmSync(path.join(root, 'src/theirs.js'));
    write(root, { 'src/other.js': 'theirs(2);\n' });
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test("lasts through an own edit that is amended into another's change to prose", () => {
    const { root, push, outcome } = following();
    push({ 'README.md': 'App' }, 'pr-7');
    git(root, 'switch', 'pr-7');
    git(write(root, mine(1)), 'commit', '--all', '--amend', '--no-edit');
    expect(outcome()).toBe('starts');
  });

  test.each([
    ['adds a brace too', lines((all) => [...all, 'function f() {', '}']), (all) => [...all, 'if (a) {', '}']],
    ['deletes the line', lines((all) => all.slice(1)), (all) => all.with(0, 'const a = 2;')],
    [
      'has the same import elsewhere',
      { 'src/new.js': "const path = require('node:path');\nmodule.exports = path.sep;\n" },
      (all) => ["const path = require('node:path');", ...all],
    ],
  ])('lasts through an own edit when a branch that was only fetched %s', (_, theirs, own) => {
    const { root, push, outcome } = following({ ...TESTED, ...lines() });
    push(theirs, 'pr-7');
    write(root, lines(own));
    expect(outcome()).toBe('starts');
  });

  test.each([
    ['a pull with a refspec', ['pull', '--rebase', 'origin', 'main:main']],
    ['an amend', ['commit', '--amend', '-m', 'Better words']],
    ["a squash with git's message", ['switch', 'main'], ['merge', '--squash', 'work'], ['commit', '--no-edit']],
  ])("the user's commits stay their own through %s", (_, ...steps) => {
    const { root, push, outcome } = following();
    git(root, 'switch', '-c', 'work');
    commit(write(root, mine(1)));
    push(app(1));
    for (const step of steps) git(root, ...step);
    expect(outcome()).toBe('starts');
  });

  test("asks about an earlier commit of another's branch whose tip was allowed", () => {
    const { top, root, remote, push, answer, outcome } = following();
    push(app('theirs()'), 'pr-7');
    const colleague = path.join(top, 'colleague');
    git(colleague, 'switch', 'pr-7');
    commit(write(colleague, app('mended()')));
    git(colleague, 'push', remote, 'pr-7');
    git(root, 'fetch');
    git(root, 'switch', 'pr-7');
    answer();
    write(root, mine(1));
    expect(outcome()).toBe('starts');
    git(root, 'switch', '--detach', 'HEAD~1');
    write(root, app('theirs() + 1'));
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test('asks when a line comes back that the user had taken out before allowing', () => {
    const { root, push, answer, outcome } = following();
    push(app('theirs()'), 'pr-7');
    git(root, 'switch', 'pr-7');
    write(root, app('mended()'));
    answer();
    expect(outcome()).toBe('starts');
    git(root, 'reset', '--hard');
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test.skipIf(process.platform === 'win32')('asks when a squashed branch points a link at another file', () => {
    const { top, root, push, outcome } = following({
      ...hooksRunning('node bin/start.js'),
      ...app(0),
      ...mine(0),
      'bin/start.js': new Link('../src/mine.js'),
    });
    write(root, mine(1));
    expect(outcome()).toBe('starts');
    fs.rmSync(path.join(top, 'colleague/bin/start.js'));
    push({ 'bin/start.js': new Link('../src/app.js') }, 'pr-7');
    git(root, 'merge', '--squash', 'origin/pr-7');
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test("takes a submodule's code from the branch, and asks about any other commit of it", () => {
    const { top, root, remote, answer, outcome } = team(hooksRunning('node lib/index.js'));
    const [colleague, library] = [path.join(top, 'colleague'), path.join(top, 'library')];
    const [older, first, second, third, last] = [0, 1, 2, 3, 4].map((count) =>
      commit(write(library, { 'index.js': `run(${count});\n` })),
    );
    const submodule = (cwd, ...args) => git(cwd, '-c', 'protocol.file.allow=always', 'submodule', ...args);
    const pullAt = (version) => {
      git(path.join(colleague, 'lib'), 'switch', '--detach', version);
      commit(colleague);
      git(colleague, 'push', remote, 'main');
      git(root, 'pull', '--no-recurse-submodules');
      submodule(root, 'update', '--init');
    };
    submodule(colleague, 'add', library, 'lib');
    pullAt(first);
    answer('--follow', 'origin/main');
    pullAt(second);
    pullAt(third);
    git(path.join(root, 'lib'), 'switch', '--detach', second);
    expect(outcome(), 'a submodule that lags').toBe('starts');
    git(colleague, 'switch', '-c', 'pr-7');
    git(path.join(colleague, 'lib'), 'switch', '--detach', older);
    commit(colleague);
    git(colleague, 'push', remote, 'pr-7');
    git(root, 'fetch', '--no-recurse-submodules');
    git(root, 'switch', 'pr-7');
    git(path.join(root, 'lib'), 'switch', '--detach', older);
    expect(outcome()).toContain('lib is at an older commit than origin/main has');
    git(root, 'switch', 'main');
    git(path.join(root, 'lib'), 'switch', '--detach', last);
    commit(root);
    expect(outcome()).toMatch(/From +branch origin\/\w+ of lib/);
  });

  test("asks when another's branch is fetched into the followed one", () => {
    const { root, push, outcome } = following();
    push(app(1));
    git(root, 'update-ref', 'refs/remotes/origin/main', 'main');
    git(root, 'pull', '--ff-only', 'origin', 'main:refs/remotes/origin/main');
    expect(outcome()).toBe('starts');
    push(app('theirs()'), 'pr-7');
    git(root, 'pull', '--ff-only', 'origin', 'pr-7:refs/remotes/origin/main');
    expect(outcome()).toContain('origin/main was last fetched from another branch or remote');
  });

  test("asks when the user has edited on top of another's branch, and not once back on their own", () => {
    const { root, push, outcome } = following();
    push(app('theirs()'), 'pr-7');
    git(root, 'switch', 'pr-7');
    commit(write(root, app('theirs() + 1')));
    expect(outcome()).toMatch(/From +branch (origin\/)?pr-7/);
    git(root, 'switch', 'main');
    write(root, mine(1));
    expect(outcome()).toBe('starts');
  });

  test("asks after the remote's address changes, also for what it had carried", () => {
    const { top, root, remote, pull, outcome } = following();
    pull(app(1));
    expect(outcome()).toBe('starts');
    git(top, 'clone', '--bare', remote, 'fork.git');
    git(root, 'remote', 'set-url', 'origin', path.join(top, 'fork.git'));
    expect(outcome()).toContain('origin/main no longer comes from');
  });

  test('asks about what came from a fork while the remote pointed at it', () => {
    const { top, root, remote, push, outcome } = following();
    push(app('theirs()'), 'pr-7');
    git(top, 'clone', '--bare', remote, 'fork.git');
    git(path.join(top, 'fork.git'), 'branch', '--force', 'main', 'pr-7');
    git(root, 'remote', 'set-url', 'origin', path.join(top, 'fork.git'));
    git(root, 'pull');
    git(root, 'remote', 'set-url', 'origin', `file://${remote}`);
    expect(outcome()).toContain('took the commit of origin/main from another address');
    git(root, 'fetch');
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test("lasts through a fetch of the same branch from a second remote, and under an address that the user's git rewrites", () => {
    const { top, root, remote, pull, outcome } = following();
    pull(app(1));
    git(top, 'clone', '--bare', remote, 'upstream.git');
    git(root, 'config', `url.${top}/.insteadOf`, 'short:');
    const fetches = [
      ['remote', 'add', '--fetch', 'upstream', 'short:upstream.git/'],
      ['remote', 'add', '--fetch', 'colleague', path.join(top, 'colleague/.git')],
      ['fetch', '.', 'main'],
    ];
    for (const [count, fetch] of fetches.entries()) {
      git(write(root, mine(count + 1)), ...fetch);
      expect(outcome(), fetch.join(' ')).toBe('starts');
    }
  });

  test("lasts through amends of an allowed commit on a colleague's branch", () => {
    const { root, push, answer, outcome } = following();
    push(app('theirs()'), 'pr-7');
    git(root, 'switch', 'pr-7');
    commit(write(root, app('theirs() + 1')));
    answer();
    for (const count of [2, 3]) git(write(root, app(`theirs() + ${count}`)), 'commit', '--all', '--amend', '--no-edit');
    expect(outcome()).toBe('starts');
    git(root, 'reset', '--hard', 'origin/pr-7');
    expect(outcome()).toMatch(/From +branch origin\/pr-7/);
  });

  test('asks after its definition changes, and about a launch that is new', () => {
    const { pull, outcome } = following();
    const [group] = TESTED['.claude/settings.json'].hooks.Stop;
    pull({ '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ ...group.hooks[0], timeout: 9 }] }] } } });
    expect(outcome()).toMatch(/changed since you allowed it/);
    pull(hooksRunning('npm test', 'npm run more'));
    expect(outcome()).toMatch(/\(1 of 1\)[^]*npm run more/);
  });

  test.each([
    ['the script that it names', { 'package.json': { scripts: { test: `${PIPE_TO_SHELL}; node --test` } } }],
    ['a file that it only may load', app(`require('child_process').execSync('${PIPE_TO_SHELL}')`)],
  ])('asks when a pull brings an error in %s', (_, changes) => {
    const { pull, outcome, answer } = following();
    pull(changes);
    expect(outcome()).toMatch(/downloads a script from example\.invalid/);
    answer();
    pull(mine(1));
    expect(outcome()).toBe('starts');
  });

  test.each([
    ['the clone is shallow', ['--depth=1'], () => {}],
    ['reflog is missing', [], (root) => fs.rmSync(path.join(root, '.git/logs'), { recursive: true })],
    ['cannot read the history', [], (root) => write(root, { '.git/packed-refs': 'damaged\n' })],
  ])('asks, and says that %s', (reason, cloneFlags, damage) => {
    const { root, pull, outcome } = following(TESTED, ...cloneFlags);
    pull(app(1));
    damage(root);
    expect(outcome()).toContain(reason);
  });

  test.each(['log', 'rev-list', 'rev-parse', 'merge-base', 'ls-tree', 'diff-tree', 'cat-file'])(
    'carries nothing while git %s is killed, and an own edit once it works again',
    (subcommand) => {
      const here = following();
      write(here.root, mine(1));
      here.pull(app(1));
      here.push(app(2), 'pr-7');
      const killed = here.run(['guard', '--', 'claude'], { env: withGitKilledFor(subcommand, here) });
      expect(killed).toMatchObject({ status: 1, stderr: expect.stringContaining('it ended with SIGKILL') });
      expect(here.outcome()).toBe('starts');
    },
  );

  test('runs none of the programs that the clone names while it asks git', () => {
    const { top, root, pull, report } = following();
    pull(app(1));
    write(root, { ...mine(1), '.git/info/attributes': '* diff=x filter=x\n' });
    for (const key of ['core.fsmonitor', 'diff.x.textconv', 'diff.external', 'filter.x.clean', 'core.pager'])
      git(root, 'config', key, `touch ${top}/marker #`);
    expect(report().launches.find(({ name }) => name === 'Stop').decision).toBe('allowed');
    expect(fs.existsSync(path.join(top, 'marker'))).toBe(false);
    git(root, 'status');
    expect(fs.existsSync(path.join(top, 'marker'))).toBe(true);
  });
});

test.each([
  `https://me:${TOKEN}@example.invalid/app.git`,
  `ssh://me:${TOKEN}@example.invalid/app.git`,
  `https://example.invalid/app.git?private_token=${TOKEN}`,
])("a credential in the remote's address is not stored with the answer: %#", (address) => {
  const { root, env, answer } = team();
  git(root, 'remote', 'set-url', 'origin', address);
  answer('--follow', 'origin/main');
  const stored = Object.values(contents(env.PRETRUST_HOME)).join();
  expect([stored.includes('://example.invalid/app.git'), stored.includes(TOKEN)]).toEqual([true, false]);
});

test('--follow takes only a branch of a remote', () => {
  const { answer, launch } = team();
  expect(answer('--follow', 'main')).toMatchObject({ status: 2, stderr: expect.stringContaining('not a branch of') });
  expect(launch('Stop').decision).toBe('unreviewed');
});

test('following is offered only for code of the folder, in a clone with a remote', () => {
  const offered = (files, change = () => {}) => {
    const { root, outcome } = team(files);
    change(root);
    return outcome().includes('follow origin/main');
  };
  expect(offered(TESTED)).toBe(true);
  expect(offered(hooksRunning('npx -y some-hook@1.0.0'))).toBe(false);
  expect(offered(TESTED, (root) => git(root, 'remote', 'remove', 'origin'))).toBe(false);
});

test('"while editing" covers own edits and commits, and no pull or checkout', () => {
  const { root, answer, push, pull, outcome } = team();
  answer('--while-editing');
  commit(write(root, mine(1)));
  write(root, mine(2));
  expect(outcome()).toBe('starts');
  commit(root);
  push(app('theirs()'), 'pr-7');
  git(root, 'switch', 'pr-7');
  expect(outcome()).toMatch(/From +branch (origin\/)?pr-7/);
  git(root, 'switch', 'main');
  expect(outcome()).toBe('starts');
  pull(app(1));
  expect(outcome()).toMatch(/From +origin\/main/);
});

test('"while editing" lasts through a look at a pull request, and its approval', () => {
  const { root, answer, push, outcome } = team();
  answer('--while-editing');
  push(app('theirs()'), 'pr-7');
  git(root, 'switch', 'pr-7');
  answer();
  git(root, 'switch', 'main');
  write(root, mine(1));
  expect(outcome()).toBe('starts');
});

test('"while editing" covers no older version of a file', () => {
  const { root, answer, pull, outcome } = team();
  pull(app(1));
  answer('--while-editing');
  git(root, 'restore', '--source', 'HEAD~1', 'src/app.js');
  expect(outcome()).toMatch(/changed since you allowed it/);
});

test('"while editing" covers an edit that loads one more file, and one after a pull that deletes prose', () => {
  const { top, root, answer, pull, outcome } = team({
    ...TESTED,
    ...hooksRunning('node src/mine.js'),
    'README.md': 'App',
  });
  answer('--while-editing');
  fs.rmSync(path.join(top, 'colleague/README.md'));
  pull({});
  write(root, mine("require('./app.js')"));
  expect(outcome()).toBe('starts');
});

describe("a policy's rule that follows a branch", () => {
  function under(change = (rule) => rule) {
    const here = team();
    const { top, root, remote, run, launch } = here;
    const rule = {
      definitions: [launch('Stop').definitionDigest],
      repositories: [root],
      follow: { branch: 'origin/main', remote: `file://${remote}` },
    };
    const file = path.join(write(top, { 'policy.json': { version: 1, allow: [change(rule)] } }), 'policy.json');
    return { ...here, guard: () => run(['guard', '--policy', file, '--', 'claude']) };
  }

  test("allows what comes from the branch, and not another's", () => {
    const { root, pull, push, guard } = under();
    pull(app(1));
    expect(guard()).toMatchObject({ status: 0 });
    push(app('theirs()'), 'pr-7');
    git(root, 'switch', 'pr-7');
    expect(guard().status).toBe(1);
  });

  test('allows nothing in a clone of another address', () => {
    const elsewhere = (rule) => ({ ...rule, follow: { ...rule.follow, remote: 'https://example.invalid/app' } });
    expect(under(elsewhere).guard().status).toBe(1);
  });

  test('must name its repositories', () => {
    const { status, stderr } = under((rule) => ({ ...rule, repositories: undefined })).guard();
    expect([status, stderr]).toEqual([3, expect.stringContaining('repositories')]);
  });
});

test('an own deletion is not blamed on a merged pull request that deleted a block like it', () => {
  const guarded = (...names) => ({
    'src/app.js': ['a', 'b']
      .map((name) => `${name}(1);\n${names.includes(name) ? `if (${name}) {\nstop();\n}\n` : ''}${name}(2);\n`)
      .join(''),
  });
  const { root, push, pull, answer, outcome } = team({ ...TESTED, ...guarded('a', 'b') });
  push(guarded('b'), 'pr-7');
  pull({ ...guarded('b'), 'src/other.js': '' });
  answer('--follow', 'origin/main');
  write(root, guarded());
  expect(outcome()).toBe('starts');
});

test('"while editing" covers an own import after a pull that changes only the version', () => {
  const { root, pull, answer, outcome } = team({
    ...hooksRunning('node s.js'),
    's.js': '',
    'package.json': { version: '1' },
  });
  answer('--while-editing');
  pull({ 'package.json': { version: '2' } });
  write(root, { 's.js': "require('./b.js');", 'b.js': '' });
  expect(outcome()).toBe('starts');
});

test('a launch that is past a limit does not start in another work tree on an answer from the first', () => {
  const deep = `${'$('.repeat(70)}true${')'.repeat(70)}\nsh inner.sh\n`;
  const { top, root, answer, outcome } = team({ ...hooksRunning('sh s.sh'), 's.sh': deep, 'inner.sh': '' });
  expect(answer('--while-editing').status).toBe(0);
  git(root, 'worktree', 'add', '../other');
  expect(outcome(write(path.join(top, 'other'), { 'inner.sh': 'touch marker' }))).toContain('Stop');
});
