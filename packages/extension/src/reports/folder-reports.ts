import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_WALK, projectsOf, rootOnly, scan } from '@pretrust/core';
import { Folder, unique } from '@pretrust/core/model';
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
  /** The language server's, which one that was made here may have replaced in `latest`. */
  private readonly sent = new Map<string, FolderReport>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: Context,
    private readonly scopes: () => readonly Scope[],
    /** Gives the keys of the folders whose latest report has been sent. */
    private readonly request: (rescan: boolean) => Promise<readonly string[]>,
  ) {
    super();
  }

  received(report: FolderReport): void {
    const isFirst = !this.latest.has(report.key);
    for (const reports of [this.sent, this.latest]) reports.set(report.key, report);
    // The first questions are counted over all of the window's folders.
    if (this.scopes().every(({ key }) => this.latest.has(key)))
      this.timer ??= setTimeout(() => this.publish(), isFirst ? 0 : SETTLE_MS);
  }

  /** A language server that has crashed or hangs must not keep a question from being asked, so the known files are then read here. */
  async refresh(rescan = true): Promise<void> {
    const earlier = new Map(this.latest);
    const current: readonly string[] = await Promise.race([
      this.request(rescan).catch(() => []),
      sleep(SERVER_TIMEOUT_MS, [], { ref: false }),
    ]);
    for (const { key, root, only } of this.scopes()) {
      const sent = current.includes(key) ? this.sent.get(key) : undefined;
      if (sent) this.latest.set(key, sent);
      else if (this.latest.get(key) === earlier.get(key)) {
        const { host, snapshot } = refreshed(this.context);
        const folder = new Folder(host, root);
        const known = (earlier.get(key)?.launches ?? []).flatMap(({ file }) =>
          projectsOf(folder, folder.paths.join(root, file)),
        );
        const inventory = only
          ? { ...NO_WALK, projects: [root] }
          : { ...rootOnly(root), projects: unique([root, ...known]) };
        this.latest.set(key, { ...scan(folder, { snapshot, inventory, only }), key, walked: false });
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
    const all = this.scopes().flatMap(({ key }) => this.latest.get(key) ?? []);
    if (all.length > 0 && all.length === this.all.length && all.every((report, index) => report === this.all[index]))
      return;
    this.all = all;
    this.emit('change');
  }
}
