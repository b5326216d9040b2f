// Keeps the lists in one editor's settings equal to what the store implies.

import {
  type Claim,
  claimedBy,
  claimsIn,
  type DenyEntry,
  denyRulesOf,
  EMPTY_SNAPSHOT,
  enforced,
  entryKey,
  examineDefinition,
  keysThatStop,
  liftedIn,
  storedAnswer,
  withAllows,
  withBlocks,
  withListScope,
  withoutStandby,
  withStandby,
} from '@pretrust/core';
import { isLockedByPolicy, sha256, uniqueBy } from '@pretrust/core/model';
import {
  type Context,
  type FolderRecord,
  type Lease,
  type RecordedServer,
  type Records,
  type Store,
} from '@pretrust/system';
import { type BlockListInput, deriveAllows, deriveBlocks, knownFolders } from '../model/block-list.ts';
import type { UserSettings } from './user-settings.ts';

/** What a window knows beyond the store. */
export interface WindowState {
  /** These hold even when the store cannot be written. */
  readonly records: readonly FolderRecord[];
  /** The window is closing, so its folders no longer count as open. */
  readonly isClosing?: boolean;
  /** What becomes of the allow list for the time when no window is open. By default it stays as it is. */
  readonly standby?: 'set' | 'lift' | undefined;
  /** The store cannot be written, so other windows' needs are unknown and no entry may go. */
  readonly addOnly?: boolean | undefined;
  /** The keys of other machines' entries that the user has just chosen to lift. */
  readonly lift?: ReadonlySet<string> | undefined;
}

// Hosts can share a home, and so a store, while the same path holds another folder on each.
export const foldersOf = (store: Store, { remote }: UserSettings): Records<FolderRecord> =>
  remote ? store.foldersFor(`remote-${sha256(remote).slice(0, 8)}`) : store.folders;

/** The name under which this machine claims its entries. */
export const machineOf = (store: Store, { remote }: UserSettings): string =>
  remote ? `${store.machine()} (${remote})` : store.machine();

/** The entries of the deny list that other machines have written. */
export function foreignClaims(store: Store, settings: UserSettings, text: string): Claim[] {
  const own = machineOf(store, settings);
  return claimsIn(settings.file, text).blocks.filter((claim) => claim.machine !== own);
}

/** The host that made a claim, if it was a remote window's. */
export const remoteOf = ({ machine }: Claim): string | undefined => /\((.*)\)/.exec(machine)?.[1];

/** The key under which the store's leases and editor record name these settings. */
export const editorKey = ({ file, remote }: Pick<UserSettings, 'file' | 'remote'>): string =>
  remote ? `${file}#${remote}` : file;

/** One for each of the editor's open windows. */
function leasesOf(store: Store, settings: UserSettings): Lease[] {
  const key = editorKey(settings);
  return store.leases.all().filter(({ editor = key, expires }) => editor === key && expires > Date.now());
}

/** Only a policy counts here. An advisory is reported, and the user's own server is theirs to remove. */
function isDeniedByRule({ host, snapshot }: Context, definition: string | undefined): boolean {
  const policies = denyRulesOf(enforced(snapshot.policies)).filter(({ deny }) => deny.length > 0);
  const launch =
    definition &&
    policies.length > 0 &&
    examineDefinition(host, host.home, definition, { ...EMPTY_SNAPSHOT, policies });
  return launch ? isLockedByPolicy(launch) : false;
}

/** A folder that is not open here was last judged under a policy that may since have come to deny one of its servers. */
function underPresentRules(context: Context, record: FolderRecord): FolderRecord {
  const definitionOf = (entry: DenyEntry): string | undefined =>
    'serverCommand' in entry
      ? JSON.stringify({ command: entry.serverCommand[0], args: entry.serverCommand.slice(1) })
      : 'serverUrl' in entry
        ? JSON.stringify({ url: entry.serverUrl })
        : undefined;
  const servers = record.servers.map(
    ({ content, ...server }): RecordedServer =>
      content?.policy === 'allowed' && isDeniedByRule(context, definitionOf(server.entry))
        ? { ...server, content: { ...content, policy: 'denied' } }
        : { ...server, content },
  );
  return { ...record, servers };
}

