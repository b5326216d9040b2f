// Every notification goes through here, because a toast renders `[text](command:...)` as a live link.

import { messageOf } from '@pretrust/core/model';
import { withoutLinks } from '@pretrust/core/text';
import * as vscode from 'vscode';

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

export type Actions = Readonly<Record<string, () => unknown>>;

/** Does not wait for an answer: a notification may never get one. */
export function notify(level: keyof typeof SHOW, message: string, actions: Actions = {}): void {
  void SHOW[level](withoutLinks(message), ...Object.keys(actions)).then((choice = '') =>
    reporting(async () => actions[choice]?.()),
  );
}

/** Runs an action and tells the user if it fails. */
export async function reporting(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) notify('error', `Pretrust: ${messageOf(error)}`);
  }
}

/** Labels and tooltips turn `$(name)` into an icon. */
export const withoutIcons = (text: string): string => text.replace(/\$\([\w~-]+\)/g, '\\$&');

/** The user's settings in a remote window have a URI in place of a path. */
export const openFile = (file: string): Thenable<unknown> =>
  vscode.window.showTextDocument(file.startsWith('vscode-userdata:') ? vscode.Uri.parse(file) : vscode.Uri.file(file));

/** Gives a test that is true the first time that it is asked about each topic. */
export function firstTimes(): (topic: string) => boolean {
  const seen = new Set<string>();
  return (topic) => !seen.has(topic) && Boolean(seen.add(topic));
}
