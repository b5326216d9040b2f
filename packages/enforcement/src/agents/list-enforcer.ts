import path from 'node:path';
import {
  type Client,
  type DenyEntry,
  type DenyList,
  entryKey,
  homeFolder,
  keysThatStop,
  storedAnswer,
  summaryOf,
  userScope,
} from '@pretrust/core';
import {
  type Folder,
  type LaunchReport,
  memoize,
  messageOf,
  type Report,
  unique,
  uniqueBy,
} from '@pretrust/core/model';
import type { ClientRecord, Context, FolderRecord, ListItem, RecordedServer } from '@pretrust/system';
import { fromHome, Records, readText, withLock, writeText } from '@pretrust/system';
import {
  type Block,
  deriveBlocks,
  isAllowed,
  knownFolders,
  mayBeRefused,
  type OwnServer,
  updatedRecord,
} from '../model/block-list.ts';
import type { BlockStatus, Enforcer, UndoStep } from '../model/enforcer.ts';
import { itemKey, listIn, withItems } from './deny-list.ts';

/** The entries that stop a launch, or why there are none. */
export type Entries = readonly DenyEntry[] | { readonly none: string };

const recorded = (launch: LaunchReport, entries: Entries): RecordedServer[] =>
  'none' in entries
    ? []
    : entries.map((entry) => ({ place: launch.decisionKey, name: launch.name, content: summaryOf(launch), entry }));

const isUnedited = ({ items, found }: ClientRecord): boolean => items.length === 0 && found === undefined;

/** A list in a client's user settings that stops one kind of launch. Pretrust edits it only once the user has agreed. */
export abstract class ListEnforcer<List extends DenyList = DenyList> implements Enforcer<readonly FolderRecord[]> {
  abstract readonly kind: 'mcp-server' | 'hook';
  /** Completes "so that the client". */
  abstract readonly purpose: string;
  readonly target: string;
  private readonly folders: Records<FolderRecord>;

  constructor(
    protected readonly context: Context,
    readonly client: Client,
    /** With an absolute `file`. */
    readonly list: List,
    /** Names its records in the store. */
    private readonly name: string,
  ) {
    this.target = client.name;
    this.folders = context.store.foldersFor(name);
  }

  /** A variable such as CLAUDE_CONFIG_DIR can give the user a second settings file, which has a record of its own. */
  private get id(): string {
    const first = this.context.store.clients.find(this.name);
    return first && first.file !== this.list.file ? `${this.name} in ${this.list.file}` : this.name;
  }

  /** The home as the client sees it when it reads that settings file. */
  private homeFor(file: string): Folder {
    const { host } = this.context;
    const { movedBy } = userScope(this.client, host);
    if (!movedBy || file === this.list.file) return homeFolder(host);
    const wanted = path.dirname(file);
    const hosts = [undefined, wanted, path.dirname(wanted)].map((moved) => ({
      ...host,
      env: { ...host.env, [movedBy]: moved },
    }));
    return homeFolder(hosts.find((each) => path.resolve(userScope(this.client, each).directory) === wanted) ?? host);
  }

  /** The first record comes last, since the others' names depend on it. */
  private ids(): string[] {
    const others = this.context.store.clients.all().filter(({ client }) => client.startsWith(`${this.name} in `));
    return [...others.map(({ client }) => client), this.name];
  }

  protected abstract entriesIn(root: string): (launch: LaunchReport) => Entries;
  /** What the user's own configs start, which no entry may stop. */
  protected abstract own(home: Folder): OwnServer[];
  protected abstract itemOf(entry: DenyEntry): ListItem;
  /** What it means that these entries are in the list. */
  protected abstract statusWith(entries: readonly DenyEntry[]): Omit<BlockStatus, 'target'>;

  /** What the client would read in the list. Throws when it would not read the file at all. */
  protected itemsIn(text: string): string[] {
    return listIn(this.list.file, text, this.list).list.items.map((item) => itemKey(item.toJson()));
  }

  protected edited(
    record: ClientRecord,
    text: string | undefined,
    wanted: readonly ListItem[],
  ): ReturnType<typeof withItems> {
    return withItems(record, text, this.list, wanted);
  }

  /** One record for each project directory, so that scans from different folders above it agree. */
  plan(reports: readonly Report[]): FolderRecord[] {
    const { host, snapshot } = this.context;
    return reports.flatMap(({ root, launches }) => {
      const servers = launches.filter(({ kind, clients }) => kind === this.kind && clients.includes(this.target));
      const entriesOf = this.entriesIn(root);
      return unique(['.', ...launches.map(({ directory }) => directory)]).map((directory) => {
        const folder = host.realPath(path.resolve(root, directory)) ?? root;
        const current = servers
          .filter((launch) => launch.directory === directory)
          .flatMap((launch) => recorded(launch, entriesOf(launch)));
        return updatedRecord(folder, current, this.folders.find(folder)?.servers ?? [], (old) =>
          mayBeRefused(snapshot, old),
        );
      });
    });
  }

  /** Decided servers are recorded even without consent, so that refusals hold as soon as the user agrees. */
  async apply(records: readonly FolderRecord[]): Promise<void> {
    const agreed = this.ids().filter((id) => this.context.store.clients.find(id)?.consent);
    for (const record of records) {
      const decided = record.servers.some(({ place }) => this.context.snapshot.recordFor(place));
      if (record.servers.length > 0 && (agreed.length > 0 || decided)) this.folders.put(record);
      else this.folders.delete(record.folder);
    }
    for (const id of agreed) await this.writeList(id);
  }

