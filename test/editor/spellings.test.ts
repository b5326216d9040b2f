// A folder that the editor has open under another spelling than its real path.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { GIT_DIRECTORY, Link, write } from '../support/files.ts';
import { startEditor } from './support/editor.ts';

const running = (script) => ({ servers: { s: { command: 'node', args: [script, 's'] } } });

test('with a slash at its end, a refused server stays blocked', async () => {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder({ '.vscode/mcp.json': running('${workspaceFolder}/server.mjs') });
  const window = await editor.open(`${folder}/`);
  await window.answer('"s"?', "Don't Start");
  await expect.poll(window.status).toBe('Pretrust: 1 blocked');
  await window.startEverything();
  expect(editor.started()).toEqual([]);
  editor.allow(folder, 's');
  await expect.poll(window.afterStarting(editor.alive)).toEqual(['s']);
});

test("through a link to a repository's subfolder, the rest of the repository is bound", async () => {
  const editor = await startEditor({ trusted: true });
  const real = editor.folder({ ...GIT_DIRECTORY, 'pkg/a/.vscode/mcp.json': running('../../server.mjs') }, 'repo');
  const link = path.join(write(editor.profile.env.HOME, { 'links/a': new Link(`${real}/pkg/a`) }), 'links/a');
  editor.allow(link, 's');
  const window = await editor.open(link);
  await expect.poll(window.afterStarting(editor.alive)).toEqual(['s']);
  fs.appendFileSync(path.join(real, 'server.mjs'), '// Edited.\n');
  await expect.poll(window.status).toBe('Pretrust: 1 blocked');
  await expect
    .poll(() => window.probe('diagnostics'))
    .toContainEqual(expect.objectContaining({ file: '.vscode/mcp.json', rule: 'changed' }));
});
