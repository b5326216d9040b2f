import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_WALK, rootOnly, scan } from '@pretrust/core';
import { Folder } from '@pretrust/core/model';
import type { Scope } from '@pretrust/enforcement';
import type { FolderReport } from '@pretrust/server/protocol';
import { type Context, refreshed } from '@pretrust/system';

/** Lets a save or a checkout finish. */
const SETTLE_MS = 250;
const SERVER_TIMEOUT_MS = 5000;

/** The reports on the window's folders. The language server scans them, away from the process that runs the gate. */
export class FolderReports extends EventEmitter<{ change: [] }> {
  all: readonly FolderReport[] = [];
  private readonly latest = new Map<string, FolderReport>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: Context,
    private readonly scopes: () => readonly Scope[],
    private readonly request: (rescan: boolean) => Promise<readonly FolderReport[]>,
  ) {
    super();
  }

  received(report: FolderReport): void {
    const isFirst = !this.latest.has(report.key);
    this.latest.set(report.key, report);
    // The first questions are counted over all of the window's folders.
    if (this.scopes().every(({ key }) => this.latest.has(key)))
      this.timer ??= setTimeout(() => this.publish(), isFirst ? 0 : SETTLE_MS);
  }

  /** A language server that has crashed or hangs must not keep a question from being asked, so the top is then read here. */
  async refresh(rescan = true): Promise<void> {
    const earlier = new Map(this.latest);
    const answer = await Promise.race([
      this.request(rescan).catch(() => []),
      sleep(SERVER_TIMEOUT_MS, [], { ref: false }),
    ]);
    for (const { key, root, only } of this.scopes()) {
      const report = answer.find((each) => each.key === key);
      if (report) this.latest.set(key, report);
      else if (this.latest.get(key) === earlier.get(key)) {
        const { host, snapshot } = refreshed(this.context);
        const inventory = only ? { ...NO_WALK, projects: [root] } : rootOnly(root);
        this.latest.set(key, { ...scan(new Folder(host, root), { snapshot, inventory, only }), key, walked: false });
      }
    }
    this.publish();
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private publish(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.all = this.scopes().flatMap(({ key }) => this.latest.get(key) ?? []);
    this.emit('change');
  }
}
