// Keeps the lists in one editor's settings equal to what the store implies.

import { DenyEntry, entryKey, ownedEntries, withAllows, withBlocks, withoutBlocks } from '@pretrust/core';
import { unique } from '@pretrust/core/model';
import { type Context, type EditorRecord, editText, type FolderRecord, readText, Store } from '@pretrust/system';
import { type BlockListInput, deriveAllows, deriveBlocks, knownFolders } from '../model/block-list.ts';
import { readOwnServers } from './own-servers.ts';

/** What a window knows beyond the store. */
export interface WindowState {
  /** These hold even when the store cannot be written. */
  readonly records: readonly FolderRecord[];
  /** The store cannot be written, so other windows' needs are unknown and no entry may go. */
  readonly addOnly?: boolean | undefined;
  /** The keys of other machines' entries whose servers the user has just allowed here. */
  readonly lift?: ReadonlySet<string> | undefined;
}

export function blockListInput(
  { store, snapshot }: Context,
  settingsFile: string,
  own: readonly FolderRecord[],
  listed: readonly DenyEntry[] = [],
): BlockListInput {
  const others = knownFolders(store.folders, listed).filter(
    ({ folder }) => !own.some((record) => record.folder === folder),
  );
  const leased = store.leases.all().flatMap(({ expires, folders }) => (expires > Date.now() ? folders : []));
  return {
    records: [...own, ...others],
    openFolders: new Set([...own.map(({ folder }) => folder), ...leased]),
    // Another process may have decided something while this one waited for the lock.
    snapshot: store.snapshot(snapshot.policies),
    ownServers: readOwnServers(settingsFile),
  };
}

/** True when the file changed. The lists are derived again under the lock, so that no writer undoes another's. */
export function writeLists(context: Context, file: string, window: WindowState = { records: [] }): Promise<boolean> {
  const { store } = context;
  return editText(file, (text) => {
    const { paused, strict } = store.editors.find(file) ?? {};
    if (paused) return text;
    const machine = store.machine();
    const listed = ownedEntries(file, text, machine).blocks;
    const input = blockListInput(context, file, window.records, listed);
    const wanted = [...(window.addOnly ? listed : []), ...deriveBlocks(input).map(({ entry }) => entry)];
    const blocked = withBlocks(file, text, machine, wanted, (entry) => window.lift?.has(entryKey(entry)) === true);
    return window.addOnly ? blocked : withAllows(file, blocked, machine, strict && deriveAllows(input, strict.own));
  });
}

/** Makes the editor known to other processes, and ends the pause that "Remove All Blocks" began. */
export async function registerEditor(store: Store, settingsFile: string, extensionsFolder: string): Promise<void> {
  const known = store.editors.get(settingsFile);
  // When the record is damaged, the allow list itself shows whether strict mode was on.
  const recovered = (): EditorRecord['strict'] => {
    const own = ownedEntries(settingsFile, readText(settingsFile) ?? '', store.machine()).allows.map(entryKey);
    return own.length > 0 ? { own } : undefined;
  };
  const strict = known && ('damaged' in known ? recovered() : known.strict);
  await store.editors.put({ strict, version: 1, settingsFile, extensionsFolder, paused: false });
}

/** Turning it on lets in the servers that the user has now. `more` lets in others later. */
export async function setStrict(
  store: Store,
  settingsFile: string,
  on: boolean,
  more?: readonly DenyEntry[],
): Promise<void> {
  const editor = store.editors.find(settingsFile);
  if (!editor) throw new Error('Strict mode needs VS Code 1.130 or later, and a state folder that can be written.');
  const entries = more ?? readOwnServers(settingsFile).flatMap(({ entry }) => entry ?? []);
  await store.editors.put({
    ...editor,
    strict: on ? { own: unique([...(editor.strict?.own ?? []), ...entries.map(entryKey)]) } : undefined,
  });
}

/** Takes every entry of Pretrust's out of one editor's settings, and keeps its open windows from putting them back. */
export async function removeAllBlocks(store: Store, settingsFile: string): Promise<void> {
  const editor = store.editors.find(settingsFile);
  if (editor) await store.editors.put({ ...editor, paused: true, strict: undefined });
  await editText(settingsFile, (text) => withoutBlocks(settingsFile, text));
}
