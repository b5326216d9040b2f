// Keeps the lists in one editor's settings equal to what the store implies.

import { type DenyEntry, entryKey, ownedEntries, withAllows, withBlocks, withListScope } from '@pretrust/core';
import { sha256 } from '@pretrust/core/model';
import type { Context, FolderRecord, Records, Store } from '@pretrust/system';
import { type BlockListInput, deriveAllows, deriveBlocks, knownFolders } from '../model/block-list.ts';
import type { UserSettings } from './user-settings.ts';

/** What a window knows beyond the store. */
export interface WindowState {
  /** These hold even when the store cannot be written. */
  readonly records: readonly FolderRecord[];
  /** The window is closing, so its folders no longer count as open. */
  readonly isClosing?: boolean;
  /** The store cannot be written, so other windows' needs are unknown and no entry may go. */
  readonly addOnly?: boolean | undefined;
  /** The keys of other machines' entries whose servers the user has just allowed here. */
  readonly lift?: ReadonlySet<string> | undefined;
}

// Hosts can share a home, and so a store, while the same path holds another folder on each.
export const foldersOf = (store: Store, { remote }: UserSettings): Records<FolderRecord> =>
  remote ? store.foldersFor(`remote-${sha256(remote).slice(0, 8)}`) : store.folders;

/** The name under which this machine claims its entries. */
export const machineOf = (store: Store, { remote }: UserSettings): string =>
  remote ? `${store.machine()} (${remote})` : store.machine();

/** The key under which the store's leases and editor record name these settings. */
export const editorKey = ({ file, remote }: UserSettings): string => (remote ? `${file}#${remote}` : file);

/** The folders that the editor's windows have open. */
function leasedFolders(store: Store, settings: UserSettings): string[] {
  const key = editorKey(settings);
  return store.leases
    .all()
    .flatMap(({ editor = key, expires, folders }) => (editor === key && expires > Date.now() ? folders : []));
}

export function blockListInput(
  { store, snapshot }: Context,
  settings: UserSettings,
  { records, isClosing }: WindowState,
  listed: readonly DenyEntry[] = [],
): BlockListInput {
  const here = records.map(({ folder }) => folder);
  const others = knownFolders(foldersOf(store, settings), listed).filter(({ folder }) => !here.includes(folder));
  return {
    records: [...records, ...others],
    openFolders: new Set([...(isClosing ? [] : here), ...leasedFolders(store, settings)]),
    // Another process may have decided something while this one waited for the lock.
    snapshot: store.snapshot(snapshot.policies),
    ownServers: settings.ownServers(),
  };
}

/** The settings with the lists that the store implies now. */
export function withLists(context: Context, settings: UserSettings, window: WindowState, text: string): string {
  const { store } = context;
  const { file } = settings;
  const { paused, strict } = store.editors.find(editorKey(settings)) ?? {};
  if (paused) return text;
  const machine = machineOf(store, settings);
  const { blocks: listed, isStrict } = ownedEntries(file, text, machine);
  const input = blockListInput(context, settings, window, listed);
  const wanted = [...(window.addOnly ? listed : []), ...deriveBlocks(input).map(({ entry }) => entry)];
  const blocked = withBlocks(file, text, machine, wanted, (entry) => window.lift?.has(entryKey(entry)) === true);
  // An allow list that another host keeps would otherwise stop the servers that are allowed here.
  const allows = strict || isStrict ? deriveAllows(input, strict?.own ?? []) : undefined;
  const edited = window.addOnly ? blocked : withAllows(file, blocked, machine, allows);
  return withListScope(file, edited, machine, wanted.length > 0);
}

/** The lists are derived again under the lock, so that no writer undoes another's. */
export async function writeLists(context: Context, settings: UserSettings, window: WindowState): Promise<void> {
  await settings.edit((text) => withLists(context, settings, window, text));
}
