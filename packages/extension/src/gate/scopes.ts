import path from 'node:path';
import { type EditorServer, WORKSPACE_FILES } from '@pretrust/core';
import * as vscode from 'vscode';

/** A directory from which this window loads servers. */
export interface Scope {
  readonly root: string;
  /** What its record is kept under: the folder, or the workspace file. Another window may have that file's directory open. */
  readonly key: string;
  /** The workspace folder's index, which is part of a server's id. */
  readonly index?: number;
  /** Set for the directory of a workspace file that is not itself a folder of the window. */
  readonly only?: readonly string[];
}

const openWorkspaceFile = (): string | undefined =>
  vscode.workspace.workspaceFile?.scheme === 'file' ? vscode.workspace.workspaceFile.fsPath : undefined;

export function scopes(): Scope[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  const found = folders.map(({ uri, index }) => ({
    root: path.resolve(uri.fsPath),
    key: path.resolve(uri.fsPath),
    index,
  }));
  const file = openWorkspaceFile();
  if (!file || found.some(({ root }) => root === path.dirname(file))) return found;
  return [...found, { root: path.dirname(file), key: file, only: WORKSPACE_FILES }];
}

/** Whether a file's settings apply to the whole window. In a multi-root window the folders' own do not. */
export function governsWindow(file: string): boolean {
  return vscode.workspace.workspaceFile ? file === openWorkspaceFile() : !file.endsWith('.code-workspace');
}

export async function stopServer({ file, name }: EditorServer, { index = 0 }: Scope): Promise<void> {
  const directory = path.basename(path.dirname(file)).toLowerCase();
  let collection = directory === '.cursor' ? `cursor-workspace.${index}` : `mcp.config.ws${index}`;
  if (path.basename(file).toLowerCase() === '.mcp.json') collection = `workspace-dot-mcp.${index}`;
  if (file.endsWith('.code-workspace')) collection = 'mcp.config.workspace';
  // Editors from before MCP have no such command.
  await Promise.allSettled([vscode.commands.executeCommand('workbench.mcp.stopServer', `${collection}.${name}`)]);
}
