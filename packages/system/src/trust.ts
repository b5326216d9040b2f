// Withdraws a client's trust in a folder, and gives it back.
import {
  CLIENTS,
  type Client,
  Folder,
  homeFolder,
  type Report,
  type TrustEdit,
  trustIn,
  trustStoreOf,
  withoutTrust,
  withTrustRestored,
} from '@pretrust/core';
import { diskHost } from './disk-host.ts';
import { readText, withLock, writeText } from './files.ts';
import type { Store } from './store.ts';

/** A project can override every switch that Codex has for a single server. Only its trust in the project holds. */
export const CODEX = CLIENTS.find(({ id }) => id === 'codex') as Client;

/** Codex goes by the top of the repository. */
export function codexProject(root: string): string {
  const host = diskHost();
  return new Folder(host, host.realPath(root) ?? root).boundary;
}

/** Whether Codex ignores the configs in this directory. An entry for a directory nearer than the project's top wins. */
export function isUntrustedByCodex(directory: string): boolean {
  const home = homeFolder(diskHost());
  const trust = trustStoreOf(CODEX, home);
  const opinions = trust ? trustIn(trust, home) : new Map<string, boolean>();
  const project = codexProject(directory);
  const below = home
    .ancestors(home.host.realPath(directory) ?? directory)
    .filter((folder) => home.isInside(project, folder));
  return home.problems.length === 0 && opinions.get(project) === false && !below.some((folder) => opinions.get(folder));
}

export async function withdrawTrust(store: Store, client: Client, folder: string, forRefusal: boolean): Promise<void> {
  const trust = trustStoreOf(client, homeFolder(diskHost()));
  if (!trust) return;
  await withLock(trust.file, async () => {
    const before = readText(trust.file) ?? '';
    const { text, ...undo } = withoutTrust(trust, before, folder);
    if (text === before) return;
    await store.trustEdits.put({ version: 1, client: client.id, folder, file: trust.file, forRefusal, ...undo });
    await writeText(trust.file, text);
  });
}

export async function restoreTrust(store: Store, edit: TrustEdit): Promise<void> {
  const client = CLIENTS.find(({ id }) => id === edit.client);
  const trust = client && trustStoreOf(client, homeFolder(diskHost()));
  await withLock(edit.file, async () => {
    const before = readText(edit.file);
    const text =
      trust && before !== undefined ? withTrustRestored({ ...trust, file: edit.file }, before, edit) : before;
    // Nothing left means that the file was Pretrust's own.
    if (text !== before) await writeText(edit.file, text === '' ? undefined : text);
  });
  store.trustEdits.delete(`${edit.client} ${edit.folder}`);
}

/** Gives Codex its trust back once every server that it would start in the project is allowed. */
export async function liftCodexRefusals(store: Store, { root, launches, complete }: Report): Promise<void> {
  const edit = store.trustEdits.find(`${CODEX.id} ${diskHost().realPath(root)}`);
  const servers = launches.filter(({ kind, clients }) => kind === 'mcp-server' && clients.includes(CODEX.name));
  if (edit?.forRefusal && complete && servers.length > 0 && servers.every(({ decision }) => decision === 'allowed'))
    await restoreTrust(store, edit);
}
