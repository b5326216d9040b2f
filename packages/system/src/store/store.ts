import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Answer, Policy, Snapshot } from '@pretrust/core';
import { keysInWorktrees } from '@pretrust/core';
import type { FileChange, LaunchReport, SubjectReport } from '@pretrust/core/model';
import { Folder, sha256, uniqueBy } from '@pretrust/core/model';
import { diskHost, fromHome, orUndefined } from '../disk/host.ts';
import { changesSince, projectOf } from './approved-copies.ts';
import { decide, prune, revoke } from './deciding.ts';
import { StoreLayout } from './layout.ts';
import { snapshotOf } from './snapshot.ts';

/** The only state that the gate, the language server and the CLI share. Reading it creates nothing. */
export class Store extends StoreLayout {
  /** Kept, so that a window still knows its own entries after the store was cleared. */
  private machineId = '';

  /** It would lie in another user's closed directory, as under `docker run -u`, so it has nothing of this user's. */
  get isOutOfReach(): boolean {
    if (fs.existsSync(`${this.directory}/.`)) return false;
    const host = diskHost();
    return new Folder(host, host.home).ancestors(this.directory).some((each) => host.isClosed?.(each));
  }

  snapshot(policies: readonly Policy[]): Snapshot {
    return snapshotOf(this, policies);
  }

  decide(subjects: readonly SubjectReport[], answer: Answer): Promise<void> {
    return decide(this, subjects, answer);
  }

  revoke(decisionKey: string): void {
    revoke(this, decisionKey);
  }

  prune(now?: number): void {
    prune(this, now);
  }

  /** How the files of changed launches differ from those that were allowed. */
  fileChanges(launches: readonly LaunchReport[]): FileChange[] {
    const isOneProject = new Set(launches.map(projectOf)).size === 1;
    const changes = launches.flatMap((launch) => {
      const keys = launch.changes ? [launch.decisionKey, keysInWorktrees(diskHost())(launch.decisionKey)[0]] : [];
      const record = keys.map((key) => this.decisions.find(key)).find(Boolean);
      const copies = record && this.copies.find(record.place);
      const allowed = record?.files.map(([file]) => file) ?? [];
      return changesSince(launch, allowed, copies?.digest === record?.digest ? copies : undefined).map((change) =>
        isOneProject ? change : { ...change, file: fromHome(path.resolve(projectOf(launch), change.file)) },
      );
    });
    // Two launches can bind different parts of one file.
    return uniqueBy(changes, (change) => JSON.stringify(change));
  }

  /** Tells this machine's entries from those that Settings Sync brought. */
  machine(): string {
    const file = path.join(this.directory, 'machine');
    const read = (): string | undefined => orUndefined(() => fs.readFileSync(file, 'utf8')) || undefined;
    if (!read()) {
      orUndefined(() => {
        fs.mkdirSync(this.directory, { recursive: true, mode: 0o700 });
        fs.writeFileSync(file, this.machineId || randomUUID().slice(0, 8), { flag: 'wx', mode: 0o600 });
      });
    }
    this.machineId = read() ?? '';
    // Blocking must not depend on a state folder that can be written.
    return this.machineId || sha256(os.hostname() + this.directory).slice(0, 8);
  }
}
