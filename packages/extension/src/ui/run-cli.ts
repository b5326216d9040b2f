import { fork } from 'node:child_process';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';

/** Runs the bundled CLI and gives its report. With no report, its complaint is thrown. */
export async function runCli(
  { extensionPath }: vscode.ExtensionContext,
  title: string,
  args: readonly string[],
  cwd = extensionPath,
): Promise<string> {
  const [report, errors] = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => {
    const child = fork(`${extensionPath}/cli/pretrust.cjs`, args, { cwd, execArgv: [], silent: true });
    return Promise.all([child.stdout, child.stderr].map((stream) => (stream ? text(stream) : '')));
  });
  if (!report) throw new Error(errors?.replace(/^pretrust: /, '').trim() || `${title} ended without a report.`);
  return report;
}
