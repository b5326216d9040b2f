// A standing answer lets an approval last through changes to its files, as long as they come from a trusted place.

import * as v from 'valibot';
import { unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { type Followed } from '../model/report.ts';

export const FollowedBranch = v.object({ branch: v.string(), remote: v.string() });

/** Pairs, because a file may be called `__proto__`. There can be many thousands, so they are checked in one loop. */
export const FileHashes = v.custom<[string, string][]>(
  (pairs) =>
    Array.isArray(pairs) &&
    pairs.every((pair) => Array.isArray(pair) && typeof pair[0] === 'string' && typeof pair[1] === 'string'),
);

/** How far a standing answer has been carried in one work tree. Losing it costs only a longer check. */
export const CarriedRecord = v.object({
  version: v.literal(1),
  /** The decision key. */
  place: v.string(),
  /** The directory that its files are relative to. */
  project: v.string(),
  /** The `id` of the answer. */
  under: v.string(),
  follows: v.optional(FollowedBranch),
  digest: v.string(),
  files: FileHashes,
  commit: v.optional(v.string()),
  alarms: v.array(v.string()),
});
export type CarriedRecord = v.InferOutput<typeof CarriedRecord>;

/** "Allow and Follow", "Allow While I Edit It", or a policy's rule that follows a branch. */
export interface StandingAnswer {
  readonly id: string;
  readonly follows?: Followed | undefined;
  /** What the user was shown. A policy has seen nothing. */
  readonly approved?: {
    readonly files: readonly (readonly [string, string])[];
    readonly commits?: readonly string[] | undefined;
    readonly alarms?: readonly string[] | undefined;
    readonly decidedAt: string;
  };
}

export const standingUnderPolicy = (follows: Followed): StandingAnswer => ({
  id: `policy ${JSON.stringify(follows)}`,
  follows,
});

export interface ChangeQuery {
  /** The directory that the launch belongs to. */
  readonly project: string;
  /** Absolute paths. Undefined when they are not all known, so that a change to any file counts. */
  readonly files: readonly string[] | undefined;
  /** Those of them that differ from what the user was last shown. What that approval's commit holds of one was not approved. */
  readonly unseen?: readonly string[] | undefined;
  readonly follows?: Followed | undefined;
  /** What was checked out at the approvals. A record without them has the time instead. */
  readonly approved?: Pick<NonNullable<StandingAnswer['approved']>, 'commits' | 'decidedAt'> | undefined;
}

export interface Origin {
  /** In words, such as "your own edit", "origin/main" or "branch pr-7". */
  readonly from: readonly string[];
  /** Set unless all of it is the user's own or came from the followed branch. It completes "It is asked again because". */
  readonly objection?: string | undefined;
}

/** The user's own git. The core starts no process, so this is given to it. */
export interface History {
  originOf(folder: Folder, query: ChangeQuery): Origin;
  /** A file's content in a commit, if it has one there. */
  contentAt(folder: Folder, commit: string, file: string): Uint8Array | undefined;
}

export const OWN_EDIT = 'your own edit';

export const changedFiles = (
  then: Iterable<readonly [string, string]>,
  now: Readonly<Record<string, string>>,
): string[] => {
  const [before, after] = [new Map(then), new Map(Object.entries(now))];
  return unique([...after.keys(), ...before.keys()]).filter((file) => before.get(file) !== after.get(file));
};

export interface Carry {
  readonly files: readonly string[];
  readonly from: readonly string[];
  /** Why it is not carried. */
  readonly objection?: string | undefined;
  /** The new warnings and errors in files that the launch only may load. */
  readonly alarms?: readonly string[];
}
