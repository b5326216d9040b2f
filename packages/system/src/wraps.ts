// The relay in the user's own configs.
import {
  homeFolder,
  type Server,
  serversAround,
  UnusableFile,
  unwrapped,
  type WrapRecord,
  wrapKey,
  wrapped,
} from '@pretrust/core';
import { ownConfigs } from './audit.ts';
import { diskHost } from './disk-host.ts';
import { editText } from './files.ts';
import type { Store } from './store.ts';

type Entry = Pick<Server['launch'], 'file' | 'key'>;

/** Wraps an allowed server, in place of any wrapper that it has, and carries the approval over to the new form. */
export async function wrap(store: Store, server: Server, wrapper: readonly string[]): Promise<void> {
  const { file } = server.launch;
  const target = { file, key: [...server.launch.key] };
  const addedBefore = store.wraps.find(wrapKey(target))?.addedArgs ?? false;
  const { text: seen } = server.launch.span.source;
  const bare = (text: string): string => unwrapped({ ...target, addedArgs: addedBefore }, text);
  const [{ place }] = server.question(store.decisions).launches;
  // The record goes first: after a kill at any point, `reset` still finds the edit.
  await store.wraps.put({ version: 1, ...target, place, addedArgs: wrapped(target, bare(seen), wrapper).addedArgs });
  await editText(file, (text) => wrapped(target, bare(text), wrapper).text);

  const now = serversAround(homeFolder(diskHost()), ownConfigs(store)).find(
    ({ launch }) => wrapKey(launch) === wrapKey(target),
  );
  const contentOf = (each: Server): string =>
    JSON.stringify([{ ...each.start, wrapper: undefined }, each.question(store.decisions).launches[0].files]);
  if (!now || contentOf(now) !== contentOf(server))
    throw new UnusableFile(`The server in ${file} changed while you were asked, so it is wrapped and not allowed.`);
  await store.decide(now.question(store.authority()).launches, 'allowed');
}

/** The pins stay. The approval goes, as it was for the wrapped form. */
export async function unwrap(store: Store, { file, key }: Entry): Promise<void> {
  const record: WrapRecord | undefined = store.wraps.find(wrapKey({ file, key }));
  await editText(
    file,
    (text) => text && unwrapped({ file, key: [...key], addedArgs: record?.addedArgs ?? false }, text),
  );
  if (record) store.decisions.delete(record.place);
  store.wraps.delete(wrapKey({ file, key }));
}
