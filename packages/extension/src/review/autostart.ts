import * as vscode from 'vscode';
import { notify } from '../notify.ts';

export const AUTOSTART = 'chat.mcp.autostart';
const DECLINED = 'autostart offer declined';

export function offerAutostartNever(memory: vscode.Memento): void {
  const configuration = vscode.workspace.getConfiguration();
  const setting = configuration.inspect<string>(AUTOSTART);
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
        'Set to Never': () => configuration.update(AUTOSTART, 'never', vscode.ConfigurationTarget.Global),
        'Not Now': () => undefined,
        "Don't Ask Again": () => memory.update(DECLINED, true),
      },
    );
  }
}
