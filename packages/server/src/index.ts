// The language server: the core's findings as diagnostics, for any editor.

import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { mayHoldConfig } from '@pretrust/core';
import { Folder, foldCase, messageOf, type Report, uniqueBy } from '@pretrust/core/model';
import { openContext, orUndefined } from '@pretrust/system';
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
import { actionsAt, MUTE_COMMAND, muteRecord } from './actions.ts';
import { DECIDE_COMMAND, decide, decisionActions } from './decisions.ts';
import { diagnosticsOf } from './diagnostics.ts';
import { hoverAt } from './hover.ts';
import { type InitializationOptions, REPORT_NOTIFICATION, REPORTS_REQUEST } from './protocol.ts';
import { type Listener, ScannedFolder, type Target } from './scanned-folder.ts';

/** Undefined for anything that is not a file. */
const pathOf = (uri: string): string | undefined => orUndefined(() => path.resolve(fileURLToPath(uri)));

export function serve(rulePages: string): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const context = openContext();
  const folders = new Map<string, ScannedFolder>();
  const buffers = new Map<string, string>();
  let options: InitializationOptions = {};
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
    buffers,
    onReport: publish,
    onSavedReport: (report) => options.reportOn && void connection.sendNotification(REPORT_NOTIFICATION, report),
    onError: (error) => connection.window.showErrorMessage(`Pretrust could not scan this folder: ${messageOf(error)}`),
  };

  function add(root: string | undefined, more: Partial<Target> = {}): void {
    const key = more.key ?? root;
    if (root && key && !folders.has(key))
      folders.set(key, new ScannedFolder({ ...more, root, key }, context, listener));
  }

  function setBuffer(uri: string, text: string | undefined): void {
    const file = pathOf(uri);
    if (!file) return;
    if (text === undefined) buffers.delete(file);
    else buffers.set(file, text);
    for (const folder of folders.values()) folder.bufferChanged(file);
    if (text !== undefined && !hasWorkspace) addProjectOf(file);
  }

  /** Some editors open a file with no workspace around it. */
  function addProjectOf(file: string): void {
    const named = new Folder(context.host, path.dirname(file))
      .ancestors(file)
      .find((entry) => mayHoldConfig(foldCase(path.basename(entry))));
    add(named && path.dirname(named), { topOnly: true });
  }

  const reports = (): Report[] => [...folders.values()].flatMap((folder) => folder.current().report ?? []);

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities, initializationOptions }) => {
    options = initializationOptions ?? {};
    hasWorkspace = Boolean(workspaceFolders?.length || rootUri);
    connection.onInitialized(() => {
      for (const uri of workspaceFolders?.map((folder) => folder.uri) ?? (rootUri ? [rootUri] : [])) add(pathOf(uri));
      for (const target of options.reportOn ?? []) add(target.root, target);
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
        for (const { uri } of added) add(pathOf(uri));
        publish();
      });
    });
    return {
      serverInfo: { name: 'Pretrust' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        hoverProvider: true,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
        executeCommandProvider: { commands: [MUTE_COMMAND, ...(options.reportOn ? [] : [DECIDE_COMMAND])] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const folder of folders.values()) folder.filesChanged(changes.flatMap(({ uri }) => pathOf(uri) ?? []));
  });
  connection.onRequest(REPORTS_REQUEST, ({ rescan }: { rescan: boolean }) =>
    [...folders.values()].flatMap((folder) => folder.current(rescan).saved ?? []),
  );
  connection.onHover(({ textDocument, position }) =>
    reports()
      .map((report) => hoverAt(report, pathOf(textDocument.uri) ?? '', position))
      .find(Boolean),
  );
  connection.onCodeAction(({ textDocument: { uri }, range }) => {
    const document = documents.get(uri);
    const actions = document
      ? reports().flatMap((report) => actionsAt(report, pathOf(uri) ?? '', document, range))
      : [];
    // The extension has its own ways to decide.
    const decisions = options.reportOn
      ? []
      : reports().flatMap((report) => decisionActions(report, pathOf(uri) ?? '', range));
    return uniqueBy([...actions, ...decisions], ({ title }) => title);
  });
  connection.onExecuteCommand(async ({ command, arguments: args = [] }) => {
    const saved = (): Report[] => [...folders.values()].flatMap((folder) => folder.current(true).saved ?? []);
    if (command === DECIDE_COMMAND) return decide(context, connection.window, saved(), args);
    const [fingerprint, wholeRule] = args;
    for (const record of reports().flatMap((report) => muteRecord(context.host, report, fingerprint, wholeRule) ?? []))
      await context.store.mutes.put(record);
  });
  documents.onDidChangeContent(({ document }) => setBuffer(document.uri, document.getText()));
  documents.onDidClose(({ document }) => setBuffer(document.uri, undefined));
  documents.listen(connection);
  connection.listen();
}
