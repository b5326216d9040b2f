import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Answer, Policy, Snapshot } from '@pretrust/core';
import {
  CarriedRecord,
  commentOf,
  DecisionRecord,
  fileOfKey,
  followedIn,
  isSameRemote,
  keysInWorktrees,
  MOST_EARLIER,
  MuteRecord,
  muteKey,
  POLICY_REASONS,
  recordOf,
  repositoryAround,
  sharedBetweenWorktrees,
  withApprovalsOf,
} from '@pretrust/core';
import type { FileChange, Host, LaunchReport, SubjectReport } from '@pretrust/core/model';
import { Failure, Folder, isLockedByPolicy, memoize, messageOf, sha256, uniqueBy } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import type { GenericSchema } from 'valibot';
import { version } from '../../../../package.json';
import { makeDirectory } from '../disk/files.ts';
import { diskHost, orUndefined } from '../disk/host.ts';
import { changesSince, copiesOf, projectOf } from './approved-copies.ts';
import * as formats from './formats.ts';
import { Log } from './log.ts';
import { Records } from './records.ts';
import { completed } from './released-decisions.ts';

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

const MOST_FLUSHED = 10;
const KEPT_MS = 90 * 24 * 60 * 60 * 1000;

/** An unmounted disk leaves a missing or empty parent, and a project inside a repository comes back with its branch. */
function isDeleted(project: string): boolean {
  const parent = new Folder(diskHost(), path.dirname(project));
  const isInRepository = fs.existsSync(path.join(parent.boundary, '.git'));
  return (
    !fs.existsSync(project) && !isInRepository && (orUndefined(() => fs.readdirSync(parent.root)) ?? []).length > 0
  );
}

/** A base class, so that the directory is set before the fields below use it. */
class StateFolder {
  constructor(readonly directory: string) {}

  protected records<T>(name: string, schema: GenericSchema<unknown, T>, keyOf: (record: T) => string, durable = true) {
    return new Records(path.join(this.directory, name), schema, keyOf, durable);
  }
}

/** The only state that the gate, the language server and the CLI share. Reading it creates nothing. */
export class Store extends StateFolder {
  readonly decisions = this.records('decisions', DecisionRecord, ({ place }) => place);
  readonly carried = this.records('carried', CarriedRecord, ({ place }) => place, false);
  readonly receipts = this.records('receipts', formats.StoredReceipt, ({ receipt }) => receipt.name, false);
  readonly log = new Log(path.join(this.directory, 'log.jsonl'));
  readonly copies = this.records('copies', formats.ApprovedCopies, ({ place }) => place, false);
  readonly folders = this.records('folders', formats.FolderRecord, ({ folder }) => folder, false);
  readonly openedFolders = this.records('opened', formats.OpenedFolder, ({ key }) => key, false);
  readonly leases = this.records('leases', formats.Lease, ({ window }) => window, false);
  readonly editors = this.records('editors', formats.EditorRecord, ({ settingsFile }) => settingsFile);
  readonly heldSettings = this.records('held-settings', formats.HeldSetting, formats.heldSettingKey);
  /** Of the windows that have a refused hook or an allowed one. */
  readonly hookLeases = this.records('hook-leases', formats.Lease, ({ window }) => window, false);
  readonly backups = this.records('backups', formats.DisarmBackup, ({ folder }) => folder);
  readonly clients = this.records('mirrors', formats.ClientRecord, ({ client }) => client);
  readonly trustEdits = this.records('trust-edits', formats.TrustEdit, ({ client, folder }) => `${client} ${folder}`);
  readonly knownLaunches = this.records('seen', formats.KnownLaunches, ({ home }) => home);
  readonly mutes = this.records('quiet', MuteRecord, muteKey);
  readonly pins = this.records('pins', formats.PinRecord, ({ server }) => formats.serverKey(server));
  readonly startUpEdits = this.records('start-up-edits', formats.StartUpEdit, ({ file }) => file);
  readonly extensions = this.records('extensions', formats.InstalledExtension, ({ command }) => command);
  readonly hinted = this.records('hinted', formats.Hinted, ({ folder }) => folder, false);
  readonly sandboxRuns = this.records('sandbox-runs', formats.SandboxRun, ({ id }) => id, false);
  readonly sandboxEdits = this.records('sandbox-edits', formats.SandboxEdit, ({ place }) => place, false);
  readonly sandboxGrants = this.records('sandbox-grants', formats.SandboxGrants, ({ folder }) => folder);
  readonly wraps = this.records('wraps', formats.WrapRecord, formats.wrapKey);

  /** The index of malicious packages, which is there once the user has fetched it. */
  readonly advisories = path.join(this.directory, 'advisories.jsonl');

