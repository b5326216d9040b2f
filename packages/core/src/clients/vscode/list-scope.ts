// Makes Pretrust's lists apply in every Profile of this editor, and keeps them out of Settings Sync.

import * as v from 'valibot';
import { compare, unique } from '../../model/collections.ts';
import { leftAlone } from '../../model/errors.ts';
import type { Node } from '../../model/tree.ts';
import { prependItems, removeMembers, setMember } from '../../syntax/json-edit.ts';
import { settingsRoot } from '../../syntax/settings-file.ts';
import { DenyEntry } from './deny-entry.ts';
import { ALLOWS, BLOCKS, type Claim, hasUserBlocks, listNamed, withoutEntries } from './server-lists.ts';
import { STANDBY, withoutStandby } from './standby-list.ts';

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
  /** The entries of other machines that the user has lifted, so that those do not put them back for a closed folder. */
  lifted: v.array(v.object({ machine: v.string(), entry: DenyEntry })),
});
type Owned = v.InferOutput<typeof Owned>;

function ownedIn(root: Node): Owned {
  if (!root.get(OWNED).exists) return { version: 1, machines: [], settings: {}, lifted: [] };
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

type Needs = Pick<Owned, 'machines' | 'lifted'>;

function withScope(file: string, text: string, needsFrom: (before: Needs) => Needs): string {
  let root = settingsRoot(file, text);
  const before = ownedIn(root);
  const { machines, lifted } = needsFrom(before);
  const inUse = [BLOCKS, ALLOWS, STANDBY].filter(
    (managed) => root.get(managed.owned).exists || (managed === BLOCKS && machines.length > 0),
  );
  const isNeeded = inUse.length + lifted.length > 0;
  if (!isNeeded && !root.get(OWNED).exists) return text;
  const settings: Owned['settings'] = {};
  const list = (setting: string, keys: readonly string[]): void => {
    const [edited, added] = withKeys(root, setting, keys, before.settings[setting]);
    root = settingsRoot(file, edited);
    if (added.keys.length > 0) settings[setting] = added;
  };
  const lists = inUse.map((managed) => managed.list);
  list(ALL_PROFILES, lists);
  // What the user wrote must go on reaching their other machines.
  const local = inUse.filter((managed) => managed !== BLOCKS || !hasUserBlocks(root));
  const ours =
    listNamed(root, ALL_PROFILES)?.items.length === (settings[ALL_PROFILES]?.keys.length ?? -1) ? [ALL_PROFILES] : [];
  list(NOT_SYNCED, isNeeded ? [...local.flatMap((managed) => [managed.list, managed.owned]), ...ours, OWNED] : []);
  if (!isNeeded) return removeMembers(root, [root.get(OWNED)]);
  const after: Owned = { version: 1, machines, settings, lifted };
  return JSON.stringify(after) === JSON.stringify(before) ? root.source.text : setMember(root, OWNED, after);
}

export const liftedIn = (file: string, text: string): Claim[] => ownedIn(settingsRoot(file, text)).lifted;

/** To be called after each edit of the lists, with whether this machine has something to block and what it has lifted. */
export function withListScope(
  file: string,
  text: string,
  machine: string,
  hasBlocks: boolean,
  lifted: readonly DenyEntry[] = [],
): string {
  return withScope(file, text, (before) => ({
    machines: hasBlocks ? unique([...before.machines, machine]) : before.machines.filter((other) => other !== machine),
    // In one order on every machine, or each would rewrite the other's.
    lifted: [
      ...before.lifted.filter((claim) => claim.machine !== machine),
      ...lifted.map((entry) => ({ machine, entry })),
    ].toSorted((a, b) => compare(JSON.stringify(a), JSON.stringify(b))),
  }));
}

export const withoutAllows = (file: string, text: string): string =>
  withScope(file, withoutEntries(ALLOWS, file, text), (before) => before);

/** Takes out all that Pretrust has put into the settings for its lists, whichever machine did. */
export const withoutBlocks = (file: string, text: string): string =>
  withScope(file, withoutEntries(BLOCKS, file, withoutEntries(ALLOWS, file, withoutStandby(file, text))), () => ({
    machines: [],
    lifted: [],
  }));
