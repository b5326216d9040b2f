// Decisions in the less common ways of keeping a repository, each made by real git.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { commitOf, repositoryAround } from '../../packages/core/src/index.ts';
import { Folder } from '../../packages/core/src/model/index.ts';
import { diskHost } from '../../packages/system/src/disk/host.ts';
import { gitLfs, recentGit } from '../../scripts/tools/programs.mjs';
import { Link, PIPE_TO_SHELL, scratch, write } from '../support/files.ts';
import { commit, git } from '../support/git.ts';
import { hooksRunning, TESTED, team } from '../support/team.ts';

vi.stubEnv('PATH', [...[recentGit(), gitLfs()].map((file) => path.dirname(file)), process.env.PATH].join(':'));

const THEIRS = { 'src/app.js': 'exports.app = theirs(12345);\n' };

describe('a reftable', () => {
  test.each(['sha1', 'sha256'])('gives the commit that git does, across blocks and tables: %s', (format) => {
    const root = scratch();
    git(root, 'init', '-b', 'main', '--ref-format=reftable', `--object-format=${format}`);
    const commits = [commit(root), commit(root), commit(root)];
    const names = Array.from({ length: 2000 }, (_, index) => `topic${'s'.repeat(index % 3)}/é${index}`);
    const input = names.map((name, index) => `create refs/heads/${name} ${commits[index % 3]}\n`).join('');
    execFileSync('git', ['update-ref', '--stdin'], { cwd: root, input });
    git(root, 'tag', '-am', 'A tag', 'v1');
    git(root, 'pack-refs', '--all');
    git(root, 'branch', '-f', names[1], commits[0]);
    git(root, 'branch', '-D', names[3]);
    git(root, 'worktree', 'add', '--detach', 'linked', commits[1]);

    const read = (top) => {
      const folder = new Folder(diskHost(), top);
      return commitOf(folder, repositoryAround(folder, top));
    };
    for (const name of [...names.filter((_, index) => index % 97 === 1), names[10], 'main', names[3], 'topic/é']) {
      git(root, 'symbolic-ref', 'HEAD', `refs/heads/${name}`);
      expect(read(root) ?? '', name).toBe(git(root, 'rev-list', '--ignore-missing', '-1', 'HEAD', '--'));
    }
    expect(read(path.join(root, 'linked'))).toBe(commits[1]);
  });

  test("carries a pull, and not an edit on top of another's branch in a second work tree", () => {
    const { top, root, push, pull, answer, outcome } = team(TESTED, '--ref-format=reftable');
    push(THEIRS, 'pr-7');
    git(root, 'worktree', 'add', '../other', 'pr-7');
    answer('--follow', 'origin/main');
    fs.appendFileSync(path.join(top, 'other/src/app.js'), '// Mine.\n');
    expect(outcome(path.join(top, 'other'))).toContain('branch origin/pr-7');
    pull({ 'src/new.js': '' });
    expect(outcome()).toBe('starts');
  });
});

test("another's change to a file in Git LFS is not the user's own edit", () => {
  const { top, root, answer, outcome } = team();
  git(root, 'lfs', 'install', '--local', '--skip-repo');
  git(root, 'lfs', 'track', 'src/app.js');
  git(root, 'add', '--renormalize', '.');
  commit(root);
  answer('--while-editing');
  // Made elsewhere, so that this clone's reflog does not have it. The two share their LFS objects.
  const theirs = path.join(top, 'theirs');
  fs.cpSync(root, theirs, { recursive: true });
  git(theirs, 'config', 'lfs.storage', path.join(root, '.git/lfs'));
  commit(write(theirs, THEIRS));
  git(root, 'fetch', theirs, 'main:refs/remotes/origin/pr-7');
  git(root, 'checkout', 'origin/pr-7', '--', 'src/app.js');
  expect(outcome()).toContain('branch origin/pr-7');
});

test('a refusal reaches a work tree that git had lost when it was given', () => {
  const { top, root, run, launch, report } = team();
  const [other, renamed] = [path.join(top, 'other'), path.join(top, 'renamed')];
  git(root, 'worktree', 'add', other);
  run(['allow', 'Stop', '--digest', launch('Stop').digest], { cwd: other });
  expect(report(other).launches[0].decision).toBe('allowed');
  fs.renameSync(root, renamed);
  run(['deny', 'Stop'], { cwd: renamed });
  git(renamed, 'worktree', 'repair');
  expect(run(['guard', '--', 'claude'], { cwd: other }).stderr).toContain('you refused it');
});

