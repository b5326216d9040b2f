import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Answer, Policy, Snapshot } from '@pretrust/core';
import { DecisionRecord, MuteRecord, muteKey, POLICY_REASONS, recordOf } from '@pretrust/core';
import type { Host, SubjectReport } from '@pretrust/core/model';
import { Failure, isLockedByPolicy, memoize, messageOf, sha256 } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { makeDirectory } from '../disk/files.ts';
import { orUndefined } from '../disk/host.ts';
import {
  ClientRecord,
  DisarmBackup,
  EditorRecord,
  FolderRecord,
  KnownLaunches,
  Lease,
  PinRecord,
  serverKey,
  TrustEdit,
  WrapRecord,
  wrapKey,
} from './formats.ts';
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

/** The only state that the gate, the language server and the CLI share. Reading it creates nothing. */
export class Store {
  readonly decisions: Records<DecisionRecord>;
  readonly folders: Records<FolderRecord>;
  readonly leases: Records<Lease>;
  readonly editors: Records<EditorRecord>;
  readonly backups: Records<DisarmBackup>;
  readonly clients: Records<ClientRecord>;
  readonly trustEdits: Records<TrustEdit>;
  readonly knownLaunches: Records<KnownLaunches>;
  readonly mutes: Records<MuteRecord>;
  readonly pins: Records<PinRecord>;
  readonly wraps: Records<WrapRecord>;

  constructor(readonly directory: string) {
    this.decisions = new Records(path.join(directory, 'decisions'), DecisionRecord, ({ place }) => place);
    this.folders = new Records(path.join(directory, 'folders'), FolderRecord, ({ folder }) => folder, false);
    this.leases = new Records(path.join(directory, 'leases'), Lease, ({ window }) => window, false);
    this.editors = new Records(path.join(directory, 'editors'), EditorRecord, ({ settingsFile }) => settingsFile);
    this.backups = new Records(path.join(directory, 'backups'), DisarmBackup, ({ folder }) => folder);
    this.clients = new Records(path.join(directory, 'mirrors'), ClientRecord, ({ client }) => client);
    this.trustEdits = new Records(
      path.join(directory, 'trust-edits'),
      TrustEdit,
      ({ client, folder }) => `${client} ${folder}`,
    );
    this.knownLaunches = new Records(path.join(directory, 'seen'), KnownLaunches, ({ home }) => home);
    this.mutes = new Records(path.join(directory, 'quiet'), MuteRecord, muteKey);
    this.pins = new Records(path.join(directory, 'pins'), PinRecord, ({ server }) => serverKey(server));
    this.wraps = new Records(path.join(directory, 'wraps'), WrapRecord, wrapKey);
  }

  /** Each record is read at most once, when it is first asked for. */
  snapshot(policies: readonly Policy[]): Snapshot {
    return { policies, recordFor: memoize((key) => this.decisions.get(key)), mutes: () => this.mutes.all() };
  }

  /** Like `folders`, for an agent client's deny list. */
  foldersFor(client: string): Records<FolderRecord> {
    return new Records(path.join(this.directory, `folders-${client}`), FolderRecord, ({ folder }) => folder);
  }

  async decide(subjects: readonly SubjectReport[], answer: Answer): Promise<void> {
    const locked = subjects.find(isLockedByPolicy);
    if (locked && answer !== 'denied')
      throw new Failure(
        `${quoted(locked.name)} cannot be allowed: ${POLICY_REASONS[locked.policy?.verdict ?? 'denied']}.`,
        'findings',
      );
    const partial = answer === 'allowed' && subjects.find(({ cutShort }) => cutShort);
    if (partial)
      throw new Failure(
        `${quoted(partial.name)} cannot be allowed: it could not be followed to its end, so a change to it could go unseen. If it is your own, use "pretrust allow --while-editing".`,
        'findings',
      );
    try {
      for (const subject of subjects) await this.decisions.put(recordOf(subject, answer, new Date()));
    } catch (error) {
      throw new Error(`The decision could not be saved in ${this.directory}: ${messageOf(error)}`, { cause: error });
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
