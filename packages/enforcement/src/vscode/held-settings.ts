// Single settings of VS Code's that Pretrust sets, and gives back as they were.
import { removeMembers, setMember, settingsRoot } from '@pretrust/core';
import { type HeldSetting, heldSettingKey, readText, type Store, withLock } from '@pretrust/system';
import type { UndoStep } from '../model/enforcer.ts';
import { localSettings } from './user-settings.ts';
import type { EditorWindow } from './window.ts';

/** Only an explicit `off` keeps VS Code from asking, and its "Allow" switches tasks on for every folder. */
export const TASKS = { key: 'task.allowAutomaticTasks', value: 'off' };
/** The one switch for hooks that a folder cannot simply set back. It stops the user's own hooks too. */
export const HOOKS = { key: 'chat.hooks.allowManagedOnly', value: true };
export const CLAUDE_WRAPPER = 'claudeCode.claudeProcessWrapper';

export const heldSetting = (store: Store, { settings }: EditorWindow, key: string): HeldSetting | undefined =>
  store.heldSettings.find(heldSettingKey({ settingsFile: settings.file, key }));

/** Reads back whether a setting that Pretrust holds is in effect in this window, and is not merely the default. */
export function isInEffect(store: Store, window: EditorWindow, key: string): boolean {
  const record = heldSetting(store, window, key);
  return record?.isSet === true && window.setting(key) === record.value && window.userSetting(key) === record.value;
}

/** Records that Pretrust may set it, with nothing set yet. */
export function consentTo(
  store: Store,
  window: EditorWindow,
  { key, value, isUnasked }: Pick<HeldSetting, 'key' | 'value' | 'isUnasked'>,
): HeldSetting {
  const earlier = heldSetting(store, window, key);
  const record: HeldSetting = {
    version: 1,
    settingsFile: window.settings.file,
    key,
    value,
    isSet: false,
    ...earlier,
    isUnasked,
  };
  store.heldSettings.put(record);
  return record;
}

/**
 * Sets it, and reads back whether it took effect in this window.
 * The record is written first, so that an edit is never left that `reset` does not know of.
 */
export async function setHeld(store: Store, window: EditorWindow, record: HeldSetting): Promise<boolean> {
  const { settingsFile: file, key, value } = record;
  const settings = localSettings(file);
  // Another window may have set it since, and its value must not pass for the user's.
  await withLock(store.heldSettings.directory, async () => {
    const { isSet, previous } = store.heldSettings.find(heldSettingKey(record)) ?? record;
    const present = settingsRoot(file, readText(file) ?? '').get(key);
    const found = present.exists ? present.toJson() : undefined;
    store.heldSettings.put({
      ...record,
      isSet: true,
      previous: isSet && found === value ? previous : JSON.stringify(found),
    });
    await settings.edit((text) => setMember(settingsRoot(file, text), key, value));
  });
  await window.reloadSettings();
  return isInEffect(store, window, key);
}

/** Puts back what was there, unless the user has changed the setting since. The consent stays. */
export async function unsetHeld(store: Store, record: HeldSetting): Promise<void> {
  const { settingsFile: file, key, value, previous, isSet } = record;
  if (!isSet) return;
  await localSettings(file).edit((text) => {
    const root = settingsRoot(file, text);
    if (root.get(key).value !== value) return text;
    return previous === undefined ? removeMembers(root, [root.get(key)]) : setMember(root, key, JSON.parse(previous));
  });
  store.heldSettings.put({ ...record, isSet: false, previous: undefined });
}

/** With no `files`, those of every editor. */
export function releaseHeldSettings(store: Store, files?: readonly string[]): UndoStep[] {
  return store.heldSettings
    .all()
    .filter(({ settingsFile }) => files?.includes(settingsFile) ?? true)
    .map((record) => ({
      file: record.settingsFile,
      run: async () => {
        await unsetHeld(store, record);
        store.heldSettings.delete(heldSettingKey(record));
      },
    }));
}
