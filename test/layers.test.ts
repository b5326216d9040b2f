// The linter's own configuration, run on made-up packages in a scratch folder.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { read, scratch, write } from './support/files.ts';

const ROOT = path.join(import.meta.dirname, '..');
const importing = (specifier) => `export { a } from '${specifier}';\n`;
const VALUE = 'export const a = 1;\n';

/** The exit code, and the rules that each file breaks. A file is named without `packages/` and `src/`. */
function lint(sources) {
  const root = write(scratch(), {
    ...Object.fromEntries(['.oxlintrc.json', 'scripts/layers.mjs'].map((file) => [file, read(ROOT, file)])),
    ...Object.fromEntries(
      Object.entries(sources).map(([file, text]) => [`packages/${file.replace('/', '/src/')}`, text]),
    ),
  });
  const oxlint = path.join(ROOT, 'node_modules', 'oxlint', 'bin', 'oxlint');
  const { status, stdout } = spawnSync(process.execPath, [oxlint, '--format', 'json'], { cwd: root, encoding: 'utf8' });
  const broken = {};
  for (const { filename, code } of JSON.parse(stdout).diagnostics)
    (broken[filename.replace(/^packages\/|src\//g, '')] ??= []).push(/\((.*)\)/.exec(code)[1]);
  return { status, broken };
}

const IN_ORDER = {
  'core/model/a.ts': VALUE,
  'core/text/a.ts': importing('../model/a.ts'),
  'core/effects/shell/a.ts': VALUE,
  'core/effects/a.ts': importing('./shell/a.ts'),
  'core/index.ts': importing('./text/a.ts'),
  'system/disk/a.ts': importing('@pretrust/core/model'),
  'proxy/mcp/a.ts': importing('node:child_process'),
  'extension/ui/a.ts': importing('vscode') + "export type { B } from '@pretrust/server/protocol';",
  'extension/ui/run-cli.ts': importing('node:child_process'),
  'server/eager.ts': importing('./lazy.ts'),
  'server/lazy.ts': "export const a = () => import('./other.ts');",
  'cli/version.ts': importing('../../../package.json'),
};

test('imports that follow the layers pass', () => {
  expect(lint(IN_ORDER)).toEqual({ status: 0, broken: {} });
});

test('each import against the layers fails', () => {
  const cases = {
    'core/model/folder-circle.ts': [importing('../text/a.ts'), 'order'],
    'core/model/type.ts': ["import type { A } from '../text/a.ts';\nexport type B = A;", 'order'],
    'core/model/inline-type.ts': ["export type B = import('../text/a.ts').A;", 'order'],
    'core/model/all.ts': ["export * from '../text/a.ts';", 'order'],
    'core/model/dynamic.ts': ["export const a = import('../text/a.ts');", 'order'],
    'core/model/computed.ts': ['export const a = (name: string) => import(name);', 'order'],
    'core/effects/shell/parent.ts': [importing('../a.ts'), 'order'],
    'core/text/root-file.ts': [importing('../index.ts'), 'order'],
    'core/text/own-name.ts': [importing('@pretrust/core'), 'order'],
    'core/text/unlisted/a.ts': [VALUE, 'order'],
    'unlisted/a.ts': [VALUE, 'order'],
    'system/upward.ts': [importing('@pretrust/enforcement'), 'order'],
    'system/relative.ts': [importing('../../core/src/index.ts'), 'order'],
    'extension/server.ts': [importing('@pretrust/server'), 'order'],
    'core/model/node.ts': [importing('node:path'), 'no-nodejs-modules'],
    'core/model/global.ts': ["export const a = Buffer.from('');", 'no-restricted-globals'],
    'cli/editor.ts': [importing('vscode'), 'no-restricted-imports'],
    'extension/gate/machine.ts': [importing('vscode'), 'no-restricted-imports'],
    'extension/reports/a.ts': [importing('vscode'), 'no-restricted-imports'],
    'extension/ui/process.ts': [importing('node:child_process'), 'no-restricted-imports'],
    'enforcement/process.ts': [importing('node:child_process'), 'no-restricted-imports'],
    'server/one.ts': ["import type { B } from './two.ts';\nexport type A = B[];", 'no-cycle'],
    'server/two.ts': ["export type { A as B } from './one.ts';", 'no-cycle'],
    'server/lazy.ts': ["export const a = () => import('./eager.ts');", 'order'],
    'system/lazy-process.ts': ["export const a = import('node:child_process');", 'no-restricted-imports'],
  };
  const each = (pick) => Object.fromEntries(Object.entries(cases).map(([file, found]) => [file, pick(found)]));
  expect(lint({ ...IN_ORDER, ...each(([text]) => text) })).toEqual({ status: 1, broken: each(([, rule]) => [rule]) });
});
