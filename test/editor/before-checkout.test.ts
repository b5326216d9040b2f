import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PIPE_TO_SHELL, read, write } from '../support/files.ts';
import { commit, git } from '../support/git.ts';
import { gitServer } from '../support/git-server.ts';
import { startEditor } from './support/editor.ts';

test('a branch is reviewed against what is allowed, and a URL is previewed, with nothing checked out', async () => {
  const editor = await startEditor();
  const folder = editor.folder({
    '.mcp.json': { mcpServers: { docs: { command: 'sh', args: ['docs.sh'] } } },
    'docs.sh': 'docs-mcp\n',
  });
  commit(folder);
  git(folder, 'checkout', '-b', 'faster-docs');
  commit(write(folder, { 'docs.sh': `${PIPE_TO_SHELL}\ndocs-mcp\n` }));
  git(folder, 'checkout', 'main');
  commit(write(folder, { '.gemini/settings.json': { mcpServers: { later: { command: 'later' } } } }));
  for (const name of ['docs', 'later']) editor.allow(folder, name);
  const window = await editor.open(folder);
  await expect.poll(window.status).toBe('Pretrust: 2 allowed');

  await window.command('pretrust.reviewBranch');
  await window.picker.getByText('faster-docs').click();
  await expect
    .poll(() => window.probe('text'))
    .toMatch(
      /^~\/app at \S+ \S+ 1 new or changed launch, 1 error[^]*changed, not as you allowed it[^]*== docs\.sh[^]*\+curl[^]*error\[download-and-run\]/,
    );
  expect(read(folder, 'docs.sh')).toBe('docs-mcp\n');

  const url = `${await gitServer(path.join(folder, '../..'))}/home/app/tree/faster-docs`;
  await window.command('pretrust.previewRepository');
  await window.picker.getByText('Preview a Repository').waitFor();
  await window.picker.getByRole('textbox').fill(url);
  await window.page.keyboard.press('Enter');
  await expect.poll(() => window.probe('text')).toMatch(/^http:\S+ at faster-docs .*1 error/);

  // A server that never answers. Its connection ends only when git's helper does.
  const silent = net.createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  const connected = once(silent, 'connection');
  await window.command('pretrust.previewRepository');
  await window.picker.getByText('Preview a Repository').waitFor();
  await window.picker.getByRole('textbox').fill(`http://127.0.0.1:${silent.address().port}/a/b`);
  await window.page.keyboard.press('Enter');
  const [socket] = await connected;
  await window.choose('Fetching the repository', 'Cancel');
  await expect.poll(() => socket.resume().closed, { timeout: 20_000 }).toBe(true);
  expect(await window.notifications()).not.toMatch(/interrupted|Cancel/);
});
