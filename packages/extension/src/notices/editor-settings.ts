// The settings of VS Code's own that Pretrust offers to change.

import { isRecord } from '@pretrust/core/model';
import type { EditorWindow } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import type { Memory, Offer } from './offers.ts';

export const AUTOSTART = 'chat.mcp.autostart';
const TRUST = 'security.workspace.trust.enabled';
const AGENTS_WINDOW = 'extensions.supportAgentsWindow';
const DECLINED = 'autostart offer declined';

/** Only the editor knows the open Profile's file. That may be the file which the gate writes, so this takes its lock. */
export function setUserSetting({ settings }: EditorWindow, key: string, value: unknown): Promise<void> {
  return settings.locked(async () =>
    vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global),
  );
}

export function autostartOffers(memory: Memory, window: EditorWindow): Offer[] {
  const setting = vscode.workspace.getConfiguration().inspect<string>(AUTOSTART);
  // An editor without the setting has no default for it.
  if (setting?.defaultValue === undefined) return [];
  const overridden = setting.workspaceValue !== undefined && setting.workspaceValue !== 'never';
  const override = `This folder's settings override ${AUTOSTART}, so here a chat message starts the servers that you allow.`;
  if (setting.globalValue === 'never') {
    const offer = {
      topic: `autostart is overridden in ${window.scopes()[0]?.key}`,
      button: 'Autostart Is On…',
      text: override,
      actions: {},
    };
    return overridden ? [{ ...offer, repeats: true, level: 'warning' }] : [];
  }
  const text = `VS Code starts MCP servers when you send a chat message. Set ${AUTOSTART} to "never", so that you start each one yourself?${overridden ? ` ${override}` : ''}`;
  const actions = {
    'Set to Never': () => setUserSetting(window, AUTOSTART, 'never'),
    'Not Now': () => undefined,
    "Don't Ask Again": () => memory.update(DECLINED, true),
  };
  return memory.get(DECLINED)
    ? []
    : [{ topic: 'autostart', repeats: true, button: 'Turn Off Autostart…', level: 'info', text, actions }];
}

export function trustOffers(window: EditorWindow): Offer[] {
  const text =
    'Workspace Trust is switched off, so git and some MCP servers can run as a folder opens, before Pretrust can ask.';
  const actions = { 'Open Setting': () => vscode.commands.executeCommand('workbench.action.openSettings', TRUST) };
  return window.setting(TRUST) === false ? [{ topic: 'trust is off', level: 'warning', text, actions }] : [];
}

export function agentsWindowOffers(window: EditorWindow, extensionId: string): Offer[] {
  const { defaultValue, globalValue } = vscode.workspace.getConfiguration().inspect(AGENTS_WINDOW) ?? {};
  const chosen = isRecord(globalValue) ? globalValue : {};
  if (defaultValue === undefined || extensionId in chosen) return [];
  const text =
    "VS Code's Agents window runs without extensions, so Pretrust cannot ask about a new server there. Enable Pretrust in it?";
  const actions = {
    Enable: () => setUserSetting(window, AGENTS_WINDOW, { ...chosen, [extensionId]: true }),
    'No Thanks': () => undefined,
  };
  return [{ topic: 'agents window', level: 'info', text, actions }];
}
