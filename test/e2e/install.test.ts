import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/cli.ts';
import { PIPE_TO_SHELL, scratch, write } from '../support/files.ts';
import { git } from '../support/git.ts';

const REPOSITORY = path.join(import.meta.dirname, '..', '..');

test('installed outside the checkout, from a packed tarball and from a git URL, it scans as a command and as a typed library', {
  timeout: 900_000,
}, () => {
  const top = scratch();
  const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const source = path.join(top, 'source');
  for (const file of git(REPOSITORY, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n'))
    fs.cpSync(path.join(REPOSITORY, file), path.join(source, file));
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'a']]) git(source, ...args);
  const app = write(path.join(top, 'app'), { 'package.json': {}, '.mcp.json': { s: { command: PIPE_TO_SHELL } } });
  npm(app, 'install', `git+file://${source}`);
  // With the flag, this is also how pre-commit installs a hook.
  const fromGit = ['install', '--global', '--prefix', path.join(top, 'from-git'), `git+file://${source}`];
  expect(() => npm(top, ...fromGit)).toThrow('Add --install-links');
  npm(top, ...fromGit, '--install-links');
  // Packing rebuilds dist, which other tests are using, so it is done in the copy.
  fs.symlinkSync(path.join(REPOSITORY, 'node_modules'), path.join(source, 'node_modules'));
  const tarball = npm(source, 'pack', '--silent', '--pack-destination', top).trim().split('\n').at(-1);
  npm(top, 'install', '--global', '--prefix', path.join(top, 'global'), path.join(top, tarball));
  for (const program of ['app/node_modules/.bin/pretrust', 'global/bin/pretrust', 'from-git/bin/pretrust']) {
    const result = spawnSync(path.join(top, program), ['scan'], { cwd: app, env: project().env, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('download-and-run') });
  }

  expect(fs.existsSync(path.join(top, 'global/lib/node_modules/pretrust/dist/pretrust.vsix'))).toBe(true);

  const user = write(path.join(top, 'user'), {
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext', types: [], skipLibCheck: false } },
    'imports.ts': `import { type Report, scan } from 'pretrust';
      const report: Report = await scan('../app');
      console.log(report.findings.map(({ rule }) => rule));`,
    'requires.cts': `import pretrust = require('pretrust');
      pretrust.scan('../app').then(({ findings }) => console.log(findings.map(({ rule }) => rule)));`,
  });
  npm(user, 'install', path.join(top, tarball));
  expect(fs.readdirSync(path.join(user, 'node_modules')).filter((name) => name[0] !== '.')).toEqual(['pretrust']);
  const node = (file) => spawnSync(process.execPath, [file], { cwd: user, env: project().env, encoding: 'utf8' });
  const compile = () => node(path.join(REPOSITORY, 'node_modules/typescript/bin/tsc'));
  expect(compile()).toMatchObject({ status: 0, stdout: '' });
  for (const file of ['imports.js', 'requires.cjs'])
    expect(node(file)).toMatchObject({ status: 0, stdout: expect.stringContaining('download-and-run') });
  write(user, { 'wrong.ts': "import { scan } from 'pretrust';\n(await scan('.')).launches[0].nickname;" });
  expect(compile().stdout).toContain("Property 'nickname' does not exist on type 'Launch'");
});
