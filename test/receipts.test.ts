// A check that finds all as it was parses nothing. Any difference must make it bind again.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { contents, Link, read, write } from './support/files.ts';
import { git } from './support/git.ts';
import { hooksRunning, team } from './support/team.ts';

function settled() {
  const here = team({
    ...hooksRunning('node tools/hook.js && sh tools/later.sh && sh tools/late/later.sh && npx -y some-hook@1.0.0'),
    'tools/hook.js': "require('./plugins/' + name); require('dep'); require('./linked.js');",
    'tools/plugins/a.js': '// a\n',
    'tools/one.js': '',
    'tools/two.js': '',
    'tools/linked.js': new Link('one.js'),
    'tools/late': new Link('../lib/late'),
    'lib/README.md': '',
    'README.md': '',
  });
  write(here.root, { 'node_modules/dep/index.js': '' });
  here.answer();
  const guard = (...flags) => here.run(['guard', ...flags, '--', 'claude']).status;
  expect(guard()).toBe(0);
  return { ...here, guard, receipts: path.join(here.env.PRETRUST_HOME, 'receipts') };
}

test.each([
  [
    'a file has other bytes, with its size and time kept',
    (root) => {
      const { atime, mtime } = fs.statSync(path.join(root, 'tools/plugins/a.js'));
      fs.utimesSync(path.join(write(root, { 'tools/plugins/a.js': '// b\n' }), 'tools/plugins/a.js'), atime, mtime);
    },
  ],
  ['a directory gains a file', (root) => write(root, { 'tools/plugins/new/b.js': '' })],
  ['a file that was absent is there', (root) => write(root, { 'tools/later.sh': '' })],
  ['a link that led nowhere has a target', (root) => write(root, { 'lib/late/later.sh': '' })],
  ['a file is gone', (root) => fs.rmSync(path.join(root, 'tools/plugins/a.js'))],
  [
    'a link leads elsewhere',
    (root) => {
      fs.rmSync(path.join(root, 'tools/linked.js'));
      write(root, { 'tools/two.js': '1', 'tools/linked.js': new Link('two.js') });
    },
  ],
  ['git tracks an installed file', (root) => git(root, 'add', '--force', 'node_modules')],
])('guard notices when %s', (_, change) => {
  const { root, guard } = settled();
  write(root, { 'README.md': 'More.\n' });
  expect(guard()).toBe(0);
  change(root);
  expect(guard()).toBe(1);
});

test('a receipt is used while its inputs hold, unless another version wrote it or it is damaged', () => {
  const { root, guard, receipts } = settled();
  const [[name, text]] = Object.entries(contents(receipts));
  const stored = JSON.parse(text);
  const blind = { ...stored, receipt: { ...stored.receipt, observations: [] } };
  const statusWith = (receipt) => write(receipts, { [name]: receipt }) && guard();
  expect([statusWith('{'), read(receipts, name)]).toEqual([0, text]);
  write(root, { 'tools/plugins/a.js': '// b\n' });
  expect([blind, { ...blind, pretrust: '0.0.1' }].map(statusWith)).toEqual([0, 1]);
});

test('a receipt holds no word that was looked for as a file, since it may be a secret', () => {
  const here = team({
    ...hooksRunning('. ./.env; notify --password Literal9 --key "$KEY"'),
    '.env': 'KEY=Own7/Key8\n',
  });
  here.answer();
  expect(here.run(['guard', '--', 'claude']).status).toBe(0);
  const receipts = Object.values(contents(path.join(here.env.PRETRUST_HOME, 'receipts'))).join();
  expect(receipts).toContain('.env');
  expect(receipts).not.toMatch(/Literal9|Own7|Key8/i);
});

test('a refusal and a policy count at once, though nothing in the folder has changed', () => {
  const { top, run, guard } = settled();
  const under = (deny) =>
    guard('--policy', path.join(write(top, { 'policy.json': { version: 1, deny } }), 'policy.json'));
  expect([under([{ package: 'npm:other' }]), under([{ package: 'npm:some-hook' }])]).toEqual([0, 1]);
  run(['deny', 'Stop']);
  expect(guard()).toBe(1);
});
