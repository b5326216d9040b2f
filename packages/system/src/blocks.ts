// Keeps the deny list in an editor's settings equal to what the store implies.
import fs from 'node:fs';
import path from 'node:path';
import {
  type Block,
  type DenyEntry,
  deriveAllows,
  deriveBlocks,
  editorView,
  entriesInFile,
  entryKey,
  type Folder,
  type FolderRecord,
  ownServers,
  sightingsOf,
  unique,
  updatedRecord,
  withAllows,
  withBlocks,
  withoutBlocks,
} from '@pretrust/core';
import { orUndefined } from './disk-host.ts';
import { editText } from './files.ts';
import type { Store } from './store.ts';

export const ownServersFile = (settingsFile: string): string => path.join(path.dirname(settingsFile), 'mcp.json');

export function readOwnServers(settingsFile: string): ReturnType<typeof ownServers> {
  const file = ownServersFile(settingsFile);
  return ownServers(file, orUndefined(() => fs.readFileSync(file, 'utf8')) ?? '');
}

/** `own` is what the calling window sees now, which holds even when the store cannot be written. */
function worldOf(store: Store, settingsFile: string, own: readonly FolderRecord[]): Parameters<typeof deriveBlocks>[0] {
  const others = store.folders
    .all()
    .filter(({ folder }) => !own.some((record) => record.folder === folder) && fs.existsSync(folder));
  const leased = store.leases
    .all()
    .filter(({ expires }) => expires > Date.now())
    .flatMap(({ folders }) => folders);
  return {
    records: [...own, ...others],
    openFolders: new Set([...own.map(({ folder }) => folder), ...leased]),
    decisions: store.authority(),
    ownServers: readOwnServers(settingsFile),
  };
}

export const currentBlocks = (store: Store, settingsFile: string, own: readonly FolderRecord[]): Block[] =>
  deriveBlocks(worldOf(store, settingsFile, own));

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

export interface WindowView {
  readonly records: readonly FolderRecord[];
  /** The store cannot be written, so other windows' needs are unknown and no entry may go. */
  readonly addOnly?: boolean | undefined;
  /** Picks entries of other machines that the user has just allowed here. */
  readonly lift?: ((entry: DenyEntry) => boolean) | undefined;
}

/** True when the file changed. The list is derived again under the lock, so that no writer undoes another's. */
export function syncBlocks(
  store: Store,
  settingsFile: string,
  { records, addOnly, lift }: WindowView = { records: [] },
): Promise<boolean> {
  return editText(settingsFile, (text) => {
    const { paused, strict } = store.editors.find(settingsFile) ?? {};
    if (paused) return text;
    const world = worldOf(store, settingsFile, records);
    const wanted = deriveBlocks(world).map(({ entry }) => entry);
    const blocked = withBlocks(
      settingsFile,
      text,
      store.machine(),
      addOnly ? [...entriesInFile(settingsFile, text), ...wanted] : wanted,
      lift,
    );
    return addOnly
      ? blocked
      : withAllows(settingsFile, blocked, store.machine(), strict && deriveAllows(world, strict.own));
  });
}

/** Carries a decision made outside the editor to every editor that has the extension, open or not. */
export async function publishToEditors(store: Store, folder: Folder): Promise<void> {
  const editors = store.editors.all().filter(({ paused, settingsFile }) => !paused && fs.existsSync(settingsFile));
  if (editors.length === 0) return;
  const decisions = store.authority();
  const current = sightingsOf(editorView(folder).servers, (server) => server.content(decisions));
  const record = updatedRecord(folder.root, current, store.folders.find(folder.root)?.servers ?? [], () => true);
  if (record.servers.length > 0) await store.folders.put(record);
  for (const { settingsFile } of editors) await syncBlocks(store, settingsFile);
}

/** Takes every entry of Pretrust's out of one editor's settings, and keeps its open windows from putting them back. */
export async function removeAllBlocks(store: Store, settingsFile: string): Promise<void> {
  const editor = store.editors.find(settingsFile);
  if (editor) await store.editors.put({ ...editor, paused: true, strict: undefined });
  await editText(settingsFile, (text) => withoutBlocks(settingsFile, text));
}

/** Forgets the windows that crashed and the folders that are gone. */
export function prune(store: Store): void {
  for (const { window, expires } of store.leases.all()) if (expires < Date.now()) store.leases.delete(window);
  for (const { folder } of store.folders.all()) if (!fs.existsSync(folder)) store.folders.delete(folder);
}
