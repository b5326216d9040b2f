// Which launches a command in a sandbox may have changed. Nothing that it wrote is carried as the user's own edit.
import { fileOfKey, keysInWorktrees, worktreesOf } from '@pretrust/core';
import { Folder, type Host } from '@pretrust/core/model';
import { diskHost } from '../disk/host.ts';
import type { StoreLayout } from './layout.ts';

/** A commit can take an edit to any work tree. */
const inAnyTree = (placeInMain: string): string => `${placeInMain} in any work tree`;

/** `changed` has decision keys, or the folder itself. */
export function markSandboxed(store: StoreLayout, folder: string, changed: readonly string[]): void {
  const [main = folder] = worktreesOf(new Folder(diskHost(), folder), folder);
  const shared = changed.flatMap((place) =>
    place.startsWith(folder) ? inAnyTree(main + place.slice(folder.length)) : [],
  );
  for (const place of [...changed, ...shared])
    store.sandboxEdits.put({ version: 1, place, time: new Date().toISOString() });
}

/** The launch's own mark stays until it is allowed in this very work tree, since an approval in another saw other files. */
export function wasSandboxedSince(store: StoreLayout, host: Host, key: string, time: string): boolean {
  const around = (each: string): string[] => new Folder(host, host.home).ancestors(fileOfKey(each));
  const [folders, [main]] = [around(key), keysInWorktrees(host)(key)];
  const isLater = (place: string): boolean => {
    const edit = store.sandboxEdits.get(place);
    return edit !== undefined && ('damaged' in edit || edit.time > time);
  };
  return (
    store.sandboxEdits.get(key) !== undefined ||
    store.sandboxRuns.all().some(({ folder }) => folders.includes(folder)) ||
    [...folders, ...[main, ...around(main)].map(inAnyTree)].some(isLater)
  );
}
