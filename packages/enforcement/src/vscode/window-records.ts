// What one window tells the others through the store: what its folders declare, and that it has them open.

import { randomUUID } from 'node:crypto';
import { messageOf } from '@pretrust/core/model';
import { type FolderRecord, isGone, type Store } from '@pretrust/system';
import { editorKey, foldersOf } from './lists.ts';
import type { EditorWindow } from './window.ts';

export const LEASE_MS = 90_000;
/** A failed write still wakes every window that watches the store, and each would then try to write again. */
const PAUSE_AFTER_FAILURE_MS = 3000;

/** Blocking goes on without the store, so each method gives false where another would throw. */
export class WindowRecords {
  private readonly id = randomUUID();
  private leasedUntil = 0;
  private pausedUntil = 0;

  constructor(
    private readonly store: Store,
    private readonly window: EditorWindow,
  ) {}

  /**
   * Now and then this also forgets crashed windows and deleted folders. It comes before the first block, so it must not
   * yield: in an editor that is starting, each `await` lets other extensions load first.
   */
  share(records: readonly FolderRecord[]): boolean {
    return this.tryWriteNow(() => {
      const { settings } = this.window;
      const [folders, { leases }] = [foldersOf(this.store, settings), this.store];
      if (this.leasedUntil - Date.now() < LEASE_MS / 2) {
        this.leasedUntil = Date.now() + LEASE_MS;
        for (const { window, expires } of leases.all()) if (expires < Date.now()) leases.delete(window);
        for (const { folder } of folders.all()) if (isGone(folder)) folders.delete(folder);
      }
      // The lease comes last, or another window would release a server on the strength of its old digest.
      for (const record of records) {
        if (record.servers.length === 0) folders.delete(record.folder);
        else folders.put(record);
      }
      const open = records.map(({ folder }) => folder);
      leases.put({
        version: 1,
        window: this.id,
        editor: editorKey(settings),
        folders: open,
        expires: this.leasedUntil,
      });
    });
  }

  endLease(): boolean {
    return this.tryWriteNow(() => this.store.leases.delete(this.id));
  }

  async tryWrite(write: () => Promise<void>): Promise<boolean> {
    if (Date.now() < this.pausedUntil) return false;
    try {
      await write();
      return true;
    } catch (error) {
      return this.failed(error);
    }
  }

  tryWriteNow(write: () => void): boolean {
    if (Date.now() < this.pausedUntil) return false;
    try {
      write();
      return true;
    } catch (error) {
      return this.failed(error);
    }
  }

  private failed(error: unknown): false {
    this.pausedUntil = Date.now() + PAUSE_AFTER_FAILURE_MS;
    this.window.log.warn(`Could not write to ${this.store.directory}: ${messageOf(error)}`);
    return false;
  }
}
