// A decision holds in every work tree of a repository. It is shared through the main one, which outlives the others.
import { fileOfKey } from '../binding/identity.ts';
import { worktreesOf } from '../git/worktrees.ts';
import { Folder } from '../model/folder.ts';
import type { Host } from '../model/host.ts';
import { memoize } from '../model/memoize.ts';
import { type Snapshot, withApprovalsOf } from './decisions.ts';

/** Gives, for a decision key, the keys of that launch in all of the repository's work trees, the main one first. */
export function keysInWorktrees(host: Host): (decisionKey: string) => [string, ...string[]] {
  const treesAround = memoize((directory: string) => {
    const folder = new Folder(host, directory);
    return { top: folder.boundary, trees: worktreesOf(folder, folder.boundary) };
  });
  return (decisionKey) => {
    const { top, trees } = treesAround(host.paths.dirname(fileOfKey(decisionKey)));
    const [main = decisionKey, ...linked] = trees.includes(top)
      ? trees.map((tree) => tree + decisionKey.slice(top.length))
      : [];
    return [main, ...linked];
  };
}

export function sharedBetweenWorktrees(host: Host, stored: Snapshot['recordFor']): Snapshot['recordFor'] {
  const keysOf = keysInWorktrees(host);
  return (decisionKey) => {
    const own = stored(decisionKey);
    const [main] = keysOf(decisionKey);
    const shared = main === decisionKey ? undefined : stored(main);
    if (!shared || (own && 'damaged' in own)) return own;
    if ('damaged' in shared) return own ?? shared;
    if (shared.decision === 'allowed') return withApprovalsOf(shared, own, decisionKey);
    // The refusal may have been given while git did not know this work tree's place.
    return own && own.decidedAt >= shared.decidedAt ? own : { ...shared, place: decisionKey };
  };
}
