// Walks through the demo folder as a new user would. The pictures land in dist/screenshots, and the README's are copies.
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeDemoFolder } from '../../scripts/demo-folder.mjs';
import { startEditor } from './support/editor.ts';

const picture = (name) => path.join(import.meta.dirname, '..', '..', 'dist', 'screenshots', `${name}.png`);

test('the demo folder shows a git modal, a server modal and a diagnostic', async () => {
  const editor = await startEditor({ settings: { 'editor.minimap.enabled': false, 'editor.hover.above': false } });
  const folder = path.join(editor.profile.env.HOME, 'demo');
  writeDemoFolder(folder);
  const window = await editor.open(folder);
  await window.modal('makes git run');
  await window.screenshot(picture('git'));
  await window.answer('makes git run', 'Stay Restricted');

  expect(await window.modal('"docs"?')).toContain('API_TOKEN');
  await window.screenshot(picture('modal'));
  await window.answer('"docs"?', 'Review All');
  await window.picker.getByText('tools/notes.js').waitFor();
  await window.screenshot(picture('review-all'));
  await window.page.keyboard.press('Enter');
  await window.notification('You refused 2 MCP servers');
  await window.notification('Set chat.mcp.autostart');
  await window.screenshot(picture('notifications'));
  expect(await window.page.locator('.notifications-center .notification-list-item').count()).toBe(2);
  await window.choose('You refused 2 MCP servers', 'More Protections…');
  await window.picker.getByText('Agents window').waitFor();
  await window.screenshot(picture('protections'));
  await window.page.keyboard.press('Escape');

  await window.probe('awaitCommand', 'notifications.clearAll');
  await window.probe('open', path.join(folder, '.vscode/mcp.json'));
  await expect.poll(() => window.probe('diagnostics')).toHaveLength(4);
  await window.showView();
  await window.page.mouse.move(200, 400);
  await window.probe('open', path.join(folder, '.vscode/mcp.json'));
  // A hover that opens before the editor has drawn the diagnostic stays without it.
  await expect
    .poll(() => window.page.keyboard.press('Escape').then(() => window.hover('curl')))
    .toContain('downloads a script');
  await window.screenshot(picture('diagnostic'));

  await window.command('workbench.action.openWalkthrough', 'pretrust.pretrust#start');
  for (const step of ['Look before you trust', 'Decide on each server', 'Cover the agents'])
    await window.page.getByText(step).first().waitFor();
  await window.screenshot(picture('walkthrough'));
  // code-server is installed without its native logger, so the channel opens but stays empty.
  await window.command('pretrust.showLog');
  await expect
    .poll(() => window.page.locator('.part.panel select').evaluateAll((all) => all.map(({ value }) => value)))
    .toContain('Pretrust');
});
