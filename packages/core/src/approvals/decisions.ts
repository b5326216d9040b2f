import * as v from 'valibot';
import { hasDefinition } from '../binding/digest.ts';
import { unique } from '../model/collections.ts';
import type { SubjectReport } from '../model/report.ts';
import type { AdvisoryList } from '../packages/advisories.ts';
import type { Policy } from '../policy/schema.ts';
import { CarriedRecord, FileHashes, FollowedBranch, type History, type StandingAnswer } from './following.ts';
import { MuteRecord } from './mutes.ts';
import { type Receipts } from './receipts.ts';

export const DecisionRecord = v.object({
  version: v.literal(1),
  /** The decision key. */
  place: v.string(),
  name: v.string(),
  /** The directory that it belongs to, by which a record is pruned once that is gone. */
  project: v.optional(v.string()),
  decision: v.picklist(['allowed', 'denied']),
  /** What was shown when the user decided, kept so that a later difference can be shown. */
  digest: v.string(),
  definition: v.string(),
  files: FileHashes,
  /** Other digests that the user has allowed, latest first, so that going back to a branch asks nothing. */
  earlier: v.optional(v.array(v.string())),
  /** The user's own edits to its files carry the approval. */
  whileEditing: v.optional(v.boolean()),
  /** So do those, and what comes from this branch. */
  follows: v.optional(FollowedBranch),
  /** What was checked out at each approval, latest first. */
  commits: v.optional(v.array(v.string())),
  /** The warnings and errors that the user has been shown. */
  alarms: v.optional(v.array(v.string())),
  /** For an inventory. Absent in a record of version 0.1. */
  packages: v.optional(v.array(v.string())),
  /** The other packages that the `earlier` digests run. */
  earlierPackages: v.optional(v.array(v.string())),
  /** The advisories that were shown when the user allowed it all the same. */
  despite: v.optional(v.array(v.string())),
  decidedAt: v.string(),
});
export type DecisionRecord = v.InferOutput<typeof DecisionRecord>;

/** A record that cannot be read, with the path of its file. */
export interface Damaged {
  readonly damaged: string;
}

/** The user's decisions and the policies at one moment. Nothing else decides whether a launch may run. */
export interface Snapshot {
  /** These overrule the user. */
  readonly policies: readonly Policy[];
  readonly recordFor: (decisionKey: string) => DecisionRecord | Damaged | undefined;
  readonly mutes: () => readonly MuteRecord[];
  readonly advisories?: readonly AdvisoryList[] | undefined;
  /** The name that CI gave for the repository, for the rules that are limited to some. */
  readonly repository?: string | undefined;
  /** Only while the remote's address is the one that was followed. */
  readonly carriedFor?: ((decisionKey: string) => CarriedRecord | undefined) | undefined;
  /** Absent where the files are not those of a checkout. */
  readonly history?: History | undefined;
  /** Whether a sandboxed command may have changed the launch's files after this time. */
  readonly sandboxedSince?: ((decisionKey: string, time: string) => boolean) | undefined;
  /** These two are absent where nothing may be written. */
  readonly keepCarried?:
    | ((record: CarriedRecord, change: { name: string; from: readonly string[]; files: readonly string[] }) => void)
    | undefined;
  readonly receipts?: Receipts | undefined;
}

export const EMPTY_SNAPSHOT: Snapshot = { policies: [], recordFor: () => undefined, mutes: () => [] };

/** For what is not a folder of the user's, such as an archive. */
export const withoutDecisions = (snapshot: Snapshot): Snapshot => ({
  ...snapshot,
  recordFor: EMPTY_SNAPSHOT.recordFor,
  mutes: EMPTY_SNAPSHOT.mutes,
  carriedFor: undefined,
  history: undefined,
});

type StoredAnswer = 'allowed' | 'denied' | 'damaged';
export type Answer = DecisionRecord['decision'] | 'allowed while editing' | 'allowed and following';

export const MOST_EARLIER = 31;
const MOST_COMMITS = 8;

export const approvedDigests = ({ decision, digest, earlier = [] }: DecisionRecord): string[] =>
  decision === 'allowed' ? [digest, ...earlier] : [];

