// The gate's only contact with VS Code's API.

import path from 'node:path';
import { type CheckedServer, type Scope, WORKSPACE_FILES } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import type { GateWindow } from './gate.ts';

export function vscodeWindow(
  { globalStorageUri, extensionPath }: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): GateWindow {
  // Application settings live in the default profile, whichever profile the window uses.
  const profile = path.resolve(globalStorageUri.fsPath, '..', '..');
  const user = path.basename(path.dirname(profile)) === 'profiles' ? path.resolve(profile, '..', '..') : profile;
  const settingsFile = path.join(user, 'settings.json');
  return {
    version: vscode.version,
    settingsFile,
    extensionsFolder: path.dirname(extensionPath),
    isRemote: vscode.env.remoteName !== undefined && vscode.env.uiKind === vscode.UIKind.Desktop,
    isTrusted: vscode.workspace.isTrusted,
    log,
    scopes,
    workspaceFile,
    stopServer,
    setting: (key) => vscode.workspace.getConfiguration().get(key),
    hasUnsavedSettings: () =>
      vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && uri.fsPath === settingsFile),
    reloadSettings: () => reloadSettings(settingsFile),
    label: (file) => vscode.workspace.asRelativePath(file),
  };
}

const workspaceFile = (): string | undefined =>
  vscode.workspace.workspaceFile?.scheme === 'file' ? vscode.workspace.workspaceFile.fsPath : undefined;

function scopes(): Scope[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  const found = folders.map(({ uri, index }) => ({
    root: path.resolve(uri.fsPath),
    key: path.resolve(uri.fsPath),
    index,
  }));
  const file = workspaceFile();
  if (!file || found.some(({ root }) => root === path.dirname(file))) return found;
  return [...found, { root: path.dirname(file), key: file, only: WORKSPACE_FILES }];
}

async function stopServer({ file, name, scope: { index = 0 } }: CheckedServer): Promise<void> {
  const directory = path.basename(path.dirname(file)).toLowerCase();
  let collection = directory === '.cursor' ? `cursor-workspace.${index}` : `mcp.config.ws${index}`;
  if (path.basename(file).toLowerCase() === '.mcp.json') collection = `workspace-dot-mcp.${index}`;
  if (file.endsWith('.code-workspace')) collection = 'mcp.config.workspace';
  // Editors from before MCP have no such command.
  await Promise.allSettled([vscode.commands.executeCommand('workbench.mcp.stopServer', `${collection}.${name}`)]);
}

/**
 * The editor can take seconds to notice a write to its settings. It reads them at once after a file operation on the
 * URI by which it knows them, and after an `update`. Copying a file onto itself and clearing a setting that is not
 * set are both that and write nothing. Either can be the slower one while a window loads.
 */
async function reloadSettings(file: string): Promise<void> {
  const uri = vscode.Uri.file(file).with({ scheme: vscode.env.remoteName ? 'vscode-remote' : 'vscode-userdata' });
  await Promise.allSettled([
    vscode.workspace.fs.copy(uri, uri, { overwrite: true }),
    vscode.workspace.getConfiguration().update('pretrust.reload', undefined, vscode.ConfigurationTarget.Global),
  ]);
}

/** A folder can change what `get` returns even for an application setting, but not this. */
export function userValue<T>(key: string): T | undefined {
  return vscode.workspace.getConfiguration().inspect<T>(key)?.globalValue;
}
