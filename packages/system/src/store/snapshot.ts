// The store at one moment, as the core reads it.
import type { Policy, Snapshot } from '@pretrust/core';
import { CarriedRecord, followedIn, isSameRemote, repositoryAround, sharedBetweenWorktrees } from '@pretrust/core';
import { Folder, memoize } from '@pretrust/core/model';
import { version } from '../../../../package.json';
import { diskHost, orUndefined } from '../disk/host.ts';
import type { StoreLayout } from './layout.ts';
import { wasSandboxedSince } from './sandbox-marks.ts';

/** Each record is read at most once, when it is first asked for. */
export function snapshotOf(store: StoreLayout, policies: readonly Policy[]): Snapshot {
  const host = diskHost();
  const stored = memoize((key: string) => store.decisions.get(key));
  const folderAt = memoize((directory: string) => new Folder(host, directory));
  const isStillFollowed = ({ follows, project }: CarriedRecord): boolean => {
    const repository = follows && repositoryAround(folderAt(project), project);
    return (
      !follows ||
      (repository !== undefined && isSameRemote(followedIn(folderAt(project), repository, follows.branch), follows))
    );
  };
  const carried = new Map<string, CarriedRecord | undefined>();
  // Both are caches, so a store that cannot be written only makes the next check longer.
  return {
    policies,
    recordFor: memoize(sharedBetweenWorktrees(host, stored)),
    mutes: () => store.mutes.all(),
    carriedFor: (key) =>
      carried.get(key) ??
      carried
        .set(
          key,
          [store.carried.find(key)].find((record) => record && isStillFollowed(record)),
        )
        .get(key),
    keepCarried: (record, { name, from, files }) => {
      carried.set(record.place, record);
      orUndefined(() => {
        store.carried.put(record);
        store.log.add({
          event: 'carried',
          folder: record.project,
          name,
          from: [...from],
          files: files.slice(0, 20),
          fileCount: files.length,
        });
      });
    },
    sandboxedSince: (key, time) => wasSandboxedSince(store, host, key, time),
    receipts: {
      find: (name) => [store.receipts.find(name)].find((stored) => stored?.pretrust === version)?.receipt,
      keep: (receipt) => orUndefined(() => store.receipts.put({ version: 1, pretrust: version, receipt })),
    },
  };
}
