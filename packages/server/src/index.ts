// The language server: the core's findings as diagnostics, for any editor.

import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  Folder,
  fold,
  INVENTORY_NOTIFICATION,
  mayHoldConfig,
  messageOf,
  overlay,
  type Report,
  uniqueBy,
} from '@pretrust/core';
import { diskHost, orUndefined, Store, stateFolder } from '@pretrust/system';
import {
  CodeActionKind,
  createConnection,
  type Diagnostic,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  TextDocuments,
  WatchKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { actionsAt, QUIET_COMMAND, quietRecord } from './actions.ts';
import { diagnosticsOf } from './diagnostics.ts';
import { hoverAt } from './hover.ts';
import { type Listener, ScannedFolder } from './scanned-folder.ts';

/** Undefined for anything that is not a file. */
const pathOf = (uri: string): string | undefined => orUndefined(() => path.resolve(fileURLToPath(uri)));

export function serve(rulePages: string): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const store = new Store(stateFolder(diskHost()));
  const folders = new Map<string, ScannedFolder>();
  const buffers = new Map<string, Uint8Array>();
  let hasWorkspace = false;
  let published = new Map<string, string>();

  function publish(): void {
    const byFile = new Map<string, Diagnostic[]>([...published.keys()].map((file) => [file, []]));
    for (const { report } of folders.values()) {
      for (const [file, diagnostics] of report ? diagnosticsOf(report, rulePages) : [])
        byFile.set(file, [...(byFile.get(file) ?? []), ...diagnostics]);
    }
    const earlier = published;
    published = new Map();
    for (const [file, all] of byFile) {
      // Folders of a window can nest, or share a repository.
      const diagnostics = uniqueBy(all, ({ range, message }) => JSON.stringify([range, message]));
      const text = JSON.stringify(diagnostics);
      if (diagnostics.length > 0) published.set(file, text);
      if (text !== earlier.get(file)) void connection.sendDiagnostics({ uri: pathToFileURL(file).href, diagnostics });
    }
  }

  const listener: Listener = {
    host: () => overlay(diskHost(), buffers),
    buffers: () => buffers.keys(),
    onReport: publish,
    onInventory: (root, inventory) => void connection.sendNotification(INVENTORY_NOTIFICATION, { root, inventory }),
    onError: (error) => connection.window.showErrorMessage(`Pretrust could not scan this folder: ${messageOf(error)}`),
  };

  function add(uri: string): void {
    const root = pathOf(uri);
    if (root && !folders.has(root)) folders.set(root, new ScannedFolder(root, store, listener));
  }

  function setBuffer(uri: string, text: string | undefined): void {
    const file = pathOf(uri);
    if (!file) return;
    if (text === undefined) buffers.delete(file);
    else buffers.set(file, Buffer.from(text));
    for (const folder of folders.values()) folder.bufferChanged(file);
    if (text !== undefined && !hasWorkspace) addProjectOf(file);
  }

  /** Some editors open a file with no workspace around it. */
  function addProjectOf(file: string): void {
    const named = new Folder(diskHost(), path.dirname(file))
      .ancestors(file)
      .find((entry) => mayHoldConfig(fold(path.basename(entry))));
    const root = named && path.dirname(named);
    if (root && !folders.has(root)) folders.set(root, new ScannedFolder(root, store, listener, false));
  }

  const reports = (): Report[] => [...folders.values()].flatMap((folder) => folder.current() ?? []);

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    hasWorkspace = Boolean(workspaceFolders?.length || rootUri);
    connection.onInitialized(() => {
      for (const uri of workspaceFolders?.map((folder) => folder.uri) ?? (rootUri ? [rootUri] : [])) add(uri);
      if (capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
        void connection.client.register(DidChangeWatchedFilesNotification.type, {
          watchers: [{ globPattern: '**', kind: WatchKind.Create }],
        });
      }
      if (!capabilities.workspace?.workspaceFolders) return;
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const root of removed.flatMap(({ uri }) => pathOf(uri) ?? [])) {
          folders.get(root)?.dispose();
          folders.delete(root);
        }
        for (const { uri } of added) add(uri);
        publish();
      });
    });
    return {
      serverInfo: { name: 'Pretrust' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        hoverProvider: true,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
        executeCommandProvider: { commands: [QUIET_COMMAND] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const folder of folders.values()) folder.filesChanged(changes.flatMap(({ uri }) => pathOf(uri) ?? []));
  });
  connection.onHover(({ textDocument, position }) =>
    reports()
      .map((report) => hoverAt(report, pathOf(textDocument.uri) ?? '', position))
      .find(Boolean),
  );
  connection.onCodeAction(({ textDocument: { uri }, range }) => {
    const document = documents.get(uri);
    return document
      ? uniqueBy(
          reports().flatMap((report) => actionsAt(report, pathOf(uri) ?? '', document, range)),
          ({ title }) => title,
        )
      : [];
  });
  connection.onExecuteCommand(async ({ arguments: [fingerprint, wholeRule] = [] }) => {
    for (const record of reports().flatMap((report) => quietRecord(report, fingerprint, wholeRule) ?? []))
      await store.quiet.put(record);
  });
  documents.onDidChangeContent(({ document }) => setBuffer(document.uri, document.getText()));
  documents.onDidClose(({ document }) => setBuffer(document.uri, undefined));
  documents.listen(connection);
  connection.listen();
}
