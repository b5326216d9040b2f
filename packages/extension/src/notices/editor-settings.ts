// The settings of VS Code's own that Pretrust offers to change.

import { isRecord } from '@pretrust/core/model';
import type { EditorWindow } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import type { Protection } from '../ui/pickers.ts';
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

export function autostartOffer(memory: Memory, window: EditorWindow): Offer | undefined {
  const setting = vscode.workspace.getConfiguration().inspect<string>(AUTOSTART);
  // An editor without the setting has no default for it.
  if (setting?.defaultValue === undefined) return undefined;
  const overridden = setting.workspaceValue !== undefined && setting.workspaceValue !== 'never';
  const override = `This folder's settings override ${AUTOSTART}, so here a chat message starts the servers that you allow.`;
  if (setting.globalValue === 'never') {
    const topic = `autostart is overridden in ${window.scopes()[0]?.key}`;
    return overridden ? { topic, level: 'warning', text: override, actions: {} } : undefined;
  }
  const text = `VS Code starts MCP servers when you send a chat message. Set ${AUTOSTART} to "never", so that you start each one yourself?${overridden ? ` ${override}` : ''}`;
  const actions = {
    'Set to Never': () => setUserSetting(window, AUTOSTART, 'never'),
    'Not Now': () => undefined,
    "Don't Ask Again": () => memory.update(DECLINED, true),
  };
  return memory.get(DECLINED) ? undefined : { topic: 'autostart', level: 'info', text, actions };
}

export function* editorProtections(window: EditorWindow, extensionId: string): Generator<Protection> {
  if (window.setting(TRUST) === false)
    yield {
      topic: 'trust is off',
      label: 'Open the setting that turns Workspace Trust back on',
      detail: 'While it is off, git can run a program as a folder opens, before Pretrust can ask.',
      isRecommended: true,
      turnOn: () => vscode.commands.executeCommand('workbench.action.openSettings', TRUST),
    };
  const { defaultValue, globalValue } = vscode.workspace.getConfiguration().inspect(AGENTS_WINDOW) ?? {};
  const chosen = isRecord(globalValue) ? globalValue : {};
  if (defaultValue !== undefined && !(extensionId in chosen))
    yield {
      topic: 'agents window',
      label: "Enable Pretrust in VS Code's Agents window",
      detail: 'That window runs without extensions, so nothing asks about a new server there.',
      isRecommended: true,
      turnOn: () => setUserSetting(window, AGENTS_WINDOW, { ...chosen, [extensionId]: true }),
    };
}
