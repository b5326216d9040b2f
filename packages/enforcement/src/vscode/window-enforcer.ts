import fs from 'node:fs';
import type { ContentSummary, Policy } from '@pretrust/core';
import { DENY_LIST, decisionOn, deniedKeysIn, enforced, entryKey, keysThatStop, storedAnswer } from '@pretrust/core';
import { Folder, type Host, messageOf } from '@pretrust/core/model';
import {
  type Context,
  type FolderRecord,
  orUndefined,
  type RecordedServer,
  type Records,
  refreshed,
} from '@pretrust/system';
import { type Block, deriveBlocks, mayBeRefused, updatedRecord } from '../model/block-list.ts';
import { recordClosedFolders, rememberFolders } from './closed-folders.ts';
import { registerEditor, removeAllBlocks, turnOnStrictMode } from './editor-record.ts';
import { ForeignBlocks } from './foreign-blocks.ts';
import { blockListInput, editorKey, foldersOf, type WindowState, withLists, writeLists } from './lists.ts';
import { checkOf, listsOf, type WindowCheck, type Written } from './read-back.ts';
import {
  type AllowedServers,
  allowedServers,
  type EditorConfigs,
  type EditorServer,
  formOf,
  readEditorConfigs,
  recordedServers,
} from './servers.ts';
import { type EditorWindow, hasDenyList, isFork, type Scope } from './window.ts';
import { WindowRecords } from './window-records.ts';

interface ScopePlan {
  readonly scope: Scope;
  readonly folder: Folder;
  readonly configs: EditorConfigs;
  readonly earlier: readonly RecordedServer[];
}

type Content = ContentSummary | undefined;
type ContentOf = (server: EditorServer, earlier: readonly RecordedServer[]) => Content;

/** VS Code from inside one window, which alone can read its effective settings back. */
export class WindowEnforcer {
  latest: WindowCheck = { servers: [] };
  /** The paths that the latest check depends on: in the window's folders, and in the store and the settings. */
  inputs: readonly string[] = [];
  sharedInputs: readonly string[] = [];
  /** The paths that the blocks for closed folders depend on. Undefined until those have been read, and after a change. */
  closedInputs: readonly string[] | undefined;
  private written: Written | undefined;
  private openedHere = '';
  /** What the window's folders declare, by their keys. Whoever watches the `inputs` clears it. */
  readonly configsRead = new Map<string, Pick<ScopePlan, 'folder' | 'configs'>>();
  private readonly shared: WindowRecords;
  private records: readonly FolderRecord[] = [];
  readonly foreign: ForeignBlocks;
  private settingsText: string | undefined;
  /** What was last written, which a round that is under way has not yet made `records`. */
  private lastShared: readonly FolderRecord[] | undefined;
  private isReleased = false;

  constructor(
    private context: Context,
    private readonly window: EditorWindow,
    private readonly findAllowed = async (scope: Scope): Promise<AllowedServers> => allowedServers(this.context, scope),
  ) {
    this.shared = new WindowRecords(context.store, window);
    this.foreign = new ForeignBlocks(context.store, window, () => this.settingsText ?? '');
  }

  /** Reads only VS Code's fixed paths in the window's folders, so that no block waits for a scan. */
  plan(): ScopePlan[] {
    this.context = refreshed(this.context);
    const { host } = this.context;
    const scopes = this.window.scopes();
    // A folder that has left the window is no longer watched.
    for (const key of this.configsRead.keys())
      if (!scopes.some((scope) => scope.key === key)) this.configsRead.delete(key);
    return scopes.map((scope) => {
      const read = this.configsRead.get(scope.key) ?? readScope(host, scope);
      this.configsRead.set(scope.key, read);
      const known = this.folders.find(scope.key) ?? this.records.find((record) => record.folder === scope.key);
      return { scope, ...read, earlier: known?.servers ?? [] };
    });
  }

