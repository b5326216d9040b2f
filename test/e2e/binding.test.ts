// What an approval binds, with real git, real npm and a large project.
import { execSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';
import { write } from '../support/files.ts';
import { git } from '../support/git.ts';

const server = (command, ...args) => ({ '.mcp.json': { mcpServers: { s: { command, args } } } });

test('an install changes no digest, unless git tracks what it installs', () => {
  const { top, root, env, allow, launch } = project({
    ...server('npm', 'run', 'mcp:db'),
    'package.json': { scripts: { 'mcp:db': 'db-mcp' }, devDependencies: { 'db-mcp': 'file:../db/db-mcp-1.0.0.tgz' } },
    '../db/package.json': { name: 'db-mcp', version: '1.0.0', bin: 'cli.js' },
    '../db/cli.js': '#!/usr/bin/env node\n',
  });
  const npm = (line, cwd) => execSync(`npm ${line} --offline --no-audit`, { cwd, env, stdio: 'pipe' });
  npm('pack', path.join(top, 'db'));
  git(root, 'init');
  git(root, 'add', '.');
  allow('s');
  npm('install', root);
  expect(launch('s').decision).toBe('allowed');
  git(root, 'add', '-f', 'node_modules');
  expect(launch('s')).toMatchObject({
    decision: 'changed',
    files: expect.arrayContaining(['node_modules/db-mcp/cli.js']),
  });
});

test('a server in a project of 5,000 files can be allowed, and an edit to any of them ends that', () => {
  const modules = Array.from({ length: 5000 }, (_, index) => [
    `src/${index % 50}/m${index}.js`,
    `// ${'x'.repeat(200)}\nexports.a = ${index};\n`,
  ]);
  const { root, allow, launch } = project({
    ...server('node', 's.js'),
    's.js': 'require(process.argv[2]);',
    ...Object.fromEntries(modules),
  });
  expect(allow('s').status).toBe(0);
  write(root, { 'src/49/m4999.js': '' });
  expect(launch('s')).toMatchObject({
    enclosed: [{ directory: '.', files: 5000 }],
    changed: { files: ['src/49/m4999.js'] },
  });
});
