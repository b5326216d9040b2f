// Reads and edits the lists of folders that the clients trust.
import * as v from 'valibot';
import type { Client, TrustStore } from '../clients/shared/client.ts';
import type { Folder } from '../folder.ts';
import { UnusableFile } from '../gate/user-settings.ts';
import { prependItems, removeMembers } from '../syntax/json-edit.ts';
import { parse } from '../syntax/parse.ts';
import { Source } from '../syntax/source.ts';
import type { Node } from '../syntax/tree.ts';
import { userScope } from './scope.ts';

/** What is needed to undo one withdrawal. It holds nothing else of the client's file, where secrets may be. */
export const TrustEdit = v.object({
  version: v.literal(1),
  client: v.string(),
  folder: v.string(),
  file: v.string(),
  /** The value that was replaced, as it was written. */
  previous: v.optional(v.string()),
  /** The text that was added, where there was no value. */
  appended: v.optional(v.string()),
  /** It stands in for refusing the folder's servers, and ends when they are all allowed. */
  forRefusal: v.boolean(),
});
export type TrustEdit = v.InferOutput<typeof TrustEdit>;

export function trustStoreOf(client: Client, home: Folder): TrustStore | undefined {
  const { directory, trust } = userScope(client, home.host);
  return trust && { ...trust, file: home.paths.resolve(directory, trust.file) };
}

function rootOf({ file, syntax }: TrustStore, text: string): Node {
  const { root, problems } = parse(new Source(file, text), syntax);
  if (problems[0]) throw new UnusableFile(`${file} was left alone, because ${problems[0].message}.`);
  return root;
}

/** The folders that the client has an opinion on, and whether it trusts each. */
export function trustIn(store: TrustStore, home: Folder): Map<string, boolean> {
  const source = home.read(store.file);
  if (!source) return new Map();
  const { root, problems } = parse(source, store.syntax);
  home.problems.push(...problems);
  const { value } = store;
  const table = root.get(...store.key);
  if (!value) return new Map(table.items.flatMap(({ string }) => (string ? [[string, true] as const] : [])));
  const opinions = table.entries.map(([folder, entry]) => [folder, entry.get(...value.key).value] as const);
  return new Map(
    opinions.flatMap(([folder, held]) =>
      held === value.untrusted || value.trusted.some((yes) => yes === held)
        ? [[folder, held !== value.untrusted] as const]
        : [],
    ),
  );
}

const replaced = ({ source: { text }, offset, length }: Node, written: string): string =>
  text.slice(0, offset) + written + text.slice(offset + length);

/** The text in which the client does not trust the folder. */
export function withoutTrust(
  store: TrustStore,
  text: string,
  folder: string,
): { text: string } & Pick<TrustEdit, 'previous' | 'appended'> {
  const table = rootOf(store, text).get(...store.key);
  const { value } = store;
  if (!value)
    return {
      text: removeMembers(
        table,
        table.items.filter(({ string }) => string === folder),
      ),
    };
  const node = table.get(folder, ...value.key);
  const untrusted = JSON.stringify(value.untrusted);
  if (node.value === value.untrusted || (!node.exists && store.syntax === 'json')) return { text };
  const appended = node.exists
    ? undefined
    : `\n[${store.key.join('.')}.${JSON.stringify(folder)}]\n${value.key.join('.')} = ${untrusted}\n`;
  const edited = appended === undefined ? replaced(node, untrusted) : text + appended;
  const check = parse(new Source(store.file, edited), store.syntax);
  if (check.problems.length > 0 || check.root.get(...store.key, folder, ...value.key).value !== value.untrusted) {
    throw new UnusableFile(
      `${store.file} was left alone, because its entry for this folder has a form that Pretrust cannot edit.`,
    );
  }
  return {
    text: edited,
    appended,
    previous: node.exists ? text.slice(node.offset, node.offset + node.length) : undefined,
  };
}

/** Undoes a withdrawal, unless the user has decided anew in the client since then. */
export function withTrustRestored(store: TrustStore, text: string, { folder, previous, appended }: TrustEdit): string {
  const table = rootOf(store, text).get(...store.key);
  if (!store.value)
    return table.isArray && !table.items.some(({ string }) => string === folder) ? prependItems(table, [folder]) : text;
  const node = table.get(folder, ...store.value.key);
  if (node.value !== store.value.untrusted) return text;
  if (previous !== undefined) return replaced(node, previous);
  // Keys that the client has added below the header would otherwise fall into the table above.
  return appended && table.get(folder).entries.length === 1 ? text.replace(appended, '') : text;
}
