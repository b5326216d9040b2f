import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { GIT_DIRECTORY, PIPE_TO_SHELL, read, write } from '../support/files.ts';
import { startEditor } from './support/editor.ts';

const INCLUDED = '[core]\n\tfsmonitor = "touch marker #"\n';
const ARMED = { ...GIT_DIRECTORY, '.git/config': '[include]\n\tpath = ../shared.conf\n', 'shared.conf': INCLUDED };

test("the modal's button and the quick fix disarm a key, and Undo brings it back", async () => {
  const editor = await startEditor();
  const folder = editor.folder(ARMED);
  editor.folder({}, 'other');
  const home = write(editor.profile.env.HOME, {
    'both.code-workspace': { folders: [{ path: 'app' }, { path: 'other' }] },
  });
  // With two folders, a command that had forgotten which one it was about would ask.
  const window = await editor.open(path.join(home, 'both.code-workspace'), folder);
  const errors = async () => (await window.probe('diagnostics')).filter(({ severity }) => severity === 'Error');
  await window.answer('Trusting this folder would run it', 'Disarm…');
  expect(await window.modal('Switch off')).toContain('Comment out shared.conf:2, core.fsmonitor = touch marker #');
  await window.answer('Switch off', 'Disarm');
  await expect.poll(() => read(folder, 'shared.conf')).toContain('# Disarmed by Pretrust: fsmonitor');
  await expect.poll(window.status).toBe('');

  await window.choose('switched off 1 git program', 'Undo');
  await window.answer('Let git run', 'Restore');
  await expect.poll(() => read(folder, 'shared.conf')).toBe(INCLUDED);
  await window.answer('makes git run', 'Stay Restricted');
  await expect.poll(window.status).toBe('Pretrust: 1 dangerous program');

  await window.probe('open', path.join(folder, 'shared.conf'));
  await expect.poll(errors).toMatchObject([{ file: 'app/shared.conf', text: '"touch marker #"' }]);
  await window.quickFix('touch marker', "Disarm this folder's git programs");
  await window.answer('Switch off', 'Disarm');
  await expect.poll(errors).toEqual([]);
});

test('in a trusted folder the modal says that git may have run; Allow quiets it; Scan Archive shows a report', async () => {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder(ARMED);
  const task = write(path.join(editor.profile.env.HOME, 'task'), {
    '.mcp.json': { mcpServers: { docs: { command: PIPE_TO_SHELL } } },
  });
  execFileSync('tar', ['-czf', path.join(folder, 'task.tar.gz'), '-C', task, '.']);
  const window = await editor.open(folder);
  expect(await window.modal('makes git run')).toContain('git may already have run the program');
  await window.answer('makes git run', 'Allow');
  await expect.poll(() => window.probe('diagnostics')).toMatchObject([{ rule: 'git-program', severity: 'Hint' }]);

  await window.command('pretrust.scanArchive');
  await window.picker.getByText('task.tar.gz').click();
  await expect.poll(() => window.probe('text')).toContain('error[download-and-run]: MCP server "docs"');
});
