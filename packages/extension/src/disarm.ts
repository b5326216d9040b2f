import { brief, clip, count, Folder, planDisarm } from '@pretrust/core';
import { disarm, disarmedFiles, diskHost, rearm, type Store } from '@pretrust/system';
import * as vscode from 'vscode';
import { notify } from './notify.ts';
import { confirmChanges } from './review/modals.ts';

async function folderOf(uri: vscode.Uri | undefined): Promise<Folder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const chosen =
    (uri && vscode.workspace.getWorkspaceFolder(uri)) ??
    (folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0]);
  return chosen && new Folder(diskHost(), chosen.uri.fsPath);
}

export async function disarmFolder(store: Store, uri?: vscode.Uri): Promise<void> {
  const folder = await folderOf(uri);
  if (!folder) return;
  const plan = planDisarm(folder, store.decisions);
  const left = plan.left.map((line) => `Not disarmed: ${line}.`);
  if (plan.steps.length === 0) {
    return left.length > 0
      ? notify('warning', clip(left.join(' '), 600))
      : notify('info', 'No git key or hook here is rated a warning or an error.');
  }
  const notes = [...left, 'A backup is kept outside the folder.'];
  if (!(await confirmChanges("Switch off this folder's git programs?", plan.changes, notes, 'Disarm'))) return;
  await disarm(store.backups, folder, plan);
  const message = `Pretrust switched off ${count(plan.changes.length, 'git program')}.${left.length > 0 ? ' Something is still on; see Problems.' : ''}`;
  notify(left.length > 0 ? 'warning' : 'info', message, { Undo: () => undoDisarm(store, uri) });
}

export async function undoDisarm(store: Store, uri?: vscode.Uri): Promise<void> {
  const folder = await folderOf(uri);
  if (!folder) return;
  const changes = disarmedFiles(store.backups, folder).map(
    (file) => `Restore ${brief(folder.relative(file, folder.realRoot))}`,
  );
  if (changes.length === 0) notify('info', 'Nothing has been disarmed in this folder.');
  else if (await confirmChanges('Let git run these programs again?', changes, [], 'Restore'))
    await rearm(store.backups, folder);
}

/** The quick fix on a flagged git key or hook. */
export const disarmFix: vscode.CodeActionProvider = {
  provideCodeActions({ uri }, _range, { diagnostics }) {
    const flagged = diagnostics.filter(
      ({ source, code, severity }) =>
        source === 'Pretrust' &&
        typeof code === 'object' &&
        code.value === 'git-program' &&
        severity <= vscode.DiagnosticSeverity.Warning,
    );
    const action = new vscode.CodeAction("Disarm this folder's git programs…", vscode.CodeActionKind.QuickFix);
    action.diagnostics = flagged;
    action.command = { title: action.title, command: 'pretrust.disarm', arguments: [uri] };
    return flagged.length > 0 ? [action] : [];
  },
};
