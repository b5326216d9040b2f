// Which launches a command in a sandbox may have changed. Nothing that it wrote is carried as the user's own edit.
import { fileOfKey, keysInWorktrees, worktreesOf } from '@pretrust/core';
import { Folder, type Host, unique } from '@pretrust/core/model';
import { diskHost } from '../disk/host.ts';
import type { StoreLayout } from './layout.ts';

/** `changed` has decision keys, or the folder itself. The main work tree gets them too, since a commit can take an edit there. */
export function markSandboxed(store: StoreLayout, folder: string, changed: readonly string[]): void {
  const [main = folder] = worktreesOf(new Folder(diskHost(), folder), folder);
  const shared = changed.flatMap((place) => (place.startsWith(folder) ? main + place.slice(folder.length) : []));
  for (const place of unique([...changed, ...shared]))
    store.sandboxEdits.put({ version: 1, place, time: new Date().toISOString() });
}

export function wasSandboxedSince(store: StoreLayout, host: Host, key: string, time: string): boolean {
  const around = (each: string): string[] => new Folder(host, host.home).ancestors(fileOfKey(each));
  const [folders, [main]] = [around(key), keysInWorktrees(host)(key)];
  const isLater = (place: string): boolean => {
    const edit = store.sandboxEdits.get(place);
    return edit !== undefined && ('damaged' in edit || edit.time > time);
  };
  return (
    store.sandboxRuns.all().some(({ folder }) => folders.includes(folder)) ||
    unique([key, main, ...folders, ...around(main)]).some(isLater)
  );
}
