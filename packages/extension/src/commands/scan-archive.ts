import * as vscode from 'vscode';
import type { Pages } from '../ui/pages.ts';
import { runCli } from '../ui/run-cli.ts';

/** In the CLI, since an archive can take more time and memory than the gate's process can spare. */
export async function scanArchive(context: vscode.ExtensionContext, pages: Pages, given?: vscode.Uri): Promise<void> {
  const filters = { Archives: ['zip', 'tar', 'gz', 'tgz'] };
  const archive =
    given ?? (await vscode.window.showOpenDialog({ title: 'Scan Archive', openLabel: 'Scan', filters }))?.[0];
  if (archive)
    await pages.show(
      'Pretrust archive report',
      await runCli(context, 'Scanning the archive', ['scan', archive.fsPath]),
    );
}
