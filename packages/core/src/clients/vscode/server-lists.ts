// Edits VS Code's lists of denied and allowed servers, as text. Only entries that Pretrust added are ever removed.

import * as v from 'valibot';
import { uniqueBy } from '../../model/collections.ts';
import { leftAlone } from '../../model/errors.ts';
import { memoizeWeakly } from '../../model/memoize.ts';
import type { Node } from '../../model/tree.ts';
import { prependItems, removeMembers, setMember } from '../../syntax/json-edit.ts';
import { settingsRoot } from '../../syntax/settings-file.ts';
import { DenyEntry, entryKey } from './deny-entry.ts';
import { dottedKeys } from './settings.ts';

export const DENY_LIST = 'chat.mcp.deniedServers';
export const ALLOW_LIST = 'chat.mcp.allowedServers';

/** A list of VS Code's, and the setting that says which of its entries are Pretrust's. */
export interface Managed {
  readonly list: string;
  readonly owned: string;
}
export const BLOCKS: Managed = { list: DENY_LIST, owned: 'pretrust.ownedBlocks' };
export const ALLOWS: Managed = { list: ALLOW_LIST, owned: 'pretrust.ownedAllows' };

/** The list may sync to other machines, so the record of who added what sits beside it. */
const Owned = v.object({
  version: v.literal(1),
  /** The list itself was not there before. */
  addedList: v.boolean(),
  // Version 0.2 stored some of a machine's entries under its name with this ending.
  entries: v.array(
    v.object({
      machine: v.pipe(
        v.string(),
        v.transform((name) => name.replace(/, until checked$/, '')),
      ),
      entry: DenyEntry,
    }),
  ),
});
type Owned = v.InferOutput<typeof Owned>;

export const listNamed = (root: Node, key: string): Node | undefined =>
  dottedKeys(root, (name) => name === key).at(-1)?.node;

export function entriesIn(list: unknown): DenyEntry[] {
  return Array.isArray(list) ? list.filter((item) => v.is(DenyEntry, item)) : [];
}

/** An entry of Pretrust's, with the machine that needs it. */
export type Claim = Owned['entries'][number];

/** What Pretrust has added to each list, on any machine. `allows` is undefined unless one of them is in strict mode. */
export function claimsIn(file: string, text: string): { blocks: Claim[]; allows: Claim[] | undefined } {
  const root = settingsRoot(file, text);
  const allows = root.get(ALLOWS.owned).exists ? ownedIn(root, ALLOWS).entries : undefined;
  return { blocks: ownedIn(root, BLOCKS).entries, allows };
}

export const claimedBy = (claims: readonly Claim[], machine: string): DenyEntry[] =>
  claims.flatMap((claim) => (claim.machine === machine ? claim.entry : []));

export const deniedKeysIn = (file: string, text: string): Set<string> =>
  new Set(listNamed(settingsRoot(file, text), DENY_LIST)?.items.map(keyOf));

/** Whether the deny list holds an entry that Pretrust did not add. */
export function hasUserBlocks(root: Node): boolean {
  const owned = new Set(ownedIn(root, BLOCKS).entries.map(({ entry }) => entryKey(entry)));
  return listNamed(root, DENY_LIST)?.items.some((item) => keyOf(item) !== '' && !owned.has(keyOf(item))) === true;
}

const parsedClaims = memoizeWeakly((node: Node) => v.safeParse(Owned, node.toJson()));
const keyOf = memoizeWeakly((item: Node) => entriesIn([item.toJson()]).map(entryKey)[0] ?? '');

function ownedIn(root: Node, managed: Managed): Owned {
  if (!root.get(managed.owned).exists) return { version: 1, addedList: !listNamed(root, managed.list), entries: [] };
  const parsed = parsedClaims(root.get(managed.owned));
  if (parsed.success) return parsed.output;
  throw leftAlone(root.source.path, `its "${managed.owned}" is damaged or from a newer Pretrust`);
}

/**
 * Makes this machine's entries equal `wanted`. Other machines' entries stay, except those that `lift` picks.
 * With no `wanted`, a list that Pretrust added goes once it is empty. Gives back the same text when there is nothing to do.
 */
function withEntries(
  managed: Managed,
  file: string,
  text: string,
  machine: string,
  wanted: readonly DenyEntry[] | undefined,
  lift: (entry: DenyEntry) => boolean = () => false,
): string {
  let root = settingsRoot(file, text);
  const edit = (edited: string): void => {
    root = settingsRoot(file, edited);
  };
  const before = ownedIn(root, managed);
  if (!wanted && !root.get(managed.owned).exists) return text;
  if (listNamed(root, managed.list)?.isArray === false) throw leftAlone(file, `its "${managed.list}" is not a list`);

  const listed = new Set(listNamed(root, managed.list)?.items.map(keyOf));
  const ownedBefore = new Set(before.entries.map(({ entry }) => entryKey(entry)));
  const theirs = before.entries.filter((owned) => owned.machine !== machine && !lift(owned.entry));
  // An entry that the user wrote already does the job, and stays theirs.
  const mine = uniqueBy(wanted ?? [], entryKey).filter(
    (entry) => ownedBefore.has(entryKey(entry)) || !listed.has(entryKey(entry)),
  );
  const entries = [...theirs, ...mine.map((entry) => ({ machine, entry }))];
  const ownedNow = new Set(entries.map(({ entry }) => entryKey(entry)));

  const list = listNamed(root, managed.list);
  // Of equal items the first is Pretrust's, as it inserts at the top.
  const stale = uniqueBy(list?.items ?? [], keyOf).filter(
    (item) => ownedBefore.has(keyOf(item)) && !ownedNow.has(keyOf(item)),
  );
  if (list) edit(removeMembers(list, stale));
  const missing = mine.filter((entry) => !listed.has(entryKey(entry)));
  const remaining = listNamed(root, managed.list);
  if (missing.length > 0 || (wanted && !remaining))
    edit(remaining ? prependItems(remaining, missing) : setMember(root, managed.list, missing));

  const claims = (owned: Owned['entries']): string =>
    owned
      .map(({ machine: by, entry }) => `${by} ${entryKey(entry)}`)
      .toSorted()
      .join();
  if (entries.length === 0 && !wanted) {
    const emptied = root.get(managed.list);
    const leftovers = [root.get(managed.owned), ...(before.addedList && emptied.items.length === 0 ? [emptied] : [])];
    const present = leftovers.filter((node) => node.exists);
    edit(removeMembers(root, present));
  } else if (!root.get(managed.owned).exists || claims(entries) !== claims(before.entries))
    edit(setMember(root, managed.owned, { ...before, entries }));
  return root.source.text;
}

export function withBlocks(
  file: string,
  text: string,
  machine: string,
  wanted: readonly DenyEntry[],
  lift?: (entry: DenyEntry) => boolean,
): string {
  const edited = withEntries(BLOCKS, file, text, machine, wanted.length > 0 ? wanted : undefined, lift);
  // When the user's own entries do the whole job, there is nothing to keep a record of.
  return ownedIn(settingsRoot(file, edited), BLOCKS).entries.length > 0
    ? edited
    : withEntries(BLOCKS, file, edited, machine, undefined);
}

/** An empty allow list blocks every server, so it differs from none. */
export const withAllows = (
  file: string,
  text: string,
  machine: string,
  wanted: readonly DenyEntry[] | undefined,
): string => withEntries(ALLOWS, file, text, machine, wanted);

/** Takes out the entries of every machine. */
export const withoutEntries = (managed: Managed, file: string, text: string): string =>
  withEntries(managed, file, text, '', undefined, () => true);
