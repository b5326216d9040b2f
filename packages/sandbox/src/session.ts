// What one run of a sandboxed command puts on the disk, recorded so that the next run can clear up after a kill.

import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  isRunning,
  markSandboxed,
  orUndefined,
  readText,
  type SandboxRun,
  type Store,
  withLock,
} from '@pretrust/system';
import { SYSTEM_PATH } from './confine/programs.ts';

/** Not under TMPDIR, which may be in the folder, or too long for the path of a socket. */
export const makeScratch = (): string => fs.mkdtempSync(path.join(fs.realpathSync('/tmp'), 'pretrust-sandbox-'));

/** It can hold a copy of a login, below a directory that the command has made read-only. */
function removeScratch(scratch: string): void {
  spawnSync('chmod', ['-R', 'u+rwX', scratch], { env: { PATH: SYSTEM_PATH } });
  fs.rmSync(scratch, { recursive: true, force: true });
}

/** A process id means something only here. */
const processSpace = (): string => `${os.hostname()} ${orUndefined(() => fs.readlinkSync('/proc/self/ns/pid'))}`;

const begunHere = new Set<string>();

const isOver = ({ id, space, pid }: SandboxRun): boolean =>
  space === processSpace() && (pid === process.pid ? !begunHere.has(id) : !isRunning(pid));

/** Many programs read an `.env` if there is one, and would fail on a directory. Git would show a file that it does not ignore. */
function isIgnoredEnvFile(place: string): boolean {
  if (path.basename(place) !== '.env') return false;
  for (let directory = path.dirname(place); ; directory = path.dirname(directory)) {
    const lines = orUndefined(() => readText(path.join(directory, '.gitignore'))) ?? '';
    const last = lines.match(/^!?(\/|\*\*\/|\*)?\.env\*?(?=\s*$)/gm)?.at(-1);
    if (last && (!/^!?\//.test(last) || directory === path.dirname(place))) return !last.startsWith('!');
    if (fs.existsSync(path.join(directory, '.git')) || directory === path.dirname(directory)) return false;
  }
}

function removeIfEmpty(place: string): void {
  const stat = fs.lstatSync(place);
  if (stat.isFile() && stat.size === 0) fs.unlinkSync(place);
  else fs.rmdirSync(place);
}

export class Session {
  private constructor(
    private readonly store: Store,
    private run: SandboxRun,
  ) {}

  static async begin(store: Store, folder: string): Promise<Session> {
    for (const run of store.sandboxRuns.all().filter(isOver)) await new Session(store, run).end([run.folder]);
    const id = randomUUID();
    begunHere.add(id);
    const run = { id, folder, space: processSpace(), pid: process.pid, scratch: makeScratch(), placeholders: [] };
    store.sandboxRuns.put({ version: 1, ...run });
    return new Session(store, { version: 1, ...run });
  }

  get folder(): string {
    return this.run.folder;
  }

  get scratch(): string {
    return this.run.scratch;
  }

  /**
   * A mount can protect only what exists, so each of these that does not becomes an empty directory, which git does not
   * show. To remove one would lift the mount in every sandbox, so runs in one folder share them.
   */
  holdPlaces(places: readonly string[]): Promise<void> {
    return this.locked(() => {
      const shared = this.heldByOthers();
      const absent = places.filter((place) => !fs.lstatSync(place, { throwIfNoEntry: false }));
      // One that another run has put in a subfolder is protected here as if it were a config.
      const adopted = [...shared].filter((place) => place.startsWith(this.folder + path.sep));
      this.run = { ...this.run, placeholders: [...absent, ...adopted] };
      this.store.sandboxRuns.put(this.run);
      // Asked before any `.git` is put in a subfolder.
      const files = absent.filter(isIgnoredEnvFile);
      for (const place of absent)
        if (files.includes(place)) fs.writeFileSync(place, '', { flag: 'wx' });
        else fs.mkdirSync(place);
    });
  }

  releasePlaces(): Promise<void> {
    return this.locked(() => {
      const shared = this.heldByOthers();
      for (const place of this.run.placeholders) if (!shared.has(place)) orUndefined(() => removeIfEmpty(place));
      this.run = { ...this.run, placeholders: [] };
      this.store.sandboxRuns.put(this.run);
    });
  }

  /** `changed` has the decision keys of the launches that it changed, or the folder if that is not known. */
  async end(changed: readonly string[]): Promise<void> {
    await this.releasePlaces();
    markSandboxed(this.store, this.run.folder, changed);
    orUndefined(() => removeScratch(this.run.scratch));
    this.store.sandboxRuns.delete(this.run.id);
  }

  private heldByOthers(): Set<string> {
    const others = this.store.sandboxRuns.all().filter(({ id }) => id !== this.run.id);
    return new Set(others.flatMap(({ placeholders }) => placeholders));
  }

  private locked(action: () => void): Promise<void> {
    return withLock(this.store.sandboxRuns.directory, () => Promise.resolve(action()));
  }
}
