import { fork } from 'node:child_process';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import type { Pages } from './pages.ts';

/** Runs the bundled CLI, since an archive can take more time and memory than the gate's process can spare. */
export async function scanArchive(
  { extensionPath }: vscode.ExtensionContext,
  pages: Pages,
  given?: vscode.Uri,
): Promise<void> {
  const filters = { Archives: ['zip', 'tar', 'gz', 'tgz'] };
  const archive =
    given ?? (await vscode.window.showOpenDialog({ title: 'Scan Archive', openLabel: 'Scan', filters }))?.[0];
  if (!archive) return;
  const [report, errors] = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Scanning the archive' },
    () => {
      const child = fork(`${extensionPath}/cli/pretrust.cjs`, ['scan', archive.fsPath], {
        cwd: extensionPath,
        execArgv: [],
        silent: true,
      });
      return Promise.all([child.stdout, child.stderr].map((stream) => (stream ? text(stream) : '')));
    },
  );
  if (!report) throw new Error(errors?.replace(/^pretrust: /, '').trim() || 'The scan ended without a report.');
  await pages.show('Pretrust archive report', report);
}