  /** Each record is read at most once, when it is first asked for. */
  snapshot(policies: readonly Policy[]): Snapshot {
    const host = diskHost();
    const stored = memoize((key: string) => this.decisions.get(key));
    const folderAt = memoize((directory: string) => new Folder(host, directory));
    const isStillFollowed = ({ follows, project }: CarriedRecord): boolean => {
      const repository = follows && repositoryAround(folderAt(project), project);
      return (
        !follows ||
        (repository !== undefined && isSameRemote(followedIn(folderAt(project), repository, follows.branch), follows))
      );
    };
    const carried = new Map<string, CarriedRecord | undefined>();
    // Both are caches, so a store that cannot be written only makes the next check longer.
    return {
      policies,
      recordFor: memoize(sharedBetweenWorktrees(host, stored)),
      mutes: () => this.mutes.all(),
      carriedFor: (key) =>
        carried.get(key) ??
        carried
          .set(
            key,
            [this.carried.find(key)].find((record) => record && isStillFollowed(record)),
          )
          .get(key),
      keepCarried: (record, { name, from, files }) => {
        carried.set(record.place, record);
        orUndefined(() => {
          this.carried.put(record);
          this.log.add({
            event: 'carried',
            folder: record.project,
            name,
            from: [...from],
            files: files.slice(0, 20),
            fileCount: files.length,
          });
        });
      },
      sandboxedSince: (key, time) => {
        const folders = folderAt(host.home).ancestors(fileOfKey(key));
        const isIn = ({ folder: top }: formats.SandboxRun): boolean => folders.includes(top);
        const isLater = (place: string): boolean => (this.sandboxEdits.find(place)?.time ?? '') > time;
        return this.sandboxRuns.all().some(isIn) || [key, ...folders].some(isLater);
      },
      receipts: {
        find: (name) => [this.receipts.find(name)].find((stored) => stored?.pretrust === version)?.receipt,
        keep: (receipt) => orUndefined(() => this.receipts.put({ version: 1, pretrust: version, receipt })),
      },
    };
  }

  /** Like `folders`, for an agent client's deny list or a remote window's. */
  foldersFor(client: string): Records<formats.FolderRecord> {
    return this.records(`folders-${client}`, formats.FolderRecord, ({ folder }) => folder);
  }

  async decide(subjects: readonly SubjectReport[], answer: Answer): Promise<void> {
    const locked = subjects.find(isLockedByPolicy);
    if (locked && answer !== 'denied')
      throw new Failure(
        `${quoted(locked.name)} cannot be allowed: ${POLICY_REASONS[locked.policy?.verdict ?? 'denied']}${commentOf(locked.policy)}.`,
        'findings',
      );
    const partial = answer === 'allowed' && subjects.find(({ cutShort }) => cutShort);
    if (partial)
      throw new Failure(
        `${quoted(partial.name)} cannot be allowed: it could not be followed to its end, so a change to it could go unseen. If it is your own, use "pretrust allow --while-editing".`,
        'findings',
      );
    try {
      const host = diskHost();
      const [keysOf, recordFor] = [
        keysInWorktrees(host),
        sharedBetweenWorktrees(host, (key) => this.decisions.find(key)),
      ];
      for (const subject of subjects) {
        const stored = recordFor(subject.decisionKey);
        const previous = stored && 'digest' in stored ? completed(host, stored) : undefined;
        const record = recordOf(subject, answer, new Date(), previous);
        // A record that a power cut has damaged allows nothing, so a long batch of new ones need not wait for the disk.
        this.decisions.put(
          { ...record, project: projectOf(subject) },
          stored !== undefined || subjects.length <= MOST_FLUSHED,
        );
        this.share(record, keysOf(record.place));
        this.keepCopies(subject, answer);
      }
    } catch (error) {
      throw new Error(`The decision could not be saved in ${this.directory}: ${messageOf(error)}`, { cause: error });
    }
  }

  revoke(decisionKey: string): void {
    for (const key of [decisionKey, ...keysInWorktrees(diskHost())(decisionKey)]) this.forget(key);
  }

  /** Forgets old decisions on projects that have been deleted. */
  prune(now = Date.now()): void {
    for (const { place, project, decidedAt } of this.decisions.all()) {
      // A renamed project is allowed again in one step through its old records, so those are kept for a while.
      if (project === undefined || now - Date.parse(decidedAt) < KEPT_MS || !isDeleted(project)) continue;
      this.forget(place);
    }
    for (const { receipt } of this.receipts.all())
      if (!fs.existsSync(receipt.folder)) this.receipts.delete(receipt.name);
    for (const { place, project } of this.carried.all()) if (!fs.existsSync(project)) this.carried.delete(place);
  }

  /** How the files of changed launches differ from those that were allowed. */
  fileChanges(launches: readonly LaunchReport[]): FileChange[] {
    const changes = launches.flatMap((launch) => {
      const keys = launch.changes ? [launch.decisionKey, keysInWorktrees(diskHost())(launch.decisionKey)[0]] : [];
      const record = keys.map((key) => this.decisions.find(key)).find(Boolean);
      const copies = record && this.copies.find(record.place);
      const allowed = record?.files.map(([file]) => file) ?? [];
      return changesSince(launch, allowed, copies?.digest === record?.digest ? copies : undefined);
    });
    return uniqueBy(changes, ({ file }) => file);
  }

  private forget(decisionKey: string): void {
    this.decisions.delete(decisionKey);
    this.copies.delete(decisionKey);
    this.carried.delete(decisionKey);
  }

  /** A decision holds in all of the repository's work trees, through the record of the main one. */
  private share(record: DecisionRecord, keys: readonly [string, ...string[]]): void {
    const [main] = keys;
    for (const key of keys)
      if (
        key !== record.place &&
        this.decisions.find(key)?.decision === (record.decision === 'denied' ? 'allowed' : 'denied')
      )
        this.forget(key);
    const present = main === record.place ? undefined : this.decisions.get(main);
    if (main === record.place || (present && 'damaged' in present)) return;
    const shared = withApprovalsOf(
      { ...record, earlier: undefined, earlierPackages: undefined },
      present && completed(diskHost(), present),
      main,
    );
    this.decisions.put({ ...shared, earlier: shared.earlier?.slice(0, MOST_EARLIER) });
  }

  /** The decision stands without them, so a failure here is not one of the decision. */
  private keepCopies(subject: SubjectReport, answer: Answer): void {
    const copies = answer !== 'denied' ? copiesOf(subject) : undefined;
    if (copies?.files.length) orUndefined(() => this.copies.put(copies));
    else orUndefined(() => this.copies.delete(subject.decisionKey));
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
