// The gate's only contact with VS Code's API.

import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CheckedServer, type Scope, type UserSettings, WORKSPACE_FILES } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import { touchSettings } from './find-settings.ts';
import type { GateWindow } from './gate.ts';
import { placeOf } from './places.ts';

const START_PAUSES_MS = [1000, 3000];

export function vscodeWindow(
  { extensionPath }: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  settings: () => UserSettings,
): GateWindow {
  return {
    appName: vscode.env.appName,
    version: vscode.version,
    get settings() {
      return settings();
    },
    extensionsFolder: path.dirname(extensionPath),
    isTrusted: vscode.workspace.isTrusted,
    log,
    scopes,
    workspaceFile,
    startServer,
    stopServer: (server) => serverCommand('stopServer', server),
    setting: (key) => vscode.workspace.getConfiguration().get(key),
    userSetting: userValue,
    // The API reports a policy's value as the default.
    isSetByPolicy: (key) => Array.isArray(vscode.workspace.getConfiguration().inspect(key)?.defaultValue),
    hasUnsavedSettings: () =>
      vscode.workspace.textDocuments.some(
        ({ isDirty, uri }) => isDirty && [uri.fsPath, uri.toString()].includes(settings().file),
      ),
    reloadSettings: () => reloadSettings(settings()),
    label: (file) => vscode.workspace.asRelativePath(file),
  };
}

const workspaceFile = (): string | undefined =>
  vscode.workspace.workspaceFile?.scheme === 'file' ? vscode.workspace.workspaceFile.fsPath : undefined;

function scopes(): Scope[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  const found = folders.map(({ uri, index }): Scope => {
    const root = placeOf(uri);
    return { root, key: root, index, ...(root !== uri.fsPath && { isRespelled: true }) };
  });
  const file = workspaceFile();
  if (!file) return found;
  const root = placeOf(vscode.Uri.file(path.dirname(file)));
  return found.some((scope) => scope.root === root) ? found : [...found, { root, key: file, only: WORKSPACE_FILES }];
}

function serverId({ file, name, scope: { index = 0 } }: CheckedServer): string {
  const directory = path.basename(path.dirname(file)).toLowerCase();
  let collection = directory === '.cursor' ? `cursor-workspace.${index}` : `mcp.config.ws${index}`;
  if (path.basename(file).toLowerCase() === '.mcp.json') collection = `workspace-dot-mcp.${index}`;
  if (file.endsWith('.code-workspace')) collection = 'mcp.config.workspace';
  return `${collection}.${name}`;
}

/** A settings file that was written a moment earlier can still be on its way in, and would cancel a try. */
async function startServer(server: CheckedServer): Promise<void> {
  // VS Code ignores `dev` in other clients' files.
  if (!serverId(server).startsWith('mcp.config.')) return;
  await serverCommand('startServer', server);
  for (const pause of START_PAUSES_MS) {
    await sleep(pause);
    await serverCommand('startServer', server);
  }
}

async function serverCommand(command: string, server: CheckedServer): Promise<void> {
  // Editors from before MCP have no such command.
  await Promise.allSettled([vscode.commands.executeCommand(`workbench.mcp.${command}`, serverId(server))]);
}

/**
 * The editor can take seconds to notice a write to its settings. It reads them at once after a file operation on the
 * URI by which it knows them, and after an `update`. Copying a file onto itself and clearing a setting that is not
 * set are both that and write nothing. Either can be the slower one while a window loads.
 */
async function reloadSettings({ file, remote }: UserSettings): Promise<void> {
  const uri = vscode.Uri.file(file).with({ scheme: vscode.env.remoteName ? 'vscode-remote' : 'vscode-userdata' });
  // A remote window writes through the editor, which therefore notices by itself.
  if (!remote) await Promise.allSettled([vscode.workspace.fs.copy(uri, uri, { overwrite: true }), touchSettings()]);
}

/** A folder can change what `get` returns even for an application setting, but not this. */
export function userValue<T>(key: string): T | undefined {
  return vscode.workspace.getConfiguration().inspect<T>(key)?.globalValue;
}
