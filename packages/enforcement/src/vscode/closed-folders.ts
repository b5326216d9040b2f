// While any window is open, it blocks the servers that would start by themselves in the folders that are closed.

import fs from 'node:fs';
import path from 'node:path';
import { entryKey } from '@pretrust/core';
import { Folder, uniqueBy } from '@pretrust/core/model';
import type { Context, RecordedServer, Store } from '@pretrust/system';
import { foldersOf } from './lists.ts';
import { readEditorConfigs, recordedServers, WORKSPACE_FILES } from './servers.ts';
import type { EditorWindow } from './window.ts';

/** Each costs two watches. */
const MOST_FOLDERS = 200;
/** VS Code ignores `dev` in any other file. */
const SELF_STARTING = ['.vscode/mcp.json', ...WORKSPACE_FILES];

export function rememberFolders({ openedFolders }: Store, window: EditorWindow): void {
  for (const { key, root, isRespelled } of window.scopes())
    openedFolders.put({ version: 1, key, root, isRespelled, openedAt: Date.now() });
  const latestFirst = openedFolders.all().toSorted((a, b) => b.openedAt - a.openedAt);
  for (const { key } of latestFirst.slice(MOST_FOLDERS)) openedFolders.delete(key);
}

/** Adds such servers to the folders' records, from which the blocks follow. Gives the paths that were read. */
export function recordClosedFolders(context: Context, window: EditorWindow): string[] {
  const { host, store } = context;
  const records = foldersOf(store, window.settings);
  const here = new Set(window.scopes().map(({ key }) => key));
  const idOf = ({ place, entry }: RecordedServer): string => `${place} ${entryKey(entry)}`;
  // A folder that another window has open is read too, since that window may close at any moment.
  const declaring = records.all().map(({ folder: key }) => ({
    key,
    root: key.endsWith('.code-workspace') ? path.dirname(key) : key,
    isRespelled: false,
  }));
  const others = uniqueBy([...store.openedFolders.all(), ...declaring], ({ key }) => key)
    .slice(0, MOST_FOLDERS)
    .filter(({ key }) => !here.has(key));
  const inputs = others.flatMap(({ key, root, isRespelled = false }) => {
    if (!fs.existsSync(key)) return key;
    const folder = new Folder(host, root);
    const { servers } = readEditorConfigs(folder, {
      only: key === root ? SELF_STARTING : WORKSPACE_FILES,
      isRespelled,
    });
    const earlier = records.find(key)?.servers ?? [];
    const listed = new Set(earlier.filter(({ startsOnOpening }) => startsOnOpening).map(idOf));
    const added = recordedServers(servers, () => undefined).filter(
      (each) => each.startsOnOpening && !listed.has(idOf(each)),
    );
    const replaced = new Set(added.map(idOf));
    if (added.length > 0)
      records.put({
        version: 1,
        folder: key,
        servers: [...added, ...earlier.filter((old) => !replaced.has(idOf(old)))],
      });
    return [...folder.touched];
  });
  return [store.openedFolders.directory, ...inputs];
}