  async apply(plan: readonly ScopePlan[]): Promise<void> {
    const { context, window } = this;
    const { store, snapshot } = context;
    const lift = this.foreign.takeLifted();
    const [policy] = enforced(snapshot.policies);
    const { settings } = window;
    const paused = await this.settleEditor(policy);

    const hasApproval = ({ decisionKey }: EditorServer): boolean =>
      policy ? storedAnswer(snapshot, decisionKey) !== 'denied' : storedAnswer(snapshot, decisionKey) === 'allowed';
    const recordsWith = (contentOf: ContentOf): FolderRecord[] =>
      plan.map(({ scope, configs, earlier }) => {
        const current = recordedServers(configs.servers, (server) =>
          hasApproval(server) ? contentOf(server, earlier) : undefined,
        );
        // What this window has seen stays blocked while it is open. Of what earlier windows saw, only refusals do.
        const isOpen = this.records.some(({ folder }) => folder === scope.key);
        return updatedRecord(scope.key, current, earlier, (old) => isOpen || mayBeRefused(snapshot, old));
      });
    // The undecided servers are blocked first. An allowed one keeps its last digest until its scripts are read again,
    // unless it starts by itself and was blocked when its last window closed.
    const isListed = listsOf(window);
    const isOpening = ({ file }: EditorServer): boolean => !this.latest.servers.some((known) => known.file === file);
    const lastContent: ContentOf = (server, earlier) =>
      isOpening(server) && server.startsOnOpening && isListed(server).inDenyList
        ? undefined
        : recordedContent(server, earlier);
    const isUrgent = (server: EditorServer, earlier: readonly RecordedServer[]): boolean =>
      isOpening(server) || !(isListed(server).inDenyList || (hasApproval(server) && recordedContent(server, earlier)));
    const mustNotWait = plan.some(({ configs, earlier }) => configs.servers.some((each) => isUrgent(each, earlier)));
    if (!paused && (this.records.length === 0 || mustNotWait)) await this.write({ records: recordsWith(lastContent) });
    // A server that could not be checked has no content, and so is blocked.
    const checked = await Promise.all(
      plan
        .filter(({ configs }) => configs.servers.some(hasApproval))
        .map(({ scope }) => this.findAllowed(scope).catch((error: unknown) => void window.log.warn(messageOf(error)))),
    );
    const contents = new Map(checked.flatMap((found) => [...(found?.contents ?? [])]));
    const contentOf = (server: EditorServer): Content => contents.get(formOf(server));
    // The check may have carried an approval, or taken long enough for a refusal to arrive.
    this.context = refreshed(context);
    this.records = recordsWith(contentOf);
    // Other windows may be loading too, so the allow list goes only once their folders are blocked as well.
    this.readClosedFolders();
    const failure = paused ? undefined : await this.write({ records: this.records, lift, standby: 'lift' });

    const servers = plan.flatMap(({ scope, configs }) =>
      configs.servers.map((server) => ({
        ...server,
        scope,
        hasApproval: hasApproval(server),
        allowed:
          hasApproval(server) && decisionOn(this.context.snapshot, server.decisionKey, contentOf(server)) === 'allowed',
        changedAt: (server.startsOnOpening && orUndefined(() => fs.statSync(server.file).ctimeMs)) || 0,
      })),
    );
    // A list that a policy sets, or one that could not be written, stays as it is whatever the file says.
    const isTakenUp = !paused && failure === undefined && this.canWrite && !window.isSetByPolicy(DENY_LIST);
    const listed = isTakenUp ? deniedKeysIn(settings.file, this.settingsText ?? '') : undefined;
    this.written = { servers, listed, configs: plan.map(({ configs }) => configs), failure, paused, policy };
    this.readAgain();
    this.inputs = [
      ...plan.flatMap(({ folder }) => [...folder.touched]),
      ...checked.flatMap((found) => found?.inputs ?? []),
    ];
    this.sharedInputs = [
      ...[this.folders, store.leases, store.editors].map(({ directory }) => directory),
      ...context.snapshotInputs(),
      ...settings.inputs(),
    ];
  }

  /** Holds the last round's servers against the settings that are in effect now, which is far quicker than a new round. */
  readAgain(): WindowCheck | undefined {
    if (this.written) this.latest = checkOf(this.context.store, this.window, this.written);
    return this.written && this.latest;
  }

  /** Strict mode returns with the blocks. */
  async removeBlocks(): Promise<void> {
    await removeAllBlocks(this.context.store, this.window.settings);
    await this.window.reloadSettings();
  }

  async register(): Promise<void> {
    const { settings, extensionsFolder } = this.window;
    if (this.canWrite) await this.shared.tryWrite(() => registerEditor(this.context.store, settings, extensionsFolder));
  }

