// Which servers to block in the other clients' user settings, and the edit that does it.
import * as v from 'valibot';
import type { Client, UserScope } from '../clients/shared/client.ts';
import { deriveBlocks, type FolderRecord, type Sighting, sighted, type World } from '../gate/block-list.ts';
import { DenyEntry, PLAIN_URL } from '../gate/entries.ts';
import { settingsRoot, UnusableFile } from '../gate/user-settings.ts';
import type { LaunchReport } from '../report.ts';
import { prependItems, removeMembers, setMember } from '../syntax/json-edit.ts';
import type { Json, Node } from '../syntax/tree.ts';
import { mayHoldSecret } from '../text/secrets.ts';
import { type Decisions, readable } from '../trust/decisions.ts';
import { uniqueBy } from '../util.ts';

export type DenyList = NonNullable<UserScope['denyList']>;

const Item = v.union([v.string(), DenyEntry]);
export type Item = v.InferOutput<typeof Item>;

/** The user's answer for one client, and what Pretrust has added to its settings. Some clients reject an unknown key. */
export const MirrorRecord = v.object({
  version: v.literal(1),
  client: v.string(),
  consent: v.boolean(),
  file: v.string(),
  items: v.array(Item),
  /** How many steps of the list's key were there before, or what there was in place of an object. */
  found: v.optional(v.union([v.number(), v.picklist(['no file', 'an empty file'])])),
});
export type MirrorRecord = v.InferOutput<typeof MirrorRecord>;

export const itemKey = (item: Json): string => JSON.stringify(item);

/** The entry that stops a server in a client, or why there is none. */
export function mirrorEntry(
  { name, file, declared }: LaunchReport,
  { by }: DenyList,
): DenyEntry | { readonly none: string } {
  const { command, args = [], url } = declared;
  const argv = [command ?? '', ...args];
  const exact = by === 'command' && !mayHoldSecret([...argv, url ?? '']);
  // A masked secret is a run of stars.
  if (exact && command && !url && !argv.some((word) => /\*|\$\{/.test(word))) return { serverCommand: argv };
  if (exact && url && !command && PLAIN_URL.test(url)) return { serverUrl: url };
  if (by === 'name' ? file.endsWith('.md') : file.includes('.claude/skills/'))
    return { none: 'its list is not known to reach a server in that file' };
  return /^$|[*?$]/.test(name) ? { none: 'the name would be read as a pattern' } : { serverName: name };
}

export function mirrorSightings(launches: readonly LaunchReport[], client: Client, list: DenyList): Sighting[] {
  return launches.flatMap((launch) => {
    const entry = mirrorEntry(launch, list);
    const starts = launch.kind === 'mcp-server' && launch.clients.includes(client.name);
    return starts && !('none' in entry)
      ? { place: launch.place, name: launch.name, entry, content: sighted(launch) }
      : [];
  });
}

export const itemOf = (entry: DenyEntry, { by }: DenyList): Item =>
  by === 'name' && 'serverName' in entry ? entry.serverName : entry;

/** A name holds in every project, so only an explicit refusal earns one. */
export function mirroredItems(
  list: DenyList,
  records: readonly FolderRecord[],
  decisions: Decisions,
  ownServers: World['ownServers'],
): Item[] {
  const byPolicy = new Set(
    records
      .flatMap(({ servers }) => servers)
      .filter(({ content }) => content?.policy === 'denied')
      .map(({ place }) => place),
  );
  const isRefused = (place: string): boolean =>
    readable(decisions.get(place))?.decision === 'denied' || byPolicy.has(place);
  const blocks = deriveBlocks({ records, decisions, ownServers, openFolders: new Set() });
  const wanted = blocks.filter(({ entry, place }) => !('serverName' in entry) || isRefused(place));
  return uniqueBy(
    wanted.map(({ entry }) => itemOf(entry, list)),
    itemKey,
  );
}

/** What the client would read in its list. Throws when it would not read the file at all. */
export function listIn(file: string, text: string, { key, rejects }: DenyList): { root: Node; list: Node } {
  const root = settingsRoot(file, text, rejects);
  const list = root.get(...key);
  const containers = key.map((_, index) => root.get(...key.slice(0, index)));
  if ((list.exists && !list.isArray) || containers.some((node) => node.exists && !node.isObject)) {
    throw new UnusableFile(`${file} was left alone, because its "${key.join('.')}" is not a list.`);
  }
  return { root, list };
}

/** Makes Pretrust's items equal `wanted`. `text` is undefined for a file that is not, or should no longer be, there. */
export function withItems(
  record: MirrorRecord,
  text: string | undefined,
  denyList: DenyList,
  wanted: readonly Item[],
): { text: string | undefined; record: MirrorRecord } {
  if (wanted.length === 0 && record.found === undefined) return { text, record };
  const { key } = denyList;
  let { root, list } = listIn(record.file, text ?? '', denyList);
  const edit = (edited: string): void => {
    ({ root, list } = listIn(record.file, edited, denyList));
  };
  const present = (): number => key.filter((_, index) => root.get(...key.slice(0, index + 1)).exists).length;
  const found = record.found ?? (text === undefined ? 'no file' : text === '' ? 'an empty file' : present());

  const listed = new Set(list.items.map((item) => itemKey(item.toJson())));
  const owned = new Set(record.items.map(itemKey));
  const items = wanted.filter((item) => owned.has(itemKey(item)) || !listed.has(itemKey(item)));
  const stale = new Set([...owned].filter((old) => !items.some((item) => itemKey(item) === old)));
  if (list.exists)
    edit(
      removeMembers(
        list,
        list.items.filter((item) => stale.delete(itemKey(item.toJson()))),
      ),
    );

  const missing = items.filter((item) => !listed.has(itemKey(item)));
  if (missing.length > 0 && list.exists) edit(prependItems(list, missing));
  else if (missing.length > 0) {
    const [name = '', ...below] = key.slice(present());
    edit(
      setMember(
        root.get(...key.slice(0, present())),
        name,
        below.reduceRight<Json>((value, step) => ({ [step]: value }), missing),
      ),
    );
  }
  if (items.length > 0) return { text: root.source.text, record: { ...record, items, found } };

  for (let depth = present(); depth > (typeof found === 'number' ? found : 0); depth--) {
    const added = root.get(...key.slice(0, depth));
    if (added.entries.length === 0) edit(removeMembers(root.get(...key.slice(0, depth - 1)), [added]));
  }
  const bare = typeof found === 'string' && /^\{\s*\}\s*$/.test(root.source.text);
  return {
    text: bare ? (found === 'no file' ? undefined : '') : root.source.text,
    record: { ...record, items, found: undefined },
  };
}