test("a link to a repository's subfolder hides none of the repository", () => {
  const { top, root, report } = team({ 'run.sh': PIPE_TO_SHELL });
  write(path.join(root, 'app'), hooksRunning('sh ../run.sh'));
  write(top, { link: new Link('repo/app') });
  expect(report(path.join(top, 'link')).findings).toContainEqual(expect.objectContaining({ rule: 'download-and-run' }));
});

test('a script behind a link out of the folder is named as a gap', () => {
  const { top, root, launch } = team(hooksRunning('sh tools/run.sh'));
  write(root, { tools: new Link(write(path.join(top, 'shared'), { 'run.sh': '' })) });
  expect(launch('Stop').notCovered).toEqual(['files outside the folder']);
});

describe('a comparison reads the base as this checkout would have it', () => {
  const DENYING = { permissions: { deny: ['Read(.env)'] } };
  const compared = ({ run }) => {
    const { status, stdout } = run(['scan', '--base-rev', 'HEAD~1', '--fail-on', 'launch', '--format', 'json']);
    const { launches, findings } = JSON.parse(stdout);
    return [
      status,
      ...launches.map(({ name }) => name),
      ...findings.flatMap((f) => (f.severity === 'note' ? [] : f.rule)),
    ];
  };
  const checkOutAgain = (root, file) => {
    fs.rmSync(path.join(root, file));
    git(root, 'checkout', '--', file);
  };
  const SCRIPT = { ...hooksRunning('sh run.sh'), 'run.sh': 'echo a\necho b\n' };

  test('with its line endings, unless the change is to those', () => {
    const here = team(SCRIPT);
    const { root } = here;
    commit(write(root, { '.gitattributes': '*.sh text eol=crlf\n' }));
    checkOutAgain(root, 'run.sh');
    expect(compared(here)).toEqual([1, 'Stop']);
    commit(write(root, { 'README.md': 'More.\n' }));
    expect(compared(here)).toEqual([0]);
    write(root, { 'run.sh': 'echo a\r\necho c\r\n' });
    expect(compared(here)).toEqual([1, 'Stop']);

    const plain = team(SCRIPT);
    commit(write(plain.root, { 'README.md': 'More.\n' }));
    write(plain.root, { 'run.sh': 'echo a\r\necho b\r\n' });
    expect(compared(plain), 'an edit').toEqual([1, 'Stop']);
    git(plain.root, 'add', '.');
    git(plain.root, 'config', 'core.autocrlf', 'true');
    expect(compared(plain), 'a change that is staged').toEqual([1, 'Stop']);
    git(plain.root, 'reset');
    expect(compared(plain)).toEqual([0]);
  });

  test('with its files from Git LFS', () => {
    const here = team(SCRIPT);
    const { root } = here;
    git(root, 'lfs', 'install', '--local', '--skip-repo');
    git(root, 'lfs', 'track', 'run.sh', '.claude/settings.json');
    git(root, 'add', '--renormalize', '.');
    commit(root);
    commit(write(root, { 'README.md': 'More.\n' }));
    expect(compared(here)).toEqual([0]);
    write(root, { 'run.sh': 'echo a\necho c\n' });
    expect(compared(here)).toEqual([1, 'Stop']);
  });

  test('but not with a pointer that the change itself replaces', () => {
    const oid = createHash('sha256').update(SCRIPT['run.sh']).digest('hex');
    const here = team({
      ...SCRIPT,
      'run.sh': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 14\n`,
    });
    commit(write(here.root, SCRIPT));
    expect(compared(here)).toEqual([1, 'Stop']);
  });

  test('with its submodules, at the commits that the base names', () => {
    const here = team({ 'README.md': '' });
    const { top, root } = here;
    const hooks = hooksRunning('sh .claude/run.sh')['.claude/settings.json'];
    const shared = write(path.join(top, 'shared'), { 'settings.json': { ...hooks, ...DENYING }, 'run.sh': '' });
    commit(shared);
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', `file://${shared}`, '.claude');
    commit(root);
    commit(write(root, { 'README.md': 'More.\n' }));
    write(root, { 'bin/git': `#!/bin/sh\ntouch ${top}/marker\n` });
    fs.chmodSync(path.join(root, 'bin/git'), 0o755);
    here.env.PATH = `${root}/bin:${here.env.PATH}`;
    expect([compared(here), fs.existsSync(path.join(top, 'marker'))]).toEqual([[0], false]);
    write(root, { '.claude/run.sh': 'echo a\n' });
    expect(compared(here), 'an edit that is not committed').toEqual([1, 'Stop']);

    commit(write(path.join(root, '.claude'), { 'settings.json': hooks }));
    commit(root);
    expect(compared(here)).toEqual([1, 'Stop', 'protection-removed']);
    git(root, 'rm', '-f', '.claude');
    commit(root);
    expect(compared(here), 'a submodule that is gone').toEqual([3, 'unreadable']);
  });
});
