// What is already in force for this user: their own launches, and the folders that their clients trust.
import path from 'node:path';
import {
  CLIENTS,
  Folder,
  groupBy,
  homeFolder,
  type Report,
  rootOnly,
  scan,
  scanUserScope,
  trustIn,
  trustStoreOf,
  userConfigs,
} from '@pretrust/core';
import { diskHost } from './disk-host.ts';
import type { Store } from './store.ts';

export interface TrustedFolder {
  readonly folder: string;
  readonly clients: readonly string[];
}

export interface Audit {
  /** Also has a finding for each trust store that could not be read. */
  readonly own: Report;
  /** `report` is absent for a folder that is gone. */
  readonly trusted: readonly (TrustedFolder & { readonly report?: Report | undefined })[];
}

export function ownConfigs(store: Store, home = homeFolder(diskHost())): ReturnType<typeof userConfigs> {
  const editorFolders = store.editors.all().map(({ settingsFile }) => path.dirname(settingsFile));
  return userConfigs(home, CLIENTS, editorFolders);
}

export const ownLaunches = (store: Store, home: Folder): Report =>
  scanUserScope(home, ownConfigs(store, home), store.decisions);

export function trustedFolders(home: Folder): TrustedFolder[] {
  const entries = CLIENTS.flatMap((client) => {
    const trust = trustStoreOf(client, home);
    return [...(trust ? trustIn(trust, home) : [])]
      .filter(([, trusted]) => trusted)
      .map(([folder]) => ({ folder, client: client.name }));
  });
  return groupBy(entries, ({ folder }) => folder).map((group) => ({
    folder: group[0].folder,
    clients: group.map(({ client }) => client),
  }));
}

/** Only the top of each folder is read: that is where a client starts, and a trusted folder may be the whole home. */
export function audit(store: Store): Audit {
  const host = diskHost();
  const home = homeFolder(host);
  const trusted = trustedFolders(home).map((entry) => {
    const root = path.resolve(home.root, entry.folder);
    const exists = home.peek(root)?.type === 'directory';
    return {
      ...entry,
      report: exists ? scan(new Folder(host, root), { ...store.scanOptions(), inventory: rootOnly(root) }) : undefined,
    };
  });
  return { own: ownLaunches(store, home), trusted };
}
