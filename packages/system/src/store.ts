import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  type Answer,
  DecisionRecord,
  type Decisions,
  EditorRecord,
  FolderRecord,
  type Host,
  isLocked,
  Lease,
  MirrorRecord,
  machinePolicy,
  memoize,
  messageOf,
  type OfferReport,
  PinRecord,
  type Policy,
  pinOf,
  QuietRecord,
  quietKey,
  quoted,
  recordOf,
  type ScanOptions,
  type ServerIdentity,
  type SubjectReport,
  serverKey,
  sha256,
  TrustEdit,
  WrapRecord,
  withPins,
  wrapKey,
} from '@pretrust/core';
import * as v from 'valibot';
import { DisarmBackup } from './disarm.ts';
import { diskHost, orUndefined } from './disk-host.ts';
import { makeDirectory } from './files.ts';
import { Records } from './records.ts';

export function stateFolder({ platform, home, env }: Pick<Host, 'platform' | 'home' | 'env'>): string {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  // A relative path would lead into whichever folder is being judged.
  const absolute = (value: string | undefined): string | undefined =>
    value && paths.isAbsolute(value) ? value : undefined;
  if (env.PRETRUST_HOME && !absolute(env.PRETRUST_HOME)) throw new Error('PRETRUST_HOME must be an absolute path.');
  if (env.PRETRUST_HOME) return env.PRETRUST_HOME;
  if (platform === 'win32')
    return paths.join(absolute(env.LOCALAPPDATA) ?? paths.join(home, 'AppData', 'Local'), 'Pretrust');
  if (platform === 'darwin') return paths.join(home, 'Library', 'Application Support', 'Pretrust');
  return paths.join(absolute(env.XDG_STATE_HOME) ?? paths.join(home, '.local', 'state'), 'pretrust');
}

/** Hashes of the launches that the user's own configs are known to hold. */
const Seen = v.object({ version: v.literal(1), home: v.string(), launches: v.array(v.string()) });
type Seen = v.InferOutput<typeof Seen>;

export class CannotAllow extends Error {}

export const POLICY_SAYS = {
  allowed: "your organisation's policy allows it",
  denied: "your organisation's policy denies it",
  'not-listed': "your organisation's policy allows only what it lists",
  broken: "your organisation's policy is broken, which blocks everything",
};

/** The only state that the gate, the language server and the CLI share. Reading it creates nothing. */
export class Store {
  readonly decisions: Records<DecisionRecord>;
  readonly folders: Records<FolderRecord>;
  readonly leases: Records<Lease>;
  readonly editors: Records<EditorRecord>;
  readonly backups: Records<DisarmBackup>;
  readonly mirrors: Records<MirrorRecord>;
  readonly trustEdits: Records<TrustEdit>;
  readonly seen: Records<Seen>;
  readonly quiet: Records<QuietRecord>;
  readonly pins: Records<PinRecord>;
  readonly wraps: Records<WrapRecord>;

  constructor(readonly directory: string) {
    this.decisions = new Records(path.join(directory, 'decisions'), DecisionRecord, ({ place }) => place);
    this.folders = new Records(path.join(directory, 'folders'), FolderRecord, ({ folder }) => folder, false);
    this.leases = new Records(path.join(directory, 'leases'), Lease, ({ window }) => window, false);
    this.editors = new Records(path.join(directory, 'editors'), EditorRecord, ({ settingsFile }) => settingsFile);
    this.backups = new Records(path.join(directory, 'backups'), DisarmBackup, ({ folder }) => folder);
    this.mirrors = new Records(path.join(directory, 'mirrors'), MirrorRecord, ({ client }) => client);
    this.trustEdits = new Records(
      path.join(directory, 'trust-edits'),
      TrustEdit,
      ({ client, folder }) => `${client} ${folder}`,
    );
    this.seen = new Records(path.join(directory, 'seen'), Seen, ({ home }) => home);
    this.quiet = new Records(path.join(directory, 'quiet'), QuietRecord, quietKey);
    this.pins = new Records(path.join(directory, 'pins'), PinRecord, ({ server }) => serverKey(server));
    this.wraps = new Records(path.join(directory, 'wraps'), WrapRecord, wrapKey);
  }

  /** The user's decisions under the machine's policy and any others, each read once. */
  authority(...others: readonly Policy[]): Decisions {
    const { policy } = machinePolicy(diskHost());
    return {
      get: memoize((place: string) => this.decisions.get(place)),
      policies: policy ? [policy, ...others] : others,
    };
  }

  /** What a scan takes from the user and the organisation. */
  scanOptions(...others: readonly Policy[]): ScanOptions {
    return { decisions: this.authority(...others), quiet: this.quiet.all() };
  }

  /** The directories to watch for changes to that. */
  scanInputs(): string[] {
    return [this.decisions.directory, this.quiet.directory, ...machinePolicy(diskHost()).inputs];
  }

  /** Like `folders`, for a client whose settings mirror the blocks. */
  foldersFor(client: string): Records<FolderRecord> {
    return new Records(path.join(this.directory, `folders-${client}`), FolderRecord, ({ folder }) => folder);
  }

  async decide(subjects: readonly SubjectReport[], answer: Answer): Promise<void> {
    const locked = subjects.find(isLocked);
    if (locked && answer !== 'denied')
      throw new CannotAllow(
        `${quoted(locked.name)} cannot be allowed: ${POLICY_SAYS[locked.policy?.verdict ?? 'denied']}.`,
      );
    const partial = answer === 'allowed' && subjects.find(({ cutShort }) => cutShort);
    if (partial)
      throw new CannotAllow(
        `${quoted(partial.name)} cannot be allowed: it could not be followed to its end, so a change to it could go unseen. If it is your own, use "pretrust allow --while-editing".`,
      );
    try {
      for (const subject of subjects) await this.decisions.put(recordOf(subject, answer, new Date()));
    } catch (error) {
      throw new Error(`The decision could not be saved in ${this.directory}: ${messageOf(error)}`, { cause: error });
    }
  }

  async pin(server: ServerIdentity, offers: readonly OfferReport[]): Promise<void> {
    if (offers.length === 0) return;
    try {
      await this.pins.put(withPins(server, this.pins.find(serverKey(server)), offers.map(pinOf)));
    } catch (error) {
      throw new Error(`The pins could not be saved in ${this.directory}: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Tells this machine's entries from those that Settings Sync brought. */
  machine(): string {
    const file = path.join(this.directory, 'machine');
    const read = (): string | undefined => orUndefined(() => fs.readFileSync(file, 'utf8')) || undefined;
    if (!read()) {
      orUndefined(() => {
        makeDirectory(this.directory, 0o700);
        fs.writeFileSync(file, randomUUID().slice(0, 8), { flag: 'wx', mode: 0o600 });
      });
    }
    // Blocking must not depend on a state folder that can be written.
    return read() ?? sha256(os.hostname() + this.directory).slice(0, 8);
  }
}
