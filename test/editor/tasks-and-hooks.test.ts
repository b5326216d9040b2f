// What the editor runs besides servers: folder-open tasks, hooks, and agents in its terminals.
import fs from 'node:fs';
import path from 'node:path';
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
  // The control. Pretrust leaves the setting alone while the user has such a task of their own.
  const own = path.join(editor.settingsFile, '../tasks.json');
  fs.writeFileSync(own, JSON.stringify({ version: '2.0.0', tasks: [task('own')] }));
  const first = editor.folder({ '.vscode/tasks.json': tasks }, 'first');
  const control = await editor.open(first);
  await expect.poll(() => ran(first)).toEqual(['wanted', 'other', 'needy']);
  expect(await control.modal('whenever this folder opens?')).toContain('Not enforced');
  await control.close();
  fs.rmSync(own);

  const folder = editor.folder({ '.vscode/tasks.json': tasks });
  const window = await editor.open(folder);
  expect(await window.modal('Start task "wanted"')).toContain('Blocked: in VS Code until you allow it');
  await window.answer('"wanted"', 'Allow');
  await window.press('"other"', 'Enter');
  await window.answer('"needy"', 'Allow');
  await expect.poll(() => ran(folder)).toEqual(['wanted']);
  await window.notification('tasks may have run already');
  await window.showView();
  await expect
    .poll(async () => (await window.rows()).find((row) => row.includes('other')))
    .toContain('Refused, blocked');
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
    '.github/hooks/b.json': { version: 1, hooks: { sessionEnd: [{ type: 'command', bash: 'true' }] } },
  });
  editor.cli(folder, 'deny', 'sessionStart');
  const window = await editor.open(folder);
  const isHeld = () => window.probe('setting', 'chat.hooks.allowManagedOnly');
  await expect.poll(isHeld).toBe(true);
  // Once the hold would stop an allowed hook, it takes the user's word.
  editor.allow(folder, 'sessionEnd');
  await expect.poll(isHeld).not.toBe(true);
  await window.choose('a hook that you refused', 'Hold All Hooks');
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
