import { messageOf, unique } from '@pretrust/core/model';
import {
  CATCH_UP_REQUEST,
  type FolderReport,
  type InitializationOptions,
  REPORT_NOTIFICATION,
} from '@pretrust/server/protocol';
import * as vscode from 'vscode';
import type { BaseLanguageClient, LanguageClientOptions } from 'vscode-languageclient';
import { StatusBar } from '../views/status-bar.ts';
import { answerFileRequests } from './file-requests.ts';
import { Mounts } from './mounts.ts';
import { type VirtualSection, virtualSection } from './virtual-section.ts';
import { virtualStatus } from './virtual-status.ts';

/** The library's `RevealOutputChannelOn.Never`. Importing it would put the library before the gate. */
const NEVER_REVEAL = 4;

interface Parts {
  readonly isVirtual: (folder: vscode.Uri) => boolean;
  readonly rulePages: vscode.Uri;
  readonly log: vscode.LogOutputChannel;
  readonly createClient: (options: LanguageClientOptions) => Promise<BaseLanguageClient>;
  readonly onChange: () => void;
}

/** The window's folders that only the editor can read. They have a language server and a status of their own. */
export class VirtualFolders implements vscode.Disposable {
  /** One, or none in a window with no such folder. */
  sections: readonly VirtualSection[] = [];
  private mounts = new Mounts([]);
  private readonly reports = new Map<string, FolderReport>();
  private failure: string | undefined;
  private client: BaseLanguageClient | undefined;
  private started: Promise<void> = Promise.resolve();
  private readonly watchers: vscode.FileSystemWatcher[] = [];
  private readonly status = new StatusBar('virtual', 'Pretrust in Virtual Folders');
  private readonly subscription = vscode.workspace.onDidChangeWorkspaceFolders(() => this.start());

  constructor(private readonly parts: Parts) {}

  start(): Promise<void> {
    this.started = this.started.then(() => this.restart());
    return this.started;
  }

  /** Fetches everything again, which also finds the changes that no file event announced. */
  async refresh(): Promise<void> {
    await (this.failure ? this.start() : this.started);
    if (!this.client || this.failure) return;
    const { client } = this;
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Scanning the folder' }, () =>
      client.sendRequest(CATCH_UP_REQUEST, { rescan: true }),
    );
  }

  dispose(): void {
    this.subscription.dispose();
    this.status.dispose();
    void this.stop();
  }

  private async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    for (const watcher of this.watchers.splice(0)) watcher.dispose();
    // A client that never started refuses to stop.
    await Promise.allSettled([client?.dispose()]);
  }

  private async restart(): Promise<void> {
    const all = vscode.workspace.workspaceFolders ?? [];
    const folders = all.filter(({ uri }) => this.parts.isVirtual(uri));
    if (folders.length === 0 && this.mounts.all.length === 0) return;
    const onlyReports = folders.length > 0 && folders.length === all.length;
    void vscode.commands.executeCommand('setContext', 'pretrust.onlyReports', onlyReports);
    await this.stop();
    this.mounts = new Mounts(folders);
    this.reports.clear();
    this.show(undefined);
    if (folders.length > 0) await this.connect().catch((error) => this.show(messageOf(error)));
  }

  private async connect(): Promise<void> {
    const { mounts, parts } = this;
    const folders = mounts.all.map(({ folder }) => folder);
    this.watchers.push(
      ...folders.map((folder) => vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '**'))),
    );
    const initializationOptions: InitializationOptions = {
      reportOn: mounts.all.map(({ root }) => ({ key: root, root })),
      virtual: { rulePages: parts.rulePages.toString() },
    };
    const client = await parts.createClient({
      documentSelector: unique(folders.map(({ uri }) => uri.scheme)).map((scheme) => ({ scheme })),
      synchronize: { fileEvents: [...this.watchers] },
      uriConverters: {
        code2Protocol(uri) {
          const path = mounts.pathOf(uri);
          return path === undefined ? `outside:${uri.path}` : vscode.Uri.from({ scheme: 'file', path }).toString();
        },
        protocol2Code(text) {
          const uri = vscode.Uri.parse(text);
          return (uri.scheme === 'file' && mounts.uriOf(uri.path)) || uri;
        },
      },
      outputChannel: parts.log,
      revealOutputChannelOn: NEVER_REVEAL,
      initializationOptions,
    });
    this.client = client;
    answerFileRequests(client, mounts);
    client.onNotification(REPORT_NOTIFICATION, (report: FolderReport) => {
      this.reports.set(report.key, report);
      this.show(undefined);
    });
    await client.start();
    client.onDidChangeState(() => {
      if (this.client === client && !client.isRunning()) this.show('its language server has stopped.');
    });
  }

  private show(failure: string | undefined): void {
    this.failure = failure;
    const reports = this.mounts.all.flatMap(({ root }) => this.reports.get(root) ?? []);
    const section = this.mounts.all.length > 0 ? virtualSection(this.mounts, reports, failure) : undefined;
    this.sections = section ? [section] : [];
    this.status.show(section && virtualStatus(section));
    this.parts.onChange();
  }
}
