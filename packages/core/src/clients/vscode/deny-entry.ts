// Entries of VS Code's deny list.
import * as v from 'valibot';
import { memoizeWeakly } from '../../model/memoize.ts';

export const DenyEntry = v.union([
  v.strictObject({ serverCommand: v.array(v.string()) }),
  v.strictObject({ serverUrl: v.string() }),
  v.strictObject({ serverName: v.string() }),
]);
export type DenyEntry = v.InferOutput<typeof DenyEntry>;

/** Equal for entries that stop the same servers. */
export const entryKey = memoizeWeakly((entry: DenyEntry): string => {
  if (!('serverUrl' in entry) || !URL.canParse(entry.serverUrl)) return JSON.stringify(entry);
  const { origin, pathname, search } = new URL(entry.serverUrl);
  return JSON.stringify({ serverUrl: (origin + pathname + search).toLowerCase() });
});

/** The keys of the entries that would stop a server. */
export const keysThatStop = ({ name, entry }: { name: string; entry?: DenyEntry | undefined }): string[] =>
  [{ serverName: name }, ...(entry ? [entry] : [])].map(entryKey);

/** VS Code re-encodes an address before it compares; these characters come through unchanged. */
export const PLAIN_URL = /^https?:\/\/[\w.-]+(:\d{1,5})?(\/[\w.~/@-]*)?(\?[\w.=&,-]+)?$/;
