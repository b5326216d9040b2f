// A bundle of its own: it is half of the extension's code, and the gate must not wait for it to load.
import {
  CATCH_UP_REQUEST,
  type FolderReport,
  type InitializationOptions,
  REPORT_NOTIFICATION,
} from '@pretrust/server/protocol';
import type * as vscode from 'vscode';
import {
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';

export const nodeClient = (
  { extensionPath }: vscode.ExtensionContext,
  options: LanguageClientOptions,
): LanguageClient =>
  new LanguageClient(
    'pretrust',
    'Pretrust',
    // By default the server would start in the folder that it is to judge.
    {
      module: `${extensionPath}/cli/pretrust.cjs`,
      args: ['lsp'],
      transport: TransportKind.stdio,
      options: { cwd: extensionPath },
    },
    options,
  );

/** Gives the function that makes the server send the reports that have changed. */
export async function startLanguageClient(
  extension: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  initializationOptions: InitializationOptions,
  onReport: (report: FolderReport) => void,
): Promise<(rescan: boolean) => Promise<string[]>> {
  const client = nodeClient(extension, {
    // By scheme alone, since a folder's `files.associations` can change any file's language.
    documentSelector: [{ scheme: 'file' }],
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    initializationOptions,
  });
  client.onNotification(REPORT_NOTIFICATION, onReport);
  extension.subscriptions.push(client);
  await client.start();
  return (rescan) => client.sendRequest(CATCH_UP_REQUEST, { rescan });
}