export function blockListInput(
  context: Context,
  settings: UserSettings,
  { records, isClosing }: WindowState,
  listed: readonly DenyEntry[] = [],
): BlockListInput {
  const { store, snapshot } = context;
  const here = records.map(({ folder }) => folder);
  const others = knownFolders(foldersOf(store, settings), listed).filter(({ folder }) => !here.includes(folder));
  return {
    records: [...records, ...others.map((record) => underPresentRules(context, record))],
    openFolders: new Set([...(isClosing ? [] : here), ...leasesOf(store, settings).flatMap(({ folders }) => folders)]),
    // Another process may have decided something while this one waited for the lock.
    snapshot: { ...snapshot, ...store.snapshot(snapshot.policies) },
    mayUseNames: true,
    ownServers: settings
      .ownServers()
      .map((server) => ({ ...server, isForbidden: isDeniedByRule(context, server.definition) })),
  };
}

/** The settings with the lists that the store implies now. */
export function withLists(context: Context, settings: UserSettings, window: WindowState, text: string): string {
  const { store } = context;
  const { file } = settings;
  const { paused, strict, letIn = [] } = store.editors.find(editorKey(settings)) ?? {};
  if (paused) return text;
  const machine = machineOf(store, settings);
  const claims = claimsIn(file, text);
  const listed = claimedBy(claims.blocks, machine);
  const input = blockListInput(context, settings, window, listed);
  const lifted = liftedIn(file, text);
  const wantedElsewhere = lifted.flatMap((claim) =>
    claim.machine === machine ? [] : { name: '', entry: claim.entry },
  );
  const blocks = deriveBlocks({ ...input, ownServers: [...input.ownServers, ...wantedElsewhere] });
  const isLifted = (entry: DenyEntry): boolean => window.lift?.has(entryKey(entry)) === true;

  let edited = window.standby === 'lift' || strict ? withoutStandby(file, text) : text;
  edited = withBlocks(
    file,
    edited,
    machine,
    [...(window.addOnly ? listed : []), ...blocks.map(({ entry }) => entry)],
    isLifted,
  );
  // An allow list that another host keeps would otherwise stop the servers that are allowed here.
  const allows = strict || claims.allows ? deriveAllows(input, [...(strict?.own ?? []), ...letIn]) : undefined;
  if (!window.addOnly) edited = withAllows(file, edited, machine, allows);
  if (window.standby === 'set' && leasesOf(store, settings).length === 0)
    edited = withStandby(
      file,
      edited,
      // A name would also let in a folder's server of that name.
      input.ownServers.flatMap(({ entry }) => (entry && !('serverName' in entry) ? entry : [])),
    );

  const liftedNow = foreignClaims(store, settings, text).flatMap(({ entry }) => (isLifted(entry) ? entry : []));
  const stillLifted = uniqueBy([...claimedBy(lifted, machine), ...liftedNow], entryKey).filter((entry) =>
    hasApprovalFor(input, entry),
  );
  return withListScope(file, edited, machine, blocks.length > 0, stillLifted);
}

const hasApprovalFor = ({ records, snapshot }: BlockListInput, entry: DenyEntry): boolean =>
  records
    .flatMap(({ servers }) => servers)
    .some(
      (server) =>
        keysThatStop(server).includes(entryKey(entry)) &&
        (server.content || storedAnswer(snapshot, server.place) === 'allowed'),
    );

/** The lists are derived again under the lock, so that no writer undoes another's. */
export async function writeLists(context: Context, settings: UserSettings, window: WindowState): Promise<void> {
  await settings.edit((text) => withLists(context, settings, window, text));
}
