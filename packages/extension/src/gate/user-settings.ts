// The user's settings as the running editor sees them.
import path from 'node:path';
import { ALLOW_LIST, DENY_LIST, type EditorServer, entriesIn, entryKey, keysThatStop } from '@pretrust/core';
import * as vscode from 'vscode';

/** Application settings live in the default profile, whichever profile the window uses. */
export function userSettingsFile({ globalStorageUri }: vscode.ExtensionContext): string {
  const profile = path.resolve(globalStorageUri.fsPath, '..', '..');
  const user = path.basename(path.dirname(profile)) === 'profiles' ? path.resolve(profile, '..', '..') : profile;
  return path.join(user, 'settings.json');
}

/** The read-back: the entries that this window enforces right now. */
export function effectiveEntries(): Set<string> {
  return new Set(entriesIn(vscode.workspace.getConfiguration().get(DENY_LIST)).map(entryKey));
}

/** Whether this window has an allow list, as in strict mode, and nothing on it could match the server. */
export function isOffAllowList(server: EditorServer): boolean {
  const list = vscode.workspace.getConfiguration().get(ALLOW_LIST);
  if (!Array.isArray(list) || !hasDenyList() || !server.entry || 'serverName' in server.entry) return false;
  const listed = entriesIn(list).map(entryKey);
  return !listed.some((key) => key.includes('*') || keysThatStop(server).includes(key));
}

/** A folder can change what `get` returns even for an application setting, but not this. */
export function userValue<T>(key: string): T | undefined {
  return vscode.workspace.getConfiguration().inspect<T>(key)?.globalValue;
}

/**
 * The editor can take seconds to notice a write to its settings. It reads them at once after a file operation on the
 * URI by which it knows them, and after an `update`. Copying a file onto itself and clearing a setting that is not
 * set are both that and write nothing. Either can be the slower one while a window loads.
 */
export async function reloadSettings(file: string): Promise<void> {
  const uri = vscode.Uri.file(file).with({ scheme: vscode.env.remoteName ? 'vscode-remote' : 'vscode-userdata' });
  await Promise.allSettled([
    vscode.workspace.fs.copy(uri, uri, { overwrite: true }),
    vscode.workspace.getConfiguration().update('pretrust.reload', undefined, vscode.ConfigurationTarget.Global),
  ]);
}

/** Before 1.130 the list reads back, but nothing enforces it. */
export function hasDenyList(): boolean {
  const [major = 0, minor = 0] = vscode.version.split('.').map(Number);
  return major > 1 || minor >= 130;
}
