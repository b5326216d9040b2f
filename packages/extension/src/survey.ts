import {
  Folder,
  type Inventory,
  type LaunchReport,
  type Question,
  questionsFor,
  type Report,
  rootOnly,
  scan,
  uniqueBy,
} from '@pretrust/core';
import { diskHost, type Store, Watcher } from '@pretrust/system';
import * as vscode from 'vscode';
import { scopes } from './gate/scopes.ts';

/** Lets a save or a checkout finish, and lets the gate go first. */
const SETTLE_MS = 250;

/** The reports for the window's folders, from the disk and never from a buffer. */
export class Survey implements vscode.Disposable {
  reports: readonly Report[] = [];
  private readonly changed = new vscode.EventEmitter<{ firstWalk: boolean }>();
  readonly onDidChange = this.changed.event;
  private readonly inventories = new Map<string, Inventory>();
  private readonly watcher = new Watcher(() => this.refreshSoon());
  private readonly subscription = vscode.workspace.onDidChangeWorkspaceFolders(() => this.refreshSoon());
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly store: Store) {}

  /** Until the language server's walk arrives, a report covers the top of its folder. */
  setInventory(root: string, inventory: Inventory): void {
    const firstWalk = !this.inventories.has(root);
    this.inventories.set(root, inventory);
    this.refresh(firstWalk);
  }

  refresh(firstWalk = false): void {
    const started = Date.now();
    const folders = scopes().map(({ root, only }) => ({ folder: new Folder(diskHost(), root), only }));
    this.reports = folders.map(({ folder, only }) => {
      const inventory = only
        ? { ...rootOnly(folder.root), repositories: [] }
        : (this.inventories.get(folder.root) ?? rootOnly(folder.root));
      return scan(folder, { ...this.store.scanOptions(), inventory, only });
    });
    this.watcher.watch([...folders.flatMap(({ folder }) => [...folder.touched]), ...this.store.scanInputs()], started);
    this.changed.fire({ firstWalk });
  }

  /** Without the directory of a workspace file, of which only that file is read. */
  folderReports(): Report[] {
    return this.reports.filter(({ root }) => scopes().some((scope) => scope.root === root && !scope.only));
  }

  /** Folders of a window can nest or share a repository; each launch comes once, from the folder that is its own. */
  launches(): LaunchReport[] {
    const all = this.reports.flatMap(({ launches }) => launches);
    return uniqueBy(
      all.toSorted((a, b) => Number(a.directory !== '.') - Number(b.directory !== '.')),
      ({ place }) => place,
    );
  }

  questions(wanted: (launch: LaunchReport) => boolean): Question[] {
    const chosen = new Set(this.launches().filter(wanted));
    return this.reports.flatMap((report) =>
      questionsFor(
        report,
        report.launches.filter((launch) => chosen.has(launch)),
      ),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const disposable of [this.watcher, this.changed, this.subscription]) disposable.dispose();
  }

  private refreshSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.refresh();
    }, SETTLE_MS);
  }
}
