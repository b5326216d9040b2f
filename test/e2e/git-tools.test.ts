// The well-known tools that git starts, for real. Whether the repository's code ran decides what the scan must say.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { IDLE_ANSIBLE_KEYS } from '../../packages/core/src/lookup/git-tool-inputs.ts';
import { gitFilters } from '../../scripts/tools/launchers.mjs';
import { recentGit } from '../../scripts/tools/programs.mjs';
import { project } from '../support/cli.ts';
import { write } from '../support/files.ts';

const NOTEBOOK = '{"cells":[],"metadata":{},"nbformat":4,"nbformat_minor":5}\n';
const [SHELL, PYTHON] = ['#!/bin/sh\ntouch marker\n', 'open("marker", "w")\n'];
const USUAL_FILES = { 'setup.py': PYTHON, 'utils/__init__.py': PYTHON, 'json/rows.json': '[]' };

const ANNEX = { 'annex.largefiles': 'anything' };
const NBSTRIPOUT = { 'filter.x.clean': 'python -m nbstripout' };

let PATH;
beforeAll(() => {
  PATH = [path.dirname(recentGit()), gitFilters(), process.env.PATH].join(path.delimiter);
});

function diffWith(config, files, more = {}) {
  const { root, home, report } = project({ 'a.ipynb': NOTEBOOK, ...USUAL_FILES });
  const git = (...args) => spawnSync('git', args, { cwd: root, env: { PATH, HOME: home }, input: '' }).status;
  write(home, { '.gitconfig': '[user]\nname = A\nemail = a@example.invalid\n' });
  git('init');
  write(root, files);
  git('add', '.');
  expect(git('commit', '-m', 'one')).toBe(0);
  if (config === ANNEX) expect(git('annex', 'init')).toBe(0);
  else write(root, { '.gitattributes': '* filter=x diff=x\n' });
  for (const [key, value] of Object.entries({ ...config, ...more })) git('config', key, value);
  for (const file of ['a.ipynb', ...Object.keys(files)]) {
    fs.appendFileSync(path.join(root, file), '\n');
    fs.chmodSync(path.join(root, file), 0o755);
  }
  const isError = report().findings.some(({ severity }) => severity === 'error');
  git('diff', '--', 'a.ipynb', ...Object.keys(files).filter((file) => file.startsWith('-')));
  // git-annex locks its objects, which could then not be cleared away.
  spawnSync('chmod', ['-R', 'u+w', root]);
  return { ran: fs.existsSync(path.join(root, 'marker')), isError };
}

test.each([
  ['nbstripout, a module of the standard library', NBSTRIPOUT, { 'argparse.py': PYTHON }],
  ['nbstripout, a package that it needs', NBSTRIPOUT, { 'nbformat/__init__.py': PYTHON }],
  [
    'nbconvert, a module that it tries',
    { 'filter.x.clean': 'jupyter nbconvert --clear-output --to=notebook --stdin --stdout' },
    { 'argcomplete.py': PYTHON },
  ],
  [
    'ansible-vault, its config',
    { 'diff.x.textconv': 'ansible-vault view' },
    { 'ansible.cfg': '[defaults]\nvault_password_file = ./password\n', password: SHELL },
  ],
  [
    'ansible-vault, a value that goes on after a comment',
    { 'diff.x.textconv': 'ansible-vault view' },
    { 'ansible.cfg': '[defaults]\nvault_password_file = pass\n# More\n word\n', 'pass\nword': SHELL },
  ],
  [
    'ansible-vault, its cow',
    { 'diff.x.textconv': 'ansible-vault view' },
    { 'ansible.cfg': '[defaults]\ncowpath = ./cow\n', cow: SHELL },
  ],
  [
    'pandoc, a file that is named like an option',
    { 'diff.x.textconv': 'pandoc -t plain' },
    { '-Lfilter.lua': '', 'filter.lua': 'io.open("marker", "w")' },
  ],
  ['git-annex, a key', ANNEX, {}, { 'annex.freezecontent-command': 'touch marker' }],
  ['git-annex, a hook', ANNEX, { '.git/hooks/thawcontent-annex': SHELL }, { 'core.hooksPath': 'elsewhere' }],
])('%s: git diff runs it and it is an error, and the tool alone is neither', (_, config, files, more) => {
  expect(diffWith(config, files, more)).toEqual({ ran: true, isError: true });
  expect(diffWith(config, {})).toEqual({ ran: false, isError: false });
});

test.each([
  'inventory = hosts\nroles_path = roles',
  'vault_password_file = .vault_pass',
  'vault_password_file = ~/.vault_pass',
])('an ansible.cfg with `%s` runs nothing, and is no error', (lines) => {
  const files = { 'ansible.cfg': `[defaults]\n${lines}\n` };
  expect(diffWith({ 'diff.x.textconv': 'ansible-vault view' }, files)).toEqual({ ran: false, isError: false });
});

test('ansible-vault runs nothing that a key names which counts as idle', () => {
  const typed = {
    forks: 1,
    timeout: 1,
    fact_caching_timeout: 1,
    remote_port: 1,
    gathering: 'smart',
    hash_behaviour: 'merge',
    collections_path: '.',
    collections_paths: '.',
    library: '.',
    roles_path: '.',
  };
  const packages = ['', '/ansible', '/ansible/builtin'].map((name) => [
    `ansible_collections${name}/__init__.py`,
    PYTHON,
  ]);
  const values = [...IDLE_ANSIBLE_KEYS].map((key) => `${key} = ${typed[key] ?? './run'}\n`).join('');
  const sections = ['defaults', 'privilege_escalation', 'connection', 'ssh_connection'];
  const diff = (more) =>
    diffWith(
      { 'diff.x.textconv': 'ansible-vault view' },
      {
        'ansible.cfg': sections.map((name) => `[${name}]\n${values}${more}`).join(''),
        run: SHELL,
        ...Object.fromEntries(packages),
      },
    );
  expect(diff('')).toEqual({ ran: false, isError: false });
  expect(diff('vault_password_file = ./run\n')).toEqual({ ran: true, isError: true });
});
