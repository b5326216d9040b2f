import {
  Folder,
  type Host,
  type Inventory,
  projectsOf,
  type Report,
  rootOnly,
  scan,
  unique,
  walk,
} from '@pretrust/core';
import { diskHost, type Store, Watcher } from '@pretrust/system';

const SETTLE_MS = 1;
const WALK_DELAY_MS = 300;
/** A folder's settings can silence the editor's file events, so the walk is also repeated unasked. */
const WALK_EVERY_MS = 15_000;
/** A slow walk is repeated less often: at most this share of the time goes to it. */
const WALK_SHARE = 0.01;

export interface Listener {
  /** The disk with the open buffers laid over it. */
  host(): Host;
  buffers(): Iterable<string>;
  onReport(): void;
  onInventory(root: string, inventory: Inventory): void;
  onError(error: unknown): void;
}

/** Keeps one workspace folder's report current. */
export class ScannedFolder {
  report: Report | undefined;
  private inventory: Inventory | undefined;
  private last: Folder;
  private readonly watcher = new Watcher(() => this.rescan());
  private scanTimer: NodeJS.Timeout | undefined;
  private walkTimer: NodeJS.Timeout | undefined;
  private walkDue = Number.POSITIVE_INFINITY;

  constructor(
    readonly root: string,
    private readonly store: Store,
    private readonly listener: Listener,
    /** False for the directory of a lone file, which may be the whole home. */
    private readonly walks = true,
  ) {
    this.last = new Folder(diskHost(), root);
    this.rewalk(0);
  }

  bufferChanged(file: string): void {
    if (this.last.touched.has(file) || projectsOf(this.last, file).length > 0) this.rescan();
  }

  filesChanged(files: readonly string[]): void {
    const { last } = this;
    const matters = (file: string): boolean =>
      last.isInside(this.root, file) &&
      !/[\\/](node_modules|\.git)[\\/]/.test(file) &&
      (projectsOf(last, file).length > 0 || last.host.stat(file)?.type === 'directory');
    if (files.some(matters)) this.rewalk(WALK_DELAY_MS);
  }

  /** The report for the text as it is now. An edit must not be computed from an older one. */
  current(): Report | undefined {
    if (this.scanTimer && this.inventory) this.scanNow(this.inventory);
    return this.report;
  }

  dispose(): void {
    clearTimeout(this.scanTimer);
    clearTimeout(this.walkTimer);
    this.watcher.dispose();
  }

  private rewalk(delay: number): void {
    if (Date.now() + delay >= this.walkDue) return;
    clearTimeout(this.walkTimer);
    this.walkDue = Date.now() + delay;
    this.walkTimer = setTimeout(() => {
      const started = Date.now();
      const inventory = this.walks ? walk(new Folder(diskHost(), this.root)) : rootOnly(this.root);
      if (JSON.stringify(inventory) !== JSON.stringify(this.inventory)) {
        this.inventory = inventory;
        this.listener.onInventory(this.root, inventory);
      }
      this.walkDue = Number.POSITIVE_INFINITY;
      this.rewalk(Math.max(WALK_EVERY_MS, (Date.now() - started) / WALK_SHARE));
      this.rescan();
    }, delay);
  }

  private rescan(): void {
    this.scanTimer ??= setTimeout(() => {
      this.scanTimer = undefined;
      try {
        if (this.inventory) this.scanNow(this.inventory);
      } catch (error) {
        this.listener.onError(error);
      }
    }, SETTLE_MS);
  }

  private scanNow(inventory: Inventory): void {
    clearTimeout(this.scanTimer);
    this.scanTimer = undefined;
    const started = Date.now();
    const folder = new Folder(this.listener.host(), this.root);
    const projects = unique([
      ...inventory.projects,
      ...[...this.listener.buffers()].flatMap((file) => projectsOf(folder, file)),
    ]);
    this.report = scan(folder, { ...this.store.scanOptions(), inventory: { ...inventory, projects } });
    this.last = folder;
    this.listener.onReport();
    this.watcher.watch([...folder.touched, ...this.store.scanInputs()], started);
  }
}
