import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import type { ContentSummary } from '@pretrust/core';
import { decisionOn, enforced, entryKey, keysThatStop, storedAnswer, VS_CODE } from '@pretrust/core';
import { Folder, type LaunchReport, memoize, messageOf } from '@pretrust/core/model';
import { type Context, type FolderRecord, orUndefined, type RecordedServer, refreshed } from '@pretrust/system';
import { type Block, deriveBlocks, mayBeRefused, updatedRecord } from '../model/block-list.ts';
import type { BlockStatus, Enforcer, UndoStep } from '../model/enforcer.ts';
import { ownServersFile, readOwnServers } from './own-servers.ts';
import { folderProblem, readBackProblem, writeProblem } from './problems.ts';
import { listsOf, statusInWindow, type WindowCheck } from './read-back.ts';
import { type EditorConfigs, type EditorServer, readEditorConfigs, recordedServers } from './servers.ts';
import { blockListInput, registerEditor, removeAllBlocks, setStrict, writeLists } from './settings.ts';
import { type EditorWindow, hasDenyList, type Scope } from './window.ts';

export const LEASE_MS = 90_000;
/** A failed write still wakes every window that watches the store, and each would then try to write again. */
const PAUSE_AFTER_FAILURE_MS = 3000;

interface ScopePlan {
  readonly scope: Scope;
  readonly folder: Folder;
  readonly configs: EditorConfigs;
  readonly earlier: readonly RecordedServer[];
}

/** VS Code from inside one window, which alone can read its effective settings back. */
export class WindowEnforcer implements Enforcer<readonly ScopePlan[]> {
  readonly target = VS_CODE.name;
  latest: WindowCheck = { servers: [] };
  /** The paths that the latest check depends on. */
  inputs: readonly string[] = [];
  private readonly id = randomUUID();
  private records: readonly FolderRecord[] = [];
  private lift = new Set<string>();
  private leasedUntil = 0;
  private storePausedUntil = 0;

  constructor(
    private context: Context,
    private readonly window: EditorWindow,
  ) {}

  /** Reads only VS Code's fixed paths in the window's folders, so that no block waits for a scan. */
  plan(): ScopePlan[] {
    this.context = refreshed(this.context);
    const { host, store } = this.context;
    return this.window.scopes().map((scope) => {
      const folder = new Folder(host, scope.root);
      const known = store.folders.find(scope.key) ?? this.records.find((record) => record.folder === scope.key);
      return { scope, folder, configs: readEditorConfigs(folder, scope.only), earlier: known?.servers ?? [] };
    });
  }

  async apply(plan: readonly ScopePlan[]): Promise<void> {
    const { context, window, lift } = this;
    const { store, snapshot } = context;
    this.lift = new Set();
    const [policy] = enforced(snapshot.policies);
    const editor = store.editors.find(window.settingsFile);
    // Under a policy the blocks are not the user's to remove.
    if (policy && editor?.paused) await this.register();
    if (policy?.requireStrictMode && editor && !editor.strict)
      await this.tryStore(() => setStrict(store, window.settingsFile, true));
    const paused = editor?.paused === true && !policy;

    const hasApproval = ({ decisionKey }: EditorServer): boolean =>
      policy ? storedAnswer(snapshot, decisionKey) !== 'denied' : storedAnswer(snapshot, decisionKey) === 'allowed';
    const recordsWith = (contentOf: typeof lastContent): FolderRecord[] =>
      plan.map(({ scope, configs, earlier }) => {
        const current = recordedServers(configs.servers, (server) =>
          hasApproval(server) ? contentOf(server, earlier) : undefined,
        );
        // What this window has seen stays blocked while it is open. Of what earlier windows saw, only refusals do.
        const isOpen = this.records.some(({ folder }) => folder === scope.key);
        return updatedRecord(scope.key, current, earlier, (old) => isOpen || mayBeRefused(snapshot, old));
      });
    // The undecided servers are blocked first. An allowed one keeps its last digest until its scripts are read again.
    if (!paused) await this.write(recordsWith(lastContent));
    const contentOf = memoize((server: EditorServer) => server.content(snapshot));
    this.records = recordsWith(contentOf);
    const failure = paused ? undefined : await this.write(this.records, lift);

    const lookUp = listsOf(window);
    const servers = plan.flatMap(({ scope, configs }) =>
      configs.servers.map((server) => ({
        ...server,
        ...lookUp(server),
        scope,
        hasApproval: hasApproval(server),
        allowed: hasApproval(server) && decisionOn(snapshot, server.decisionKey, contentOf(server)) === 'allowed',
        changedAt: (server.startsOnOpening && orUndefined(() => fs.statSync(server.file).ctimeMs)) || 0,
      })),
    );
    const unwanted = servers.filter(({ allowed }) => !allowed);
    const configs = plan.map((each) => each.configs);
    const problem =
      folderProblem(window, configs, unwanted) ??
      (unwanted.every(({ inDenyList }) => inDenyList) ? undefined : writeProblem(window, paused, failure));
    const likelyProblem = readBackProblem(window);
    this.latest = { servers, problem, likelyProblem, paused, writeFailed: failure !== undefined, policy };
    this.inputs = [
      ...plan.flatMap(({ folder }) => [...folder.touched]),
      ...[store.folders, store.leases, store.editors].map(({ directory }) => directory),
      ...context.snapshotInputs,
      window.settingsFile,
      ownServersFile(window.settingsFile),
    ];
  }

