// The writing half of the gate: from the folders' files to the user's settings.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import {
  type DenyEntry,
  type EditorServer,
  type EditorView,
  editorView,
  entryKey,
  Folder,
  type FolderRecord,
  isAllowed,
  memoize,
  messageOf,
  readable,
  type Sighting,
  sightingsOf,
  updatedRecord,
} from '@pretrust/core';
import { diskHost, ownServersFile, prune, type Store, syncBlocks } from '@pretrust/system';
import type * as vscode from 'vscode';
import { type Scope, scopes } from './scopes.ts';
import { hasDenyList, reloadSettings } from './user-settings.ts';

export const LEASE_MS = 90_000;

export interface Server extends EditorServer {
  readonly scope: Scope;
  readonly allowed: boolean;
}

export interface Pass {
  readonly views: readonly EditorView[];
  readonly servers: readonly Server[];
  readonly records: readonly FolderRecord[];
  readonly paused: boolean;
  /** Why the settings could not be written. */
  readonly failure: string | undefined;
  /** What the result depends on. */
  readonly inputs: readonly string[];
}

export class Enforcer {
  private readonly window = randomUUID();
  private readonly records = new Map<string, FolderRecord>();
  private leasedUntil = 0;

  constructor(
    private readonly store: Store,
    readonly settingsFile: string,
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Registers this editor, and ends the pause that "Remove All Blocks" began. */
  resume(): Promise<void> {
    const { settingsFile } = this;
    const record = {
      version: 1,
      settingsFile,
      extensionsFolder: path.dirname(this.extensionPath),
      paused: false,
    } as const;
    return this.tolerating(async () => (hasDenyList() ? this.store.editors.put(record) : undefined));
  }

  /** `lift` picks entries of other machines that the user has just allowed here. */
  async pass(lift?: (entry: DenyEntry) => boolean): Promise<Pass> {
    const { store, settingsFile } = this;
    const decisions = { get: memoize((place: string) => store.decisions.get(place)) };
    const looks = scopes().map((scope) => {
      const folder = new Folder(diskHost(), scope.root);
      const known = this.records.get(scope.root);
      // What the window has seen stays blocked while it is open. Of earlier windows' leftovers only refusals do.
      const keep = (old: Sighting): boolean =>
        known !== undefined || readable(decisions.get(old.place))?.decision === 'denied';
      return {
        scope,
        folder,
        keep,
        view: editorView(folder, scope.only),
        earlier: (store.folders.find(scope.root) ?? known)?.servers ?? [],
      };
    });
    const recordsWith = (
      digestOf: (server: EditorServer, earlier: readonly Sighting[]) => string | undefined,
    ): FolderRecord[] =>
      looks.map(({ scope, view, earlier, keep }) =>
        updatedRecord(
          scope.root,
          sightingsOf(view.servers, decisions, (server) => digestOf(server, earlier)),
          earlier,
          keep,
        ),
      );

    // Undecided servers first. An allowed one keeps its last digest until its scripts have been read again.
    const lastDigest = ({ place, entry }: EditorServer, earlier: readonly Sighting[]): string | undefined =>
      earlier.find((old) => old.place === place && entry && entryKey(old.entry) === entryKey(entry))?.digest;
    await this.write(recordsWith(lastDigest));
    const digestOf = memoize((server: EditorServer) => server.digest());
    const records = recordsWith(digestOf);
    this.records.clear();
    for (const record of records) this.records.set(record.folder, record);
    const paused = store.editors.find(settingsFile)?.paused === true;
    if (!paused) await this.tolerating(() => this.share(records));
    const failure = await this.write(records, lift);

    const allowed = (server: EditorServer): boolean =>
      readable(decisions.get(server.place))?.decision === 'allowed' &&
      isAllowed({ place: server.place, digest: digestOf(server) }, decisions);
    const shared = [store.decisions, store.folders, store.leases, store.editors].map(({ directory }) => directory);
    return {
      views: looks.map(({ view }) => view),
      servers: looks.flatMap(({ scope, view }) =>
        view.servers.map((server) => ({ ...server, scope, allowed: allowed(server) })),
      ),
      records,
      paused,
      failure,
      inputs: [
        ...looks.flatMap(({ folder }) => [...folder.touched]),
        ...shared,
        settingsFile,
        ownServersFile(settingsFile),
      ],
    };
  }

  release(): Promise<void> {
    return this.tolerating(async () => this.store.leases.delete(this.window));
  }

  private async write(
    records: readonly FolderRecord[],
    lift?: (entry: DenyEntry) => boolean,
  ): Promise<string | undefined> {
    try {
      if (hasDenyList() && (await syncBlocks(this.store, this.settingsFile, records, lift))) {
        this.log.info('Wrote the deny list.');
        void reloadSettings(this.settingsFile);
      }
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Tells the other windows what this one needs. */
  private async share(records: readonly FolderRecord[]): Promise<void> {
    const { store, window } = this;
    const folders = records.filter(({ servers }) => servers.length > 0).map(({ folder }) => folder);
    if (this.leasedUntil - Date.now() < LEASE_MS / 2) {
      this.leasedUntil = Date.now() + LEASE_MS;
      prune(store);
    }
    if (folders.length > 0) await store.leases.put({ version: 1, window, folders, expires: this.leasedUntil });
    else store.leases.delete(window);
    for (const record of records) {
      if (record.servers.length === 0) store.folders.delete(record.folder);
      else await store.folders.put(record);
    }
  }

  /** This window's blocks hold without the store. */
  private async tolerating(write: () => Promise<void>): Promise<void> {
    try {
      await write();
    } catch (error) {
      this.log.warn(`Could not write to ${this.store.directory}: ${messageOf(error)}`);
    }
  }
}