/** What any of the record's digests would run. */
export const packagesOfRecord = ({ packages = [], earlierPackages = [] }: DecisionRecord): string[] =>
  unique([...packages, ...earlierPackages]);

const packagesBeside = (current: readonly string[] = [], ...records: readonly DecisionRecord[]): string[] =>
  unique(records.flatMap(packagesOfRecord)).filter((text) => !current.includes(text));

const commitsOf = (...lists: readonly (readonly (string | undefined)[] | undefined)[]): string[] =>
  unique(lists.flat().filter((commit) => commit !== undefined)).slice(0, MOST_COMMITS);

/** A record that also has another's approvals. "While I edit" is about one checkout, and is never passed on. */
export function withApprovalsOf(other: DecisionRecord, own: DecisionRecord | undefined, place: string): DecisionRecord {
  const shared = { ...other, place, project: own?.project, whileEditing: undefined };
  if (!own || own.decision === 'denied') return own ?? shared;
  // A standing answer starts from the content that it was given for.
  const [first, second] = other.follows && other.decidedAt > own.decidedAt ? [shared, own] : [own, shared];
  return {
    ...first,
    follows: first.follows ?? (first.definition === second.definition ? second.follows : undefined),
    commits: commitsOf(first.commits, second.commits),
    earlier: unique([second.digest, ...(first.earlier ?? []), ...(second.earlier ?? [])]).filter(
      (digest) => digest !== first.digest,
    ),
    earlierPackages: packagesBeside(first.packages, first, second),
  };
}

/** A plain approval of a change to the files leaves a standing answer as it is. */
export function recordOf(subject: SubjectReport, answer: Answer, now: Date, previous?: DecisionRecord): DecisionRecord {
  const { decisionKey, name, digest, definition, files, packages, advisories, alarms, checkout } = subject;
  const decision = answer === 'denied' ? answer : 'allowed';
  const earlier = previous && answer !== 'denied' ? approvedDigests(previous).filter((other) => other !== digest) : [];
  const same =
    previous?.decision === decision && hasDefinition(subject, subject.kind, previous.definition) ? previous : undefined;
  const follows =
    answer === 'allowed and following' ? checkout?.followable : answer === 'allowed' ? same?.follows : undefined;
  const whileEditing = answer === 'allowed while editing' || (answer === 'allowed' && same?.whileEditing === true);
  return {
    version: 1,
    place: decisionKey,
    name,
    decision,
    ...(whileEditing && { whileEditing }),
    ...(follows && { follows }),
    digest,
    definition,
    files: Object.entries(files),
    ...(earlier.length > 0 && { earlier: earlier.slice(0, MOST_EARLIER) }),
    ...(answer !== 'denied' && {
      commits: commitsOf([checkout?.commit], same?.commits),
      alarms: unique([...alarms, ...(same?.alarms ?? [])]),
    }),
    packages: [...packages],
    ...(previous && earlier.length > 0 && { earlierPackages: packagesBeside(packages, previous) }),
    ...(advisories.length > 0 && { despite: [...advisories] }),
    decidedAt: now.toISOString(),
  };
}

export function standingOf(record: DecisionRecord | Damaged | undefined): StandingAnswer | undefined {
  if (!record || 'damaged' in record || record.decision !== 'allowed' || !(record.follows ?? record.whileEditing))
    return undefined;
  return { id: `${record.decidedAt} ${record.digest}`, follows: record.follows, approved: record };
}

/** An earlier check has carried the answer to this very digest. */
export function isCarried(
  { carriedFor }: Snapshot,
  decisionKey: string,
  standing: StandingAnswer | undefined,
  digest: string,
): boolean {
  const carried = standing && carriedFor?.(decisionKey);
  return carried?.digest === digest && carried.under === standing?.id;
}

/** What the user answered, whatever a policy says and whatever has changed since. */
export function storedAnswer({ recordFor }: Snapshot, decisionKey: string): StoredAnswer | undefined {
  const record = recordFor(decisionKey);
  return record && ('damaged' in record ? 'damaged' : record.decision);
}
