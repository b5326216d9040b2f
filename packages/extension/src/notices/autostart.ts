import { withSetting } from '@pretrust/core';
import type { EditorWindow } from '@pretrust/enforcement';
import { editText } from '@pretrust/system';
import * as vscode from 'vscode';
import { notify } from '../ui/notify.ts';

export const AUTOSTART = 'chat.mcp.autostart';
const DECLINED = 'autostart offer declined';

/** The gate may be writing this file too, and the editor's own `update` does not take its lock. */
export async function setAutostartNever({ settingsFile, reloadSettings }: EditorWindow): Promise<void> {
  await editText(settingsFile, (text) => withSetting(settingsFile, text, AUTOSTART, 'never'));
  await reloadSettings();
}

export function offerAutostartNever(memory: vscode.Memento, window: EditorWindow): void {
  const setting = vscode.workspace.getConfiguration().inspect<string>(AUTOSTART);
  // An editor without the setting has no default for it.
  if (setting?.defaultValue === undefined) return;
  const overridden = setting.workspaceValue !== undefined && setting.workspaceValue !== 'never';
  const override = `This folder's settings override ${AUTOSTART}, so here a chat message starts the servers that you allow.`;
  if (setting.globalValue === 'never') {
    if (overridden) notify('warning', override);
  } else if (!memory.get(DECLINED)) {
    notify(
      'info',
      `VS Code starts MCP servers when you send a chat message. Set ${AUTOSTART} to "never", so that you start each one yourself?${overridden ? ` ${override}` : ''}`,
      {
        'Set to Never': () => setAutostartNever(window),
        'Not Now': () => undefined,
        "Don't Ask Again": () => memory.update(DECLINED, true),
      },
    );
  }
}
