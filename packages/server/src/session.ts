// The language server: the core's findings as diagnostics, for any editor.

import { messageOf, type Report, uniqueBy } from '@pretrust/core/model';
import { withoutLinks } from '@pretrust/core/text';
import {
  CodeActionKind,
  type Connection,
  type Diagnostic,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  TextDocuments,
  WatchKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { diagnosticsOf } from './diagnostics.ts';
import type { Files, Listener, LiveFolder, Target } from './files.ts';
import { fixesAt } from './fixes.ts';
import { hoverAt } from './hover.ts';
import { CATCH_UP_REQUEST, type InitializationOptions, REPORT_NOTIFICATION } from './protocol.ts';

/** `filesFor` is asked once, when the client has said what it wants. */
export function serveOn(connection: Connection, filesFor: (options: InitializationOptions) => Files): void {
  const documents = new TextDocuments(TextDocument);
  const folders = new Map<string, LiveFolder>();
  let files: Files;
  const pathOf = (uri: string): string | undefined => files.pathOf(uri);
  const buffers = new Map<string, string>();
  let options: InitializationOptions = {};
  let hasWorkspace = false;
  let published = new Map<string, string>();

  function publish(): void {
    const byFile = new Map<string, Diagnostic[]>([...published.keys()].map((file) => [file, []]));
    for (const { report } of folders.values()) {
      for (const [file, diagnostics] of report ? diagnosticsOf(files, report) : [])
        byFile.set(file, [...(byFile.get(file) ?? []), ...diagnostics]);
    }
    const earlier = published;
    published = new Map();
    for (const [file, all] of byFile) {
      // Folders of a window can nest, or share a repository.
      const diagnostics = uniqueBy(all, ({ range, message }) => JSON.stringify([range, message]));
      const text = JSON.stringify(diagnostics);
      if (diagnostics.length > 0) published.set(file, text);
      if (text !== earlier.get(file)) void connection.sendDiagnostics({ uri: files.uriOf(file), diagnostics });
    }
  }

  const listener: Listener = {
    buffers,
    onReport: publish,
    onSavedReport: (report) => options.reportOn && void connection.sendNotification(REPORT_NOTIFICATION, report),
    onError: (error) =>
      connection.window.showErrorMessage(withoutLinks(`Pretrust could not scan this folder: ${messageOf(error)}`)),
  };

  function add(opened: string | undefined, more: Partial<Target> = {}): void {
    const root = opened && (files.rootOf?.(opened) ?? opened);
    const key = more.key ?? root;
    if (root && key && !folders.has(key)) folders.set(key, files.open({ ...more, root, key }, listener));
  }

  function setBuffer(uri: string, text: string | undefined): void {
    const file = pathOf(uri);
    if (!file) return;
    if (text === undefined) buffers.delete(file);
    else buffers.set(file, text);
    for (const folder of folders.values()) folder.bufferChanged(file);
    // Some editors open a file with no workspace around it.
    if (text !== undefined && !hasWorkspace) add(files.projectOf?.(file), { topOnly: true });
  }

  const catchUp = (rescan = false): Promise<unknown> =>
    Promise.all([...folders.values()].map(async (folder) => folder.catchUp(rescan)));
  const reports = (): Report[] => [...folders.values()].flatMap(({ report }) => report ?? []);

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities, initializationOptions }) => {
    options = initializationOptions ?? {};
    files = filesFor(options);
    hasWorkspace = Boolean(workspaceFolders?.length || rootUri);
    connection.onInitialized(() => {
      const uris = workspaceFolders?.map((folder) => folder.uri) ?? (rootUri ? [rootUri] : []);
      for (const uri of options.virtual ? [] : uris) add(pathOf(uri));
      for (const target of options.reportOn ?? []) add(target.root, target);
      // The extension watches virtual folders itself, and starts a new server when there are others.
      if (options.virtual) return;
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
          publish();
          files.forget?.(root);
        }
        for (const { uri } of added) add(pathOf(uri));
      });
    });
    return {
      serverInfo: { name: 'Pretrust' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        hoverProvider: true,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
        ...(files.commands && { executeCommandProvider: { commands: [...files.commands.names] } }),
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const folder of folders.values()) folder.filesChanged(changes.flatMap(({ uri }) => pathOf(uri) ?? []));
  });
  connection.onRequest(CATCH_UP_REQUEST, async ({ rescan }: { rescan: boolean }) => {
    await catchUp(rescan);
    return [...folders.values()].flatMap(({ saved }) => saved?.key ?? []);
  });
  connection.onHover(({ textDocument, position }) => {
    // A folder on disk has caught up when this returns. A virtual one may be in a long walk, which is not waited for.
    void catchUp();
    return reports()
      .map((report) => hoverAt(files, report, pathOf(textDocument.uri) ?? '', position))
      .find(Boolean);
  });
  connection.onCodeAction(async ({ textDocument: { uri }, range }) => {
    await catchUp();
    const document = documents.get(uri);
    const file = pathOf(uri) ?? '';
    const actions = reports().flatMap((report) => [
      ...(document ? fixesAt(files.paths, report, file, document, range) : []),
      ...(files.commands?.actionsAt(report, file, range) ?? []),
    ]);
    return uniqueBy(actions, ({ title }) => title);
  });
  connection.onExecuteCommand(({ command, arguments: args = [] }) =>
    files.commands?.execute(command, args, [...folders.values()]),
  );
  documents.onDidChangeContent(({ document }) => setBuffer(document.uri, document.getText()));
  documents.onDidClose(({ document }) => setBuffer(document.uri, undefined));
  documents.listen(connection);
  connection.listen();
}
