import { withoutVoidingKeys } from '@pretrust/core';
import { Folder, type Host, leftAlone } from '@pretrust/core/model';
import { brief } from '@pretrust/core/text';
import type { Scope } from '@pretrust/enforcement';
import * as vscode from 'vscode';

/** Edits through the editor, so that its Undo brings the setting back. */
export async function removeVoidingKeys(host: Host, scopes: readonly Scope[], file: string): Promise<void> {
  const folders = scopes.map(({ root }) => new Folder(host, root));
  const inWorkspace = folders.some((folder) => folder.isInside(folder.root, folder.realPath(file) ?? file));
  if (!inWorkspace) throw leftAlone(brief(file), 'it is a link to a file outside the folder');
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
