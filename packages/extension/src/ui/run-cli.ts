import { type ChildProcess, execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { withoutLinks } from '@pretrust/core/text';
import { orUndefined } from '@pretrust/system';
import * as vscode from 'vscode';

/** With all that it has started, since git leaves its helper for the connection running. */
function stop({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform !== 'win32') orUndefined(() => process.kill(-pid));
  else
    execFile(`${process.env.SystemRoot}\\System32\\taskkill.exe`, ['/T', '/F', '/PID', String(pid)], () => undefined);
}

/** Runs the bundled CLI and gives its report. With no report, its complaint is thrown. */
export async function runCli(
  { extensionPath }: vscode.ExtensionContext,
  title: string,
  args: readonly string[],
  cwd = extensionPath,
): Promise<string> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const [report, errors] = await vscode.window.withProgress(options, async (progress, cancelled) => {
    // Git has no terminal here on which to ask for a password.
    const env = { ...process.env, GIT_TERMINAL_PROMPT: '0' };
    const detached = process.platform !== 'win32';
    const child = fork(`${extensionPath}/cli/pretrust.cjs`, args, { cwd, env, execArgv: [], silent: true, detached });
    child.on('message', (line) => progress.report({ message: withoutLinks(String(line)) }));
    cancelled.onCancellationRequested(() => stop(child));
    const streams = [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : ''));
    const [printed] = await Promise.all([Promise.all(streams), once(child, 'exit')]);
    if (cancelled.isCancellationRequested) throw new vscode.CancellationError();
    if (child.signalCode) throw new Error(`${title} was ended by ${child.signalCode} before its report was whole.`);
    return printed;
  });
  if (!report) throw new Error(errors?.replace(/^pretrust: /, '').trim() || `${title} ended without a report.`);
  return report;
}
