// Makes Pretrust's lists apply in every Profile of this editor, and keeps them out of Settings Sync.

import * as v from 'valibot';
import { leftAlone } from '../../model/errors.ts';
import { unique } from '../../model/helpers.ts';
import type { Node } from '../../model/tree.ts';
import { prependItems, removeMembers, setMember } from '../../syntax/json-edit.ts';
import { settingsRoot } from '../../syntax/settings-file.ts';
import { ALLOWS, BLOCKS, hasUserBlocks, listNamed, withoutEntries } from './server-lists.ts';

/** Outside the default Profile, VS Code ignores its deny and allow lists unless this setting names them. */
const ALL_PROFILES = 'workbench.settings.applyToAllProfiles';
const NOT_SYNCED = 'settingsSync.ignoredSettings';
const OWNED = 'pretrust.ownedScope';

/** What Pretrust has put into one of those two settings. */
const Added = v.object({ addedList: v.boolean(), keys: v.array(v.string()) });
type Added = v.InferOutput<typeof Added>;

const Owned = v.object({
  version: v.literal(1),
  /** The machines that rely on the deny list, even if the user's own entries do the whole job. */
  machines: v.array(v.string()),
  settings: v.record(v.string(), Added),
});
type Owned = v.InferOutput<typeof Owned>;

function ownedIn(root: Node): Owned {
  if (!root.get(OWNED).exists) return { version: 1, machines: [], settings: {} };
  const parsed = v.safeParse(Owned, root.get(OWNED).toJson());
  if (parsed.success) return parsed.output;
  throw leftAlone(root.source.path, `its "${OWNED}" is damaged or from a newer Pretrust`);
}

/** Makes Pretrust's keys in one setting equal `wanted`. A key that the user has listed stays theirs. */
function withKeys(root: Node, setting: string, wanted: readonly string[], before?: Added): [string, Added] {
  const list = listNamed(root, setting);
  const { addedList = false, keys: earlier = [] } = before ?? {};
  if (!list) {
    const text = wanted.length > 0 ? setMember(root, setting, [...wanted]) : root.source.text;
    return [text, { addedList: true, keys: [...wanted] }];
  }
  // A value that is no list is the user's mistake, and must not keep the blocks from being written.
  if (!list.isArray) return [root.source.text, { addedList, keys: [] }];
  const listed = list.items.map(({ string }) => string);
  const keys = wanted.filter((key) => earlier.includes(key) || !listed.includes(key));
  const stale = earlier.flatMap((key) => (keys.includes(key) ? [] : (list.items[listed.indexOf(key)] ?? [])));
  const added = { addedList, keys };
  if (addedList && keys.length === 0 && stale.length === listed.length && root.get(setting) === list)
    return [removeMembers(root, [list]), added];
  const remaining = listNamed(settingsRoot(root.source.path, removeMembers(list, stale)), setting) ?? list;
  const missing = keys.filter((key) => !listed.includes(key));
  return [prependItems(remaining, missing), added];
}

function withScope(file: string, text: string, machinesFrom: (before: readonly string[]) => string[]): string {
  let root = settingsRoot(file, text);
  const before = ownedIn(root);
  const machines = machinesFrom(before.machines);
  const [hasBlocks, hasAllows] = [BLOCKS, ALLOWS].map(({ owned }) => root.get(owned).exists);
  const inUse = [...(hasBlocks || machines.length > 0 ? [BLOCKS] : []), ...(hasAllows ? [ALLOWS] : [])];
  if (inUse.length === 0 && !root.get(OWNED).exists) return text;
  // Entries that the user wrote must go on reaching their other machines.
  const local = inUse.filter((managed) => managed === ALLOWS || !hasUserBlocks(root));
  const wanted = {
    [ALL_PROFILES]: inUse.map(({ list }) => list),
    [NOT_SYNCED]: inUse.length > 0 ? [...local.flatMap(({ list, owned }) => [list, owned]), OWNED] : [],
  };
  const settings: Owned['settings'] = {};
  for (const [setting, keys] of Object.entries(wanted)) {
    const [edited, added] = withKeys(root, setting, keys, before.settings[setting]);
    root = settingsRoot(file, edited);
    if (added.keys.length > 0) settings[setting] = added;
  }
  const after: Owned = { version: 1, machines, settings };
  if (inUse.length === 0) return removeMembers(root, [root.get(OWNED)]);
  return JSON.stringify(after) === JSON.stringify(before) ? root.source.text : setMember(root, OWNED, after);
}

/** To be called after each edit of the lists. `needsDenyList` says that this machine has something to block. */
export const withListScope = (file: string, text: string, machine: string, needsDenyList: boolean): string =>
  withScope(file, text, (before) =>
    needsDenyList ? unique([...before, machine]) : before.filter((other) => other !== machine),
  );

export const withoutAllows = (file: string, text: string): string =>
  withScope(file, withoutEntries(ALLOWS, file, text), (before) => [...before]);

/** Takes out all that Pretrust has put into the settings for its lists, whichever machine did. */
export const withoutBlocks = (file: string, text: string): string =>
  withScope(file, withoutEntries(BLOCKS, file, withoutEntries(ALLOWS, file, text)), () => []);
