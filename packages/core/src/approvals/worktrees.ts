// An approval holds in every work tree of a repository. A refusal stays where it was made, and stops that sharing.
import { worktreesOf } from '../git/worktrees.ts';
import { Folder } from '../model/folder.ts';
import { memoize, unique } from '../model/helpers.ts';
import type { Host } from '../model/host.ts';
import { approvedDigests, type Snapshot } from './decisions.ts';

/** Gives, for a decision key, the keys of the same launch in the repository's other work trees. */
export function keysInOtherWorktrees(host: Host): (decisionKey: string) => string[] {
  const treesAround = memoize((directory: string) => {
    const folder = new Folder(host, directory);
    return { top: folder.boundary, trees: worktreesOf(folder, folder.boundary) };
  });
  return (decisionKey) => {
    const { top, trees } = treesAround(host.paths.dirname(decisionKey.replace(/#[a-z-]+\/.*/s, '')));
    return trees.includes(top)
      ? trees.filter((tree) => tree !== top).map((tree) => tree + decisionKey.slice(top.length))
      : [];
  };
}

export function sharedBetweenWorktrees(host: Host, stored: Snapshot['recordFor']): Snapshot['recordFor'] {
  const otherKeys = keysInOtherWorktrees(host);
  return (decisionKey) => {
    const own = stored(decisionKey);
    const records = [own ?? [], otherKeys(decisionKey).flatMap((key) => stored(key) ?? [])].flat();
    const approvals = records.flatMap((record) => ('damaged' in record || record.decision !== 'allowed' ? [] : record));
    const [first] = approvals;
    if (!first || approvals.length < records.length) return own;
    return { ...first, place: decisionKey, earlier: unique(approvals.flatMap(approvedDigests)) };
  };
}