  /** The deny list is shared by all windows, so an entry can also stop a server that the user has allowed or owns. */
  collisions(): { name: string; isOwn: boolean; block: Block }[] {
    const allowed = this.latest.servers.filter((server) => server.allowed && server.inDenyList);
    const own = this.window.settings.ownServers();
    if (this.latest.paused || allowed.length + own.length === 0) return [];
    const blocks = deriveBlocks(blockListInput(this.context, this.window.settings, { records: this.records }));
    const fromHere = blocks.filter(({ folder }) => this.records.some((record) => record.folder === folder));
    return [...allowed, ...own].flatMap((server) => {
      const isOwn = own.includes(server);
      const block = (isOwn ? fromHere : blocks).find(({ entry }) => keysThatStop(server).includes(entryKey(entry)));
      return block ? { name: server.name, isOwn, block } : [];
    });
  }

  /** For when the window closes. A remote window has lost its other side by then, and leaves this to those still open. */
  async release(): Promise<void> {
    const { context, window, lastShared: records = this.records } = this;
    this.isReleased = true;
    const addOnly = !this.shared.endLease();
    const holds = !addOnly && !isFork(window) && window.userSetting('pretrust.holdWhileClosed') !== false;
    if (this.canWrite && !window.settings.remote)
      await writeLists(context, window.settings, {
        records,
        addOnly,
        isClosing: true,
        standby: holds ? 'set' : undefined,
      });
  }

  /** Applies what a policy requires of the editor, and says whether the user has removed the blocks. */
  private async settleEditor(policy: Policy | undefined): Promise<boolean> {
    const { store } = this.context;
    const { settings } = this.window;
    const editor = store.editors.find(editorKey(settings));
    // Under a policy the blocks are not the user's to remove. Without a record, as after the store was cleared, nobody could.
    if (editor ? policy && editor.paused : this.records.length > 0) await this.register();
    if (policy?.requireStrictMode && editor && !editor.strict)
      await this.shared.tryWrite(() => this.requireStrictMode());
    const paused = editor?.paused === true && !policy;
    if (paused && editor.awaitsRemoval) await this.shared.tryWrite(() => removeAllBlocks(store, settings));

    return paused;
  }

  private readClosedFolders(): void {
    const { context, window } = this;
    const keys = JSON.stringify(window.scopes());
    if (!this.canWrite || (this.closedInputs && keys === this.openedHere)) return;
    this.shared.tryWriteNow(() => {
      if (keys !== this.openedHere) rememberFolders(context.store, window);
      this.openedHere = keys;
      this.closedInputs = recordClosedFolders(context, window);
    });
  }

  private get folders(): Records<FolderRecord> {
    return foldersOf(this.context.store, this.window.settings);
  }

  private get canWrite(): boolean {
    return hasDenyList(this.window) && !this.window.settings.isUnreachable;
  }

  private async requireStrictMode(): Promise<void> {
    // A remote window knows the user's own servers only once it has read the settings.
    await this.window.settings.edit((text) => text);
    turnOnStrictMode(this.context.store, this.window.settings);
  }

  /** Gives the reason if the settings could not be written. */
  private async write(state: WindowState): Promise<string | undefined> {
    const { context, window } = this;
    if (this.isReleased) return undefined;
    this.lastShared = state.records;
    // The store comes first, or another window would see an entry that nothing accounts for and take it out.
    const addOnly = !this.shared.share(state.records);
    try {
      if (!this.canWrite) return undefined;
      const earlier = this.settingsText;
      const { settings } = window;
      const wrote = await settings.edit((text) =>
        this.isReleased ? text : (this.settingsText = withLists(context, settings, { ...state, addOnly }, text)),
      );
      if (wrote) window.log.info('Wrote the deny list.');
      // The editor can also miss a write by another window or by the CLI.
      if (wrote || (earlier !== undefined && earlier !== this.settingsText)) void window.reloadSettings();
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}

function readScope(host: Host, scope: Scope): Pick<ScopePlan, 'folder' | 'configs'> {
  const folder = new Folder(host, scope.root);
  return { folder, configs: readEditorConfigs(folder, scope) };
}

function recordedContent({ decisionKey, entry }: EditorServer, earlier: readonly RecordedServer[]): Content {
  return earlier.find((old) => old.place === decisionKey && entry && entryKey(old.entry) === entryKey(entry))?.content;
}
