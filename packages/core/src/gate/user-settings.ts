// Plans the edits to the user's settings.json. Only entries that Pretrust added are ever removed.

import * as v from 'valibot';
import { server } from '../clients/shared/servers.ts';
import { dottedKeys, looseSettings } from '../clients/vscode/settings.ts';
import { parseJson } from '../syntax/json.ts';
import { prependItems, removeMembers, setMember } from '../syntax/json-edit.ts';
import { Source } from '../syntax/source.ts';
import type { Node, Quirk } from '../syntax/tree.ts';
import { mayHoldSecret } from '../text/secrets.ts';
import { uniqueBy } from '../util.ts';
import type { World } from './block-list.ts';
import { DenyEntry, entryKey } from './entries.ts';

export const DENY_LIST = 'chat.mcp.deniedServers';
export const ALLOW_LIST = 'chat.mcp.allowedServers';

/** A list of VS Code's, and the setting that says which of its entries are Pretrust's. */
interface Managed {
  readonly list: string;
  readonly owned: string;
}
const BLOCKS: Managed = { list: DENY_LIST, owned: 'pretrust.ownedBlocks' };
const ALLOWS: Managed = { list: ALLOW_LIST, owned: 'pretrust.ownedAllows' };

/** The list may sync to other machines, so the record of who added what sits beside it. */
const Owned = v.object({
  version: v.literal(1),
  /** The list itself was not there before. */
  addedList: v.boolean(),
  entries: v.array(v.object({ machine: v.string(), entry: DenyEntry })),
});
type Owned = v.InferOutput<typeof Owned>;

export class UnusableFile extends Error {}

/** The top-level object of a settings file. One that does not parse is refused. */
export function settingsRoot(file: string, text: string, rejects: readonly Quirk[] = []): Node {
  const source = new Source(file, text);
  const { root, problems, quirks } = parseJson(source);
  const quirk = quirks.find((found) => rejects.includes(found));
  if (quirk) throw new UnusableFile(`${file} was left alone, because its client rejects a file with ${quirk}.`);
  const [problem] = problems;
  if (problem)
    throw new UnusableFile(
      `${file} was left alone, because ${problem.message} at line ${source.position(problem.span.offset).line}.`,
    );
  if (!root.exists) return settingsRoot(file, `${text}${/(^|\n)$/.test(text) ? '' : '\n'}{\n}\n`);
  if (!root.isObject) throw new UnusableFile(`${file} was left alone, because it does not hold a JSON object.`);
  return root;
}

const listNamed = (root: Node, key: string): Node | undefined => dottedKeys(root, (name) => name === key).at(-1)?.node;

export function entriesIn(list: unknown): DenyEntry[] {
  return Array.isArray(list) ? list.filter((item) => v.is(DenyEntry, item)) : [];
}

export const entriesInFile = (file: string, text: string): DenyEntry[] =>
  entriesIn(listNamed(settingsRoot(file, text), DENY_LIST)?.toJson());

function ownedIn(root: Node, managed: Managed): Owned {
  if (!root.get(managed.owned).exists) return { version: 1, addedList: !listNamed(root, managed.list), entries: [] };
  const parsed = v.safeParse(Owned, root.get(managed.owned).toJson());
  if (parsed.success) return parsed.output;
  throw new UnusableFile(
    `${root.source.path} was left alone, because its "${managed.owned}" is damaged or from a newer Pretrust.`,
  );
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
  if (listNamed(root, managed.list)?.isArray === false)
    throw new UnusableFile(`${file} was left alone, because its "${managed.list}" is not a list.`);

  const keyOf = (item: Node): string | undefined => entriesIn([item.toJson()]).map(entryKey)[0];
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
  const stale = uniqueBy(list?.items ?? [], (item) => keyOf(item) ?? '').filter(
    (item) => ownedBefore.has(keyOf(item) ?? '') && !ownedNow.has(keyOf(item) ?? ''),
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
    edit(
      removeMembers(
        root,
        leftovers.filter((node) => node.exists),
      ),
    );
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

export const withoutBlocks = (file: string, text: string): string =>
  [ALLOWS, BLOCKS].reduce((edited, managed) => withEntries(managed, file, edited, '', undefined, () => true), text);

export const withSetting = (file: string, text: string, key: string, value: string): string =>
  setMember(settingsRoot(file, text), key, value);

/** The servers in the user's own `mcp.json`. */
export function ownServers(file: string, text: string): World['ownServers'] {
  return parseJson(new Source(file, text))
    .root.get('servers')
    .entries.map(([name, entry]) => {
      const { command, args = [], url } = server([name], entry).invocation;
      const words = (command ? [command, ...args] : url ? [url] : []).map((word) => word.text);
      if (words.length === 0 || mayHoldSecret(words) || words.some((word) => /\$\{|\*/.test(word)))
        return { name, entry: { serverName: name } };
      return { name, entry: command ? { serverCommand: words } : { serverUrl: words.join('') } };
    });
}

/** A folder's settings without the keys that void the deny list. */
export function withoutVoidingKeys(file: string, text: string): string {
  const root = settingsRoot(file, text);
  const [voiding] = looseSettings(root, file.endsWith('.code-workspace') ? ['settings'] : []).filter(
    ({ concern }) => concern === 'voids-block-list',
  );
  return voiding
    ? withoutVoidingKeys(file, removeMembers(root.get(...voiding.key.slice(0, -1)), [voiding.node]))
    : text;
}