  readBack(root: string): (launch: LaunchReport) => BlockStatus {
    const { target, kind } = this;
    const not = (detail: string): BlockStatus => ({ target, state: 'not enforced', detail });
    let listed: Set<string>;
    try {
      listed = new Set(this.itemsIn(readText(this.list.file) ?? ''));
    } catch (error) {
      return () => not(messageOf(error).replace(/\.$/, ''));
    }
    const entriesOf = this.entriesIn(root);
    const keysInUse = memoize(() => {
      const { snapshot } = this.context;
      const servers = knownFolders(this.folders, []).flatMap((record) => record.servers);
      return new Set(
        [
          ...this.own(homeFolder(this.context.host)),
          ...servers.filter((server) => isAllowed(server, snapshot)),
        ].flatMap(keysThatStop),
      );
    });
    return (launch) => {
      const entries = entriesOf(launch);
      if ('none' in entries) return not(entries.none);
      if (entries.every((entry) => listed.has(itemKey(this.itemOf(entry)))))
        return { target, ...this.statusWith(entries) };
      if (!this.consent()) return not('you have not let Pretrust edit its settings');
      const byName = entries.some((entry) => 'serverName' in entry);
      if (byName && launch.decision !== 'denied')
        return not('it can block this only by name, which Pretrust does once you refuse');
      return not(
        !entries.some((entry) => keysInUse(undefined).has(entryKey(entry)))
          ? `it has not been written to ${fromHome(this.list.file)}`
          : `you own or have allowed a ${kind === 'hook' ? 'hook' : 'server'} with the same ${byName ? 'name' : 'command'} ("pretrust decisions" shows where)`,
      );
    };
  }

  /** Why the client would not read all that the decisions imply, if it would not. */
  fault(): string | undefined {
    const { file } = this.list;
    try {
      if (!this.record()?.consent) return undefined;
      const wanted = this.wantedItems({ file, items: [] }).map(itemKey);
      const listed = new Set(this.itemsIn(readText(file) ?? ''));
      return wanted.every((item) => listed.has(item))
        ? undefined
        : `${fromHome(file)} lacks some of Pretrust's entries`;
    } catch (error) {
      return messageOf(error).replace(/\.$/, '');
    }
  }

  undo(): UndoStep[] {
    const { clients } = this.context.store;
    return this.ids().flatMap((id) => {
      const record = clients.get(id);
      const run = async (): Promise<void> => {
        await this.setConsent(false, id);
        await this.writeList(id);
        clients.delete(id);
      };
      if (!record) return [];
      return 'file' in record
        ? { file: record.file, run, isUnedited: isUnedited(record) }
        : { file: this.list.file, run };
    });
  }

  /** Undefined until the user has been asked. */
  consent(): boolean | undefined {
    return this.context.store.clients.find(this.id)?.consent;
  }

  setConsent(consent: boolean, id = this.id): Promise<void> {
    return this.locked(async (clients) => {
      const known = this.record(id);
      clients.put({ version: 1, client: id, file: this.list.file, items: [], ...known, consent });
    });
  }

  /** Throws if it is damaged. */
  private record(id = this.id): ClientRecord | undefined {
    const known = this.context.store.clients.get(id);
    if (!known || !('damaged' in known)) return known;
    throw new Error(
      `${known.damaged} cannot be read, so Pretrust cannot tell its entries in ${this.list.file} from yours. Delete it, and take the entries that are not yours out of the list.`,
    );
  }

  private locked(action: (clients: Records<ClientRecord>) => Promise<void>): Promise<void> {
    const { clients } = this.context.store;
    return withLock(path.join(clients.directory, this.client.id), () => action(clients));
  }

  /** The list is derived under the lock, so that the last writer has seen every decision before its own. */
  private writeList(id: string): Promise<void> {
    return this.locked(async (clients) => {
      const before = clients.find(id);
      if (!before || (!before.consent && isUnedited(before))) return;
      const text = readText(before.file);
      const after = this.edited(before, text, before.consent ? this.wantedItems(before) : []);
      if (after.text !== text) {
        // New items are recorded before the edit and old ones forgotten after it, so a kill leaves none unrecorded.
        const items = uniqueBy([...before.items, ...after.record.items], itemKey);
        clients.put({ ...before, items, found: before.found ?? after.record.found });
        writeText(before.file, after.text);
      }
      clients.put(after.record);
    });
  }

  private wantedItems({ file, items: listedItems }: Pick<ClientRecord, 'file' | 'items'>): ListItem[] {
    const { context } = this;
    const listed = listedItems.flatMap((item) =>
      typeof item === 'string' ? { serverName: item } : 'hooks' in item ? [] : item,
    );
    const snapshot = { ...context.snapshot, ...context.store.snapshot(context.snapshot.policies) };
    const records = knownFolders(this.folders, listed);
    // A name holds in every project, so only an explicit refusal adds one. One that is listed stays while that is in doubt.
    const isWanted = (block: Block): boolean =>
      !('serverName' in block.entry) ||
      storedAnswer(snapshot, block.place) === 'denied' ||
      block.isOwn ||
      block.content?.policy === 'denied' ||
      block.content?.advisories !== undefined ||
      (mayBeRefused(snapshot, block) && listed.some((entry) => entryKey(entry) === entryKey(block.entry)));
    const blocks = deriveBlocks({
      records,
      snapshot,
      ownServers: this.own(this.homeFor(file)),
      openFolders: new Set(),
    }).filter(isWanted);
    const items = blocks.map(({ entry }) => this.itemOf(entry));
    return uniqueBy(items, itemKey);
  }
}
