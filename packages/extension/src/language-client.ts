// A bundle of its own: it is half of the extension's code, and the gate must not wait for it to load.
import type { Inventory } from '@pretrust/core';
import type * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, TransportKind } from 'vscode-languageclient/node';

export interface Wiring {
  readonly log: vscode.LogOutputChannel;
  readonly notification: string;
  readonly onInventory: (root: string, inventory: Inventory) => void;
}

export async function startLanguageClient(
  context: vscode.ExtensionContext,
  { log, notification, onInventory }: Wiring,
): Promise<vscode.Disposable> {
  const client = new LanguageClient(
    'pretrust',
    'Pretrust',
    // By default the server would start in the folder that it is to judge.
    {
      module: context.asAbsolutePath('cli/pretrust.cjs'),
      args: ['lsp'],
      transport: TransportKind.stdio,
      options: { cwd: context.extensionPath },
    },
    // By scheme alone, since a folder's `files.associations` can change any file's language.
    { documentSelector: [{ scheme: 'file' }], outputChannel: log, revealOutputChannelOn: RevealOutputChannelOn.Never },
  );
  client.onNotification(notification, ({ root, inventory }: { root: string; inventory: Inventory }) =>
    onInventory(root, inventory),
  );
  await client.start();
  return client;
}
