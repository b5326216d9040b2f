// The gate keeps undecided servers from starting, and knows whether that holds. It never waits for the language server.
import { type DenyEntry, entryKey, keysThatStop, messageOf } from '@pretrust/core';
import { removeAllBlocks, type Store, Watcher } from '@pretrust/system';
import * as vscode from 'vscode';
import { coalesced } from '../coalesced.ts';
import { Enforcer, LEASE_MS, type Pass, type Server } from './enforcer.ts';
import { Exposure } from './exposure.ts';
import { folderGap, type Gap, PAUSED, readBackGap, versionGap, writeGap } from './gaps.ts';
import { stopServer } from './scopes.ts';
import { effectiveEntries, isOffAllowList, reloadSettings, userSettingsFile } from './user-settings.ts';

/** A loading window has been seen to take 3.7 s over a reload. */
const READ_BACK_MS = 12_000;
const RETRY_MS = 1000;

export interface GateState {
  readonly pass: Pass;
  /** The servers that were read back from the effective deny list, allowed or not. */
  readonly held: ReadonlySet<Server>;
  /** An entry has been written and not yet read back. */
  readonly checking: boolean;
  readonly gap: Gap | undefined;
}

export class Gate implements vscode.Disposable {
  state: GateState | undefined;
  private readonly changed = new vscode.EventEmitter<GateState>();
  readonly onDidChange = this.changed.event;
  private readonly late = new vscode.EventEmitter<readonly Server[]>();
  /** Servers that start by themselves were blocked too late to be sure that they did not. */
  readonly onLate = this.late.event;

  readonly settingsFile: string;
  private readonly enforcer: Enforcer;
  private readonly watcher = new Watcher(() => void this.refresh());
  private readonly heartbeat = setInterval(() => void this.refresh(), LEASE_MS / 3);
  private readonly subscriptions: vscode.Disposable[];
  private retry: NodeJS.Timeout | undefined;
  /** Since when each entry has been waiting to take effect or to go. */
  private awaited = new Map<string, number>();
  private readonly exposure = new Exposure();
  private readonly toLift = new Set<string>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly store: Store,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.settingsFile = userSettingsFile(context);
    this.enforcer = new Enforcer(store, this.settingsFile, context.extensionPath, log);
    this.subscriptions = [
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(() => this.refresh()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => {
        this.exposure.trustedAt = Date.now();
        void this.refresh();
      }),
    ];
  }

  readonly refresh = coalesced(async () => {
    const started = Date.now();
    const lifting = new Set(this.toLift);
    this.toLift.clear();
    try {
      const pass = await this.enforcer.pass((entry: DenyEntry) => lifting.has(entryKey(entry)));
      this.evaluate(pass);
      this.watcher.watch(pass.inputs, started);
    } catch (error) {
      this.log.error(error instanceof Error ? error : String(error));
      const gap: Gap = {
        cause: 'folder',
        reason: `Pretrust failed while reading this folder: ${messageOf(error)}`,
        advice: 'Keep it in Restricted Mode.',
      };
      this.publish({
        pass: { views: [], servers: [], records: [], paused: false, failure: undefined, inputs: [] },
        held: new Set(),
        checking: false,
        gap,
      });
    }
  });

  async start(): Promise<void> {
    await this.enforcer.resume();
    await this.refresh();
  }

  /** Resolves once the blocks have been read back, or are known not to hold. */
  settled(): Promise<GateState> {
    return new Promise((resolve) => {
      const check = (state: GateState | undefined): void => {
        if (!state || state.checking) return;
        subscription.dispose();
        resolve(state);
      };
      const subscription = this.onDidChange(check);
      check(this.state);
    });
  }

  /** The user's own "Allow" also lifts an entry that another machine wrote. */
  async allowed(places: readonly string[]): Promise<void> {
    for (const { place, entry } of this.state?.pass.servers ?? [])
      if (entry && places.includes(place)) this.toLift.add(entryKey(entry));
    await this.refresh();
  }

  async removeAll(): Promise<void> {
    await removeAllBlocks(this.store, this.settingsFile);
    await reloadSettings(this.settingsFile);
    await this.refresh();
  }

  dispose(): Promise<void> {
    clearInterval(this.heartbeat);
    clearTimeout(this.retry);
    for (const disposable of [this.watcher, this.changed, this.late, ...this.subscriptions]) disposable.dispose();
    return this.enforcer.release();
  }

  private evaluate(pass: Pass): void {
    const effective = versionGap() ? new Set<string>() : effectiveEntries();
    const held = new Set(
      pass.servers.filter((server) => server.entry && keysThatStop(server).some((key) => effective.has(key))),
    );
    const needed = pass.servers.filter(({ allowed }) => !allowed);
    const free = needed.filter((server) => !held.has(server));
    const keyOf = ({ entry, allowed }: Server): string => `${allowed} ${entry && entryKey(entry)}`;
    const unsettled = [...free, ...[...held].filter(({ allowed }) => allowed)];
    this.awaited = new Map(unsettled.map((server) => [keyOf(server), this.awaited.get(keyOf(server)) ?? Date.now()]));
    const isFresh = (server: Server): boolean => Date.now() - (this.awaited.get(keyOf(server)) ?? 0) < READ_BACK_MS;
    const waiting = unsettled.some(isFresh);
    const gap =
      folderGap(pass.views, needed) ?? (free.length > 0 ? this.whyNotHeld(pass, free.every(isFresh)) : undefined);
    const checking = free.length > 0 && !gap;

    // A denied server stops by itself. One that nothing holds is stopped here, again and again.
    const unheld = gap?.cause === 'folder' ? needed : free;
    const stopping = unheld.length > 0 && !pass.paused && vscode.workspace.isTrusted;
    if (stopping) for (const server of unheld) void stopServer(server, server.scope);
    // Another process may have written the file, and this window not have noticed.
    if ((waiting && !gap) || (pass.paused && held.size > 0 && this.state?.pass.paused === false))
      void reloadSettings(this.settingsFile);
    clearTimeout(this.retry);
    if (waiting || stopping || pass.failure) this.retry = setTimeout(() => void this.refresh(), RETRY_MS);

    // The modal about a folder's own gap says itself that servers may have run.
    const tracked = vscode.workspace.isTrusted && !pass.paused && gap?.cause !== 'folder';
    const late = tracked
      ? this.exposure.update(
          pass.servers,
          new Set([...held, ...pass.servers.filter(isOffAllowList)]),
          gap !== undefined,
        )
      : [];
    for (const server of late) void stopServer(server, server.scope);
    if (late.length > 0) this.late.fire(late);
    this.publish({ pass, held, checking, gap });
  }

  private whyNotHeld({ paused, failure }: Pass, waiting: boolean): Gap | undefined {
    if (paused) return PAUSED;
    if (failure) return writeGap(this.settingsFile, failure);
    return versionGap() ?? (waiting ? undefined : readBackGap(this.settingsFile));
  }

  private publish(state: GateState): void {
    const line = ({ pass, held, checking, gap }: GateState): string =>
      `${held.size} of ${pass.servers.length} servers are in the window's deny list.${checking ? ' Waiting for the rest.' : ''} ${gap?.reason ?? ''}`;
    if (!this.state || line(this.state) !== line(state)) this.log.info(line(state));
    this.state = state;
    this.changed.fire(state);
  }
}
