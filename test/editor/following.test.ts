import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, write } from '../support/files.ts';
import { commit, git } from '../support/git.ts';
import { startEditor } from './support/editor.ts';

const picture = (name) => path.join(import.meta.dirname, '..', '..', 'dist', 'screenshots', `${name}.png`);

test("a followed server stays allowed through a pull, and is blocked on another's branch", async () => {
  const editor = await startEditor();
  const upstream = write(scratch(), {
    '.vscode/mcp.json': { servers: { docs: { command: 'node', args: ['docs.cjs'] } } },
    'docs.cjs': 'exports.version = 1;\n',
  });
  commit(upstream);
  const folder = editor.folder({});
  fs.rmSync(folder, { recursive: true });
  git(upstream, 'clone', '.', folder);
  const window = await editor.open(folder);
  await window.modal('"docs"?');
  await window.screenshot(picture('follow'));
  await window.answer('"docs"?', 'Allow and Follow origin/main');
  await expect.poll(editor.denied).toEqual([]);

  commit(write(upstream, { 'docs.cjs': 'exports.version = 2;\n' }));
  git(folder, 'pull');
  const log = path.join(editor.profile.env.PRETRUST_HOME, 'log.jsonl');
  await expect.poll(() => fs.existsSync(log)).toBe(true);
  await window.showView();
  await expect.poll(async () => (await window.rows()).join()).toMatch(/docs.*Allowed.*origin\/main/);
  expect(editor.denied()).toEqual([]);

  git(upstream, 'switch', '-c', 'pr-7');
  commit(write(upstream, { 'docs.cjs': 'exports.version = 3;\n' }));
  git(folder, 'fetch', 'origin', 'pr-7:pr-7');
  git(folder, 'switch', 'pr-7');
  await expect.poll(editor.denied).toHaveLength(1);
  await expect.poll(async () => (await window.rows()).join()).toContain('Changed');
  await window.command('pretrust.review');
  expect(await window.modal('"docs"?')).toMatch(/From: branch (origin\/)?pr-7/);
  await window.screenshot(picture('follow-changed'));
});
