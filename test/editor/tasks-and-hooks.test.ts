// What the editor runs besides servers: folder-open tasks, hooks, and agents in its terminals.
import { expect, test } from 'vitest';
import { read, write } from '../support/files.ts';
import { startEditor } from './support/editor.ts';

const task = (label, more) => ({
  label,
  type: 'shell',
  command: `echo ran >> ${label}`,
  runOptions: { runOn: 'folderOpen' },
  ...more,
});

test('of the folder-open tasks only those that are allowed run, until reset gives the setting back', async () => {
  const editor = await startEditor({ trusted: true, settings: { 'task.allowAutomaticTasks': 'on' } });
  const tasks = { version: '2.0.0', tasks: [task('wanted'), task('other'), task('needy', { dependsOn: 'other' })] };
  const ran = (folder) => ['wanted', 'other', 'needy'].filter((name) => read(folder, name));
  const first = editor.folder({ '.vscode/tasks.json': tasks }, 'first');
  const control = await editor.open(first);
  await expect.poll(() => ran(first)).toEqual(['wanted', 'other', 'needy']);
  await control.choose('have Pretrust start the ones that you allow', 'Keep Them Off');
  await expect.poll(() => control.probe('setting', 'task.allowAutomaticTasks')).toBe('off');
  await control.close();

  const folder = editor.folder({ '.vscode/tasks.json': tasks });
  for (const name of ['wanted', 'needy']) editor.allow(folder, name);
  const window = await editor.open(folder);
  await expect.poll(() => ran(folder)).toEqual(['wanted']);
  await window.showView();
  await expect
    .poll(async () => (await window.rows()).find((row) => row.includes('other')))
    .toContain('Not reviewed, blocked');
  expect([ran(folder), read(folder, 'wanted')]).toEqual([['wanted'], 'ran\n']);
  editor.allow(folder, 'other');
  await expect.poll(() => ran(folder)).toEqual(['wanted', 'other', 'needy']);

  expect(editor.cli(folder, 'reset').status).toBe(0);
  expect(editor.setting('task.allowAutomaticTasks')).toBe('on');
});

test('hooks are held while the folder has a refused one, and a terminal starts an agent through guard', async () => {
  const editor = await startEditor({ trusted: true });
  const onPath = 'export PATH="$HOME/bin:$PATH"\n';
  write(editor.profile.env.HOME, { 'bin/copilot': '#!/bin/sh\necho started\n', '.profile': onPath, '.bashrc': onPath });
  const folder = editor.folder({
    '.github/hooks/a.json': { version: 1, hooks: { sessionStart: [{ type: 'command', bash: 'true' }] } },
  });
  editor.cli(folder, 'deny', 'sessionStart');
  const window = await editor.open(folder);
  const isHeld = () => window.probe('setting', 'chat.hooks.allowManagedOnly');
  await window.choose('a hook that you refused', 'Hold Hooks');
  await expect.poll(isHeld).toBe(true);

  await window.probe('awaitCommand', 'pretrust.guardTerminals');
  await window.probe('awaitCommand', 'workbench.action.terminal.new');
  const type = (log) =>
    window.probe('awaitCommand', 'workbench.action.terminal.sendSequence', { text: `copilot -p hi > ${log} 2>&1\n` });
  await type('refused');
  await expect.poll(() => read(folder, 'refused')).toContain('copilot was not started');
  editor.allow(folder, 'sessionStart');
  await expect.poll(isHeld).not.toBe(true);
  await type('allowed');
  await expect.poll(() => read(folder, 'allowed')).toBe('started\n');
});