  readBack(): (launch: LaunchReport) => BlockStatus {
    const statusOf = statusInWindow(this.latest);
    return (launch) => statusOf([launch]) ?? { target: this.target, state: 'not enforced' };
  }

  undo(): UndoStep[] {
    const file = this.window.settingsFile;
    return [{ file, run: () => removeAllBlocks(this.context.store, file).then(() => this.window.reloadSettings()) }];
  }

  async register(): Promise<void> {
    const { settingsFile, extensionsFolder } = this.window;
    if (hasDenyList(this.window))
      await this.tryStore(() => registerEditor(this.context.store, settingsFile, extensionsFolder));
  }

  /** The user's own "Allow" also lifts an entry that another machine wrote. */
  liftEverywhere(decisionKeys: readonly string[]): void {
    for (const { decisionKey, entry } of this.latest.servers)
      if (entry && decisionKeys.includes(decisionKey)) this.lift.add(entryKey(entry));
  }

  /** The deny list is shared by all windows, so an entry can also stop a server that the user has allowed or owns. */
  collisions(): { name: string; isOwn: boolean; block: Block }[] {
    const allowed = this.latest.servers.filter((server) => server.allowed && server.inDenyList);
    const own = readOwnServers(this.window.settingsFile);
    if (this.latest.paused || allowed.length + own.length === 0) return [];
    const blocks = deriveBlocks(blockListInput(this.context, this.window.settingsFile, this.records));
    const fromHere = blocks.filter(({ folder }) => this.records.some((record) => record.folder === folder));
    return [...allowed, ...own].flatMap((server) => {
      const isOwn = own.includes(server);
      const block = (isOwn ? fromHere : blocks).find(({ entry }) => keysThatStop(server).includes(entryKey(entry)));
      return block ? { name: server.name, isOwn, block } : [];
    });
  }

  async release(): Promise<void> {
    await this.tryStore(async () => this.context.store.leases.delete(this.id));
  }

  /** Gives the reason if the settings could not be written. */
  private async write(records: readonly FolderRecord[], lift?: ReadonlySet<string>): Promise<string | undefined> {
    const { context, window } = this;
    // The store comes first, or another window would see an entry that nothing accounts for and take it out.
    const addOnly = !(await this.tryStore(() => this.share(records)));
    try {
      if (hasDenyList(window) && (await writeLists(context, window.settingsFile, { records, lift, addOnly }))) {
        window.log.info('Wrote the deny list.');
        void window.reloadSettings();
      }
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Tells the other windows what this one needs, and now and then forgets crashed windows and deleted folders. */
  private async share(records: readonly FolderRecord[]): Promise<void> {
    const { leases, folders } = this.context.store;
    if (this.leasedUntil - Date.now() < LEASE_MS / 2) {
      this.leasedUntil = Date.now() + LEASE_MS;
      for (const { window, expires } of leases.all()) if (expires < Date.now()) leases.delete(window);
      for (const { folder } of folders.all()) if (!fs.existsSync(folder)) folders.delete(folder);
    }
    const open = records.filter(({ servers }) => servers.length > 0).map(({ folder }) => folder);
    if (open.length > 0) await leases.put({ version: 1, window: this.id, folders: open, expires: this.leasedUntil });
    else leases.delete(this.id);
    for (const record of records) {
      if (record.servers.length === 0) folders.delete(record.folder);
      else await folders.put(record);
    }
  }

  /** Blocking goes on without the store. False when the write failed. */
  private async tryStore(write: () => Promise<void>): Promise<boolean> {
    if (Date.now() < this.storePausedUntil) return false;
    try {
      await write();
      return true;
    } catch (error) {
      this.storePausedUntil = Date.now() + PAUSE_AFTER_FAILURE_MS;
      this.window.log.warn(`Could not write to ${this.context.store.directory}: ${messageOf(error)}`);
      return false;
    }
  }
}

function lastContent(
  { decisionKey, entry }: EditorServer,
  earlier: readonly RecordedServer[],
): ContentSummary | undefined {
  return earlier.find((old) => old.place === decisionKey && entry && entryKey(old.entry) === entryKey(entry))?.content;
}
