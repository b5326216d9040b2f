// The store's record of one editor: whether it is in strict mode, and whether its blocks have been removed.

import { type DenyEntry, entryKey, ownedEntries, withoutAllows, withoutBlocks } from '@pretrust/core';
import { unique } from '@pretrust/core/model';
import type { EditorRecord, Store } from '@pretrust/system';
import { editorKey, machineOf } from './lists.ts';
import type { UserSettings } from './user-settings.ts';

/** Makes the editor known to other processes, and ends the pause that "Remove All Blocks" began. */
export async function registerEditor(store: Store, settings: UserSettings, extensionsFolder: string): Promise<void> {
  const settingsFile = editorKey(settings);
  const known = store.editors.get(settingsFile);
  const strict = known && ('damaged' in known ? await recoveredStrictMode(store, settings) : known.strict);
  await store.editors.put({
    strict,
    version: 1,
    settingsFile,
    remote: settings.remote,
    extensionsFolder,
    paused: false,
  });
}

/** When the record is damaged, the allow list itself shows whether strict mode was on. */
async function recoveredStrictMode(store: Store, settings: UserSettings): Promise<EditorRecord['strict']> {
  let own: string[] = [];
  await settings.edit((text) => {
    own = ownedEntries(settings.file, text, machineOf(store, settings)).allows.map(entryKey);
    return text;
  });
  return own.length > 0 ? { own } : undefined;
}

function recordOf(store: Store, settings: UserSettings): EditorRecord {
  const editor = store.editors.find(editorKey(settings));
  if (editor) return editor;
  throw new Error(
    'Strict mode needs VS Code 1.130 or later, settings that Pretrust can reach, and a state folder that can be written.',
  );
}

/** Lets in the servers that the user has now, or `only` these. */
export async function turnOnStrictMode(
  store: Store,
  settings: UserSettings,
  only?: readonly DenyEntry[],
): Promise<void> {
  const editor = recordOf(store, settings);
  const entries = only ?? settings.ownServers().flatMap(({ entry }) => entry ?? []);
  await store.editors.put({
    ...editor,
    strict: { own: unique([...(editor.strict?.own ?? []), ...entries.map(entryKey)]) },
  });
}

export async function turnOffStrictMode(store: Store, settings: UserSettings): Promise<void> {
  await store.editors.put({ ...recordOf(store, settings), strict: undefined });
  await settings.edit((text) => withoutAllows(settings.file, text));
}

/** Takes every entry of Pretrust's out of the settings, and keeps the open windows from putting them back. */
export async function removeAllBlocks(
  store: Store,
  settings: UserSettings,
  changes?: Partial<EditorRecord>,
): Promise<void> {
  const editor = store.editors.find(editorKey(settings));
  if (editor) await store.editors.put({ ...editor, ...changes, paused: true });
  await settings.edit((text) => withoutBlocks(settings.file, text));
  if (editor?.awaitsRemoval) await store.editors.put({ ...editor, ...changes, paused: true, awaitsRemoval: undefined });
}
