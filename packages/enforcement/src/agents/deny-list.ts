// The entries of an agent client's deny list, and the edit that puts them in its settings.

import {
  DenyEntry,
  type DenyList,
  PLAIN_URL,
  prependItems,
  removeItems,
  removeMembers,
  setMember,
  settingsRoot,
} from '@pretrust/core';
import { type Json, type LaunchReport, leftAlone, type Node } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';
import { ClientRecord, type ListItem } from '@pretrust/system';

export const itemKey = (item: Json): string => JSON.stringify(item);

/** The entry that stops a server in a client, or why there is none. */
export function clientEntry(
  { name, file, declared, isListed, isOfPlugin }: LaunchReport,
  { by }: DenyList,
): DenyEntry | { readonly none: string } {
  if (isListed) return { none: 'it starts only once you have installed it' };
  const { command, args = [], url } = declared;
  const argv = [command ?? '', ...args];
  const exact = by === 'command' && !mayHoldSecret([...argv, url ?? '']);
  // A masked secret is a run of stars.
  if (exact && command && !url && !argv.some((word) => /\*|\$\{/.test(word))) return { serverCommand: argv };
  if (exact && url && !command && PLAIN_URL.test(url)) return { serverUrl: url };
  if (isOfPlugin || (by === 'name' ? file.endsWith('.md') : file.includes('.claude/skills/')))
    return { none: 'its list is not known to reach a server in that file' };
  return /^$|[*?$]/.test(name) ? { none: 'the name would be read as a pattern' } : { serverName: name };
}

/** What the client would read in its list. Throws when it would not read the file at all. */
export function listIn(file: string, text: string, { key, rejects }: DenyList): { root: Node; list: Node } {
  const root = settingsRoot(file, text, rejects);
  const list = root.get(...key);
  const containers = key.map((_, index) => root.get(...key.slice(0, index)));
  if ((list.exists && !list.isArray) || containers.some((node) => node.exists && !node.isObject)) {
    throw leftAlone(file, `its "${key.join('.')}" is not a list`);
  }
  return { root, list };
}

/** Makes Pretrust's items equal `wanted`. `text` is undefined for a file that is not, or should no longer be, there. */
export function withItems(
  record: ClientRecord,
  text: string | undefined,
  denyList: DenyList,
  wanted: readonly ListItem[],
): { text: string | undefined; record: ClientRecord } {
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
  if (list.exists) edit(removeItems(list, (item) => stale.delete(itemKey(item.toJson()))));

  const missing = items.filter((item) => !listed.has(itemKey(item)));
  if (missing.length > 0 && list.exists) edit(prependItems(list, missing));
  else if (missing.length > 0) {
    const [name = '', ...below] = key.slice(present());
    const nested = below.reduceRight<Json>((value, step) => ({ [step]: value }), missing);
    edit(setMember(root.get(...key.slice(0, present())), name, nested));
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
