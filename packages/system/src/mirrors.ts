// Carries blocks into the user settings of the agent CLIs, for those that the user has agreed to.
import fs from 'node:fs';
import path from 'node:path';
import {
  CLIENTS,
  type Client,
  type Decisions,
  type DenyList,
  type FolderRecord,
  groupBy,
  homeFolder,
  itemKey,
  memoize,
  messageOf,
  mirrorEntry,
  mirroredItems,
  mirrorSightings,
  type Report,
  readable,
  scanUserScope,
  uniqueBy,
  updatedRecord,
  userConfigs,
  userScope,
  withItems,
} from '@pretrust/core';
import { diskHost } from './disk-host.ts';
import { readText, withLock, writeText } from './files.ts';
import type { Store } from './store.ts';

export interface Mirror {
  readonly client: Client;
  /** With an absolute `file`. */
  readonly list: DenyList;
}

export function mirrors(): Mirror[] {
  return CLIENTS.flatMap((client) => {
    const { directory, denyList } = userScope(client, diskHost());
    return denyList ? { client, list: { ...denyList, file: path.resolve(directory, denyList.file) } } : [];
  });
}

/** Undefined until the user has been asked. */
export const consentFor = (store: Store, { client }: Mirror): boolean | undefined =>
  store.mirrors.find(client.id)?.consent;

export async function setConsent(store: Store, { client, list }: Mirror, consent: boolean): Promise<void> {
  await withLock(path.join(store.mirrors.directory, client.id), async () => {
    const known = store.mirrors.get(client.id);
    if (known && 'damaged' in known)
      throw new Error(
        `${known.damaged} cannot be read, so Pretrust cannot tell its entries in ${list.file} from yours.`,
      );
    await store.mirrors.put({ version: 1, client: client.id, file: list.file, items: [], ...known, consent });
  });
}

function wantedItems(store: Store, { client, list }: Mirror): ReturnType<typeof mirroredItems> {
  const home = homeFolder(diskHost());
  const own = scanUserScope(home, userConfigs(home, [client])).launches.filter(({ kind }) => kind === 'mcp-server');
  const ownServers = own.map((launch) => {
    const entry = mirrorEntry(launch, list);
    return { name: launch.name, entry: 'none' in entry ? undefined : entry };
  });
  const decisions: Decisions = { get: memoize((place) => store.decisions.get(place)) };
  const records = store
    .foldersFor(client.id)
    .all()
    .filter(({ folder }) => fs.existsSync(folder));
  return mirroredItems(list, records, decisions, ownServers);
}

/** The list is derived under the lock, so that the last writer has seen every decision before its own. */
export function syncMirror(store: Store, mirror: Mirror): Promise<void> {
  return withLock(path.join(store.mirrors.directory, mirror.client.id), async () => {
    const before = store.mirrors.find(mirror.client.id);
    if (!before) return;
    const text = readText(before.file);
    const after = withItems(before, text, mirror.list, before.consent ? wantedItems(store, mirror) : []);
    if (after.text !== text) {
      // Claim first and let go last: after a kill at any point, every entry in the file still has its owner.
      const items = uniqueBy([...before.items, ...after.record.items], itemKey);
      await store.mirrors.put({ ...before, items, found: before.found ?? after.record.found });
      await writeText(before.file, after.text);
    }
    await store.mirrors.put(after.record);
  });
}

/** One record for each project directory, so that scans from different folders above it agree. */
function recordsOf(store: Store, { root, launches }: Report, { client, list }: Mirror): FolderRecord[] {
  const byDirectory = new Map(
    groupBy(launches, ({ directory }) => directory).map((group) => [group[0].directory, group]),
  );
  return [...new Set(['.', ...byDirectory.keys()])].map((directory) => {
    const folder = diskHost().realPath(path.resolve(root, directory)) ?? root;
    const earlier = store.foldersFor(client.id).find(folder)?.servers ?? [];
    const current = mirrorSightings(byDirectory.get(directory) ?? [], client, list);
    return updatedRecord(
      folder,
      current,
      earlier,
      ({ place }) => readable(store.decisions.get(place))?.decision === 'denied',
    );
  });
}

/**
 * Notes what the folders declare and brings each agreed client up to date. Gives what went wrong, by client name.
 * Refusals are noted for every client, so that they hold as soon as the user agrees.
 */
export async function publishToClients(store: Store, reports: readonly Report[]): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  for (const mirror of mirrors()) {
    const agreed = consentFor(store, mirror);
    const folders = store.foldersFor(mirror.client.id);
    try {
      for (const record of reports.flatMap((report) => recordsOf(store, report, mirror))) {
        const decided = record.servers.some(({ place }) => store.decisions.get(place));
        if (record.servers.length > 0 && (agreed || decided)) await folders.put(record);
        else folders.delete(record.folder);
      }
      if (agreed) await syncMirror(store, mirror);
    } catch (error) {
      failures.set(mirror.client.name, messageOf(error));
    }
  }
  return failures;
}
