import { brief, Folder, withoutVoidingKeys } from '@pretrust/core';
import { diskHost } from '@pretrust/system';
import * as vscode from 'vscode';
import { scopes } from '../gate/scopes.ts';

/** Edits through the editor, so that its Undo brings the setting back. */
export async function removeVoidingKeys(file: string): Promise<void> {
  const folders = scopes().map(({ root }) => new Folder(diskHost(), root));
  const inWorkspace = folders.some((folder) => folder.isInside(folder.root, folder.realPath(file) ?? file));
  if (!inWorkspace)
    throw new Error(`${brief(file)} was left alone, because it is a link to a file outside the folder.`);
  const { document } = await vscode.window.showTextDocument(vscode.Uri.file(file));
  const text = document.getText();
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(0), document.positionAt(text.length)),
    withoutVoidingKeys(file, text),
  );
  if (!(await vscode.workspace.applyEdit(edit)) || !(await document.save()))
    throw new Error(`${brief(file)} could not be saved.`);
}
