import path from 'node:path';
import { diskHost, rootToScan } from '@pretrust/system';
import * as vscode from 'vscode';

/** The path of a folder or a file of the window, as Pretrust's reports spell it. */
export function placeOf(uri: vscode.Uri): string {
  const top = path.resolve((vscode.workspace.getWorkspaceFolder(uri) ?? { uri }).uri.fsPath);
  return path.resolve(rootToScan(diskHost(), top), path.relative(top, uri.fsPath));
}
