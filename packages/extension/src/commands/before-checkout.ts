// Reports on what is not checked out. The CLI does the work, away from the process that runs the gate.
import { brief } from '@pretrust/core/text';
import { branchesIn, type Context } from '@pretrust/system';
import * as vscode from 'vscode';
import { withoutIcons } from '../ui/notify.ts';
import type { Pages } from '../ui/pages.ts';
import { runCli } from '../ui/run-cli.ts';

async function pickFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open a repository first.');
  return folders.length === 1 ? folders[0] : vscode.window.showWorkspaceFolderPick();
}

async function pickRevision(context: Context, root: string): Promise<string | undefined> {
  const title = 'Review a Branch Before Checkout';
  // The whole ref is passed on, since a tag of the same name would otherwise win.
  const branches = branchesIn(context, root).map((ref) => ({
    label: withoutIcons(brief(ref.replace(/^refs\/\w+\//, ''))),
    ref,
  }));
  const other = { label: 'Another revision…', ref: undefined, alwaysShow: true };
  const picked = await vscode.window.showQuickPick([...branches, other], {
    title,
    placeHolder: 'A branch that you have fetched',
  });
  return (
    picked && (picked.ref ?? (await vscode.window.showInputBox({ title, prompt: 'A tag, a commit or FETCH_HEAD' })))
  );
}

export async function reviewBranch(extension: vscode.ExtensionContext, context: Context, pages: Pages): Promise<void> {
  const root = (await pickFolder())?.uri.fsPath;
  const revision = root && (await pickRevision(context, root));
  if (!root || !revision) return;
  const args = ['scan', `--rev=${revision}`, `--base-rev=HEAD...${revision}`, '--verbose', '--', root];
  // The summary comes last for a terminal, which leaves the end in view. A document opens at its top.
  const paragraphs = (await runCli(extension, 'Reviewing the branch', args)).trimEnd().split('\n\n');
  await pages.show('Pretrust branch review', `${[...paragraphs.splice(-1), ...paragraphs].join('\n\n')}\n`);
}

export async function previewRepository(extension: vscode.ExtensionContext, pages: Pages): Promise<void> {
  const url = await vscode.window.showInputBox({
    title: 'Preview a Repository',
    prompt: 'A git URL, or the address of a pull request',
    ignoreFocusOut: true,
  });
  if (url?.trim())
    await pages.show(
      'Pretrust preview',
      await runCli(extension, 'Fetching the repository', ['preview', '--', url.trim()]),
    );
}
