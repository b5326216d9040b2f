// The writing half of the gate: from the folders' files to the user's settings.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import {
  type DenyEntry,
  type EditorServer,
  type EditorView,
  editorView,
  enforced,
  entryKey,
  Folder,
  type FolderRecord,
  isAllowed,
  memoize,
  messageOf,
  type Policy,
  readable,
  type Sighting,
  sightingsOf,
  updatedRecord,
} from '@pretrust/core';
import { diskHost, ownServersFile, prune, type Store, setStrict, syncBlocks } from '@pretrust/system';
import type * as vscode from 'vscode';
import { type Scope, scopes } from './scopes.ts';
import { hasDenyList, reloadSettings } from './user-settings.ts';

export const LEASE_MS = 90_000;
/** A write that fails still stirs the store, which every window watches, and would set off the next one for ever. */
const REST_AFTER_FAILURE_MS = 3000;

export interface Server extends EditorServer {
  readonly scope: Scope;
  /** The user has allowed it in some form, if not in the present one. */
  readonly approved: boolean;
  readonly allowed: boolean;
}

export interface Pass {
  readonly views: readonly EditorView[];
  readonly servers: readonly Server[];
  readonly records: readonly FolderRecord[];
  readonly paused: boolean;
  /** The machine's, if it is enforced. */
  readonly policy?: Policy | undefined;
  /** Why the settings could not be written. */
  readonly failure: string | undefined;
  /** What the result depends on. */
  readonly inputs: readonly string[];
}

export class Enforcer {
  private readonly window = randomUUID();
  private readonly records = new Map<string, FolderRecord>();
  private leasedUntil = 0;
  private restingUntil = 0;

  constructor(
    private readonly store: Store,
    readonly settingsFile: string,
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Registers this editor, and ends the pause that "Remove All Blocks" began. */
  async resume(): Promise<void> {
    const { settingsFile } = this;
    const record = {
      strict: this.store.editors.find(settingsFile)?.strict,
      version: 1,
      settingsFile,
      extensionsFolder: path.dirname(this.extensionPath),
      paused: false,
    } as const;
    if (hasDenyList()) await this.tolerating(() => this.store.editors.put(record));
  }

  /** `lift` picks entries of other machines that the user has just allowed here. */
  async pass(lift?: (entry: DenyEntry) => boolean): Promise<Pass> {
    const { store, settingsFile } = this;
    const decisions = store.authority();
    const [policy] = enforced(decisions.policies);
    const decisionOn = (place: string): string | undefined => readable(decisions.get(place))?.decision;
    const looks = scopes().map((scope) => {
      const folder = new Folder(diskHost(), scope.root);
      const known = this.records.get(scope.key);
      // What the window has seen stays blocked while it is open. Of earlier windows' leftovers only refusals do.
      const keep = (old: Sighting): boolean => known !== undefined || decisionOn(old.place) === 'denied';
      return {
        scope,
        folder,
        keep,
        view: editorView(folder, scope.only),
        earlier: (store.folders.find(scope.key) ?? known)?.servers ?? [],
      };
    });
    const recordsWith = (
      contentOf: (server: EditorServer, earlier: readonly Sighting[]) => Sighting['content'],
    ): FolderRecord[] =>
      looks.map(({ scope, view, earlier, keep }) => {
        const current = sightingsOf(view.servers, (server) =>
          policy || decisionOn(server.place) === 'allowed' ? contentOf(server, earlier) : undefined,
        );
        return updatedRecord(scope.key, current, earlier, keep);
      });
    const editor = store.editors.find(settingsFile);
    // Under a policy the blocks are not the user's to remove.
    if (policy && editor?.paused) await this.resume();
    if (policy?.requireStrictMode && editor && !editor.strict)
      await this.tolerating(() => setStrict(store, settingsFile, true));
    const paused = editor?.paused === true && !policy;

    // Undecided servers first. An allowed one keeps its last digest until its scripts have been read again.
    const lastContent = ({ place, entry }: EditorServer, earlier: readonly Sighting[]): Sighting['content'] =>
      earlier.find((old) => old.place === place && entry && entryKey(old.entry) === entryKey(entry))?.content;
    if (!paused) await this.write(recordsWith(lastContent));
    const contentOf = memoize((server: EditorServer) => server.content(decisions));
    const records = recordsWith(contentOf);
    this.records.clear();
    for (const record of records) this.records.set(record.folder, record);
    const failure = paused ? undefined : await this.write(records, lift);

    const judged = (server: EditorServer, scope: Scope): Server => {
      const approved = policy ? decisionOn(server.place) !== 'denied' : decisionOn(server.place) === 'allowed';
      return {
        ...server,
        scope,
        approved,
        allowed: approved && isAllowed({ place: server.place, content: contentOf(server) }, decisions),
      };
    };
    const shared = [store.decisions, store.folders, store.leases, store.editors].map(({ directory }) => directory);
    return {
      views: looks.map(({ view }) => view),
      servers: looks.flatMap(({ scope, view }) => view.servers.map((server) => judged(server, scope))),
      records,
      paused,
      policy,
      failure,
      inputs: [
        ...looks.flatMap(({ folder }) => [...folder.touched]),
        ...shared,
        ...store.scanInputs(),
        settingsFile,
        ownServersFile(settingsFile),
      ],
    };
  }

  async release(): Promise<void> {
    await this.tolerating(async () => this.store.leases.delete(this.window));
  }

  private async write(
    records: readonly FolderRecord[],
    lift?: (entry: DenyEntry) => boolean,
  ): Promise<string | undefined> {
    // The store comes first, or another window would see an entry that nothing accounts for and take it out.
    const shared = await this.tolerating(() => this.share(records));
    try {
      if (hasDenyList() && (await syncBlocks(this.store, this.settingsFile, { records, lift, addOnly: !shared }))) {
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

  /** Blocking goes on without the store. False when the write failed. */
  private async tolerating(write: () => Promise<void>): Promise<boolean> {
    if (Date.now() < this.restingUntil) return false;
    try {
      await write();
      return true;
    } catch (error) {
      this.restingUntil = Date.now() + REST_AFTER_FAILURE_MS;
      this.log.warn(`Could not write to ${this.store.directory}: ${messageOf(error)}`);
      return false;
    }
  }
}
