// Writes and forgets decisions, with all that is kept beside them.
import fs from 'node:fs';
import path from 'node:path';
import type { Answer } from '@pretrust/core';
import {
  approvedDigests,
  commentOf,
  DecisionRecord,
  keysInWorktrees,
  MOST_EARLIER,
  POLICY_REASONS,
  recordOf,
  sharedBetweenWorktrees,
  withApprovalsOf,
} from '@pretrust/core';
import type { SubjectReport } from '@pretrust/core/model';
import { Failure, Folder, isLockedByPolicy, memoizeLast, messageOf } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { diskHost, isGone, orUndefined, unlessMissing } from '../disk/host.ts';
import { copiesOf, projectOf } from './approved-copies.ts';
import type { StoreLayout } from './layout.ts';
import { completed } from './released-decisions.ts';

const MOST_FLUSHED = 10;
const KEPT_MS = 90 * 24 * 60 * 60 * 1000;

const isInRepository = (project: string): boolean =>
  fs.existsSync(path.join(new Folder(diskHost(), path.dirname(project)).boundary, '.git'));

/** An unmounted disk leaves a missing or empty parent, and a project inside a repository comes back with its branch. */
const isDeleted = (project: string): boolean =>
  isGone(project) &&
  !isInRepository(project) &&
  (orUndefined(() => fs.readdirSync(path.dirname(project))) ?? []).length > 0;

export async function decide(store: StoreLayout, subjects: readonly SubjectReport[], answer: Answer): Promise<void> {
  const locked = subjects.find(isLockedByPolicy);
  if (locked && answer !== 'denied')
    throw new Failure(
      `${quoted(locked.name)} cannot be allowed: ${POLICY_REASONS[locked.policy?.verdict ?? 'denied']}${commentOf(locked.policy)}.`,
      'findings',
    );
  const partial = answer === 'allowed' && subjects.find(({ cutShort }) => cutShort);
  if (partial)
    throw new Failure(
      `${quoted(partial.name)} cannot be allowed: it could not be followed to its end, so a change to it could go unseen. If it is your own, use "pretrust allow --while-editing".`,
      'findings',
    );
  try {
    // Asked to make a directory there, Node would report a read-only disk as a missing file.
    unlessMissing(() => fs.accessSync(store.directory, fs.constants.W_OK));
    const host = diskHost();
    const [keysOf, recordFor] = [
      keysInWorktrees(host),
      sharedBetweenWorktrees(host, (key) => store.decisions.find(key)),
    ];
    const everyRecord = memoizeLast(() => store.decisions.all());
    for (const subject of subjects) {
      const stored = recordFor(subject.decisionKey);
      const previous = stored && 'digest' in stored ? completed(host, stored) : undefined;
      if (answer === 'denied') forgetRemovedCopies(store, previous, everyRecord);
      const record = recordOf(subject, answer, new Date(), previous);
      // A record that a power cut has damaged allows nothing, so a long batch of new ones need not wait for the disk.
      store.decisions.put(
        { ...record, project: projectOf(subject) },
        stored !== undefined || subjects.length <= MOST_FLUSHED,
      );
      share(store, record, keysOf(record.place));
      keepCopies(store, subject, answer);
      if (answer !== 'denied') store.sandboxEdits.delete(subject.decisionKey);
    }
  } catch (error) {
    throw new Error(`The decision could not be saved in ${store.directory}: ${messageOf(error)}`, { cause: error });
  }
}

export function revoke(store: StoreLayout, decisionKey: string): void {
  for (const key of [decisionKey, ...keysInWorktrees(diskHost())(decisionKey)]) {
    forgetRemovedCopies(store, store.decisions.find(key), () => store.decisions.all());
    forget(store, key);
  }
}

/** The approval in a work tree that has been removed would come back with the next one at that path. */
function forgetRemovedCopies(store: StoreLayout, ended: DecisionRecord | undefined, all: () => DecisionRecord[]): void {
  const digests = ended ? approvedDigests(ended) : [];
  for (const { place, name, project, digest, decision } of digests.length > 0 ? all() : [])
    if (
      decision === 'allowed' &&
      name === ended?.name &&
      digests.includes(digest) &&
      project &&
      (isDeleted(project) || (isGone(project) && isInRepository(project)))
    )
      forget(store, place);
}

/** Forgets old decisions on projects that have been deleted. */
export function prune(store: StoreLayout, now = Date.now()): void {
  for (const { place, project, decidedAt } of store.decisions.all()) {
    // A renamed project is allowed again in one step through its old records, so those are kept for a while.
    if (project === undefined || now - Date.parse(decidedAt) < KEPT_MS || !isDeleted(project)) continue;
    forget(store, place);
  }
  for (const { receipt } of store.receipts.all())
    if (!fs.existsSync(receipt.folder)) store.receipts.delete(receipt.name);
  for (const { place, project } of store.carried.all()) if (!fs.existsSync(project)) store.carried.delete(place);
}

function forget(store: StoreLayout, decisionKey: string): void {
  store.decisions.delete(decisionKey);
  store.copies.delete(decisionKey);
  store.carried.delete(decisionKey);
}

/** A decision holds in all of the repository's work trees, through the record of the main one. */
function share(store: StoreLayout, record: DecisionRecord, keys: readonly [string, ...string[]]): void {
  const [main] = keys;
  const isOverruled = (key: string): boolean => {
    const other = store.decisions.get(key);
    // One that cannot be read now may be an approval.
    return (
      other !== undefined && ('damaged' in other ? record.decision === 'denied' : other.decision !== record.decision)
    );
  };
  for (const key of keys) if (key !== record.place && isOverruled(key)) forget(store, key);
  const present = main === record.place ? undefined : store.decisions.get(main);
  if (main === record.place || (present && 'damaged' in present)) return;
  const shared = withApprovalsOf(
    { ...record, earlier: undefined, earlierPackages: undefined },
    present && completed(diskHost(), present),
    main,
  );
  store.decisions.put({ ...shared, earlier: shared.earlier?.slice(0, MOST_EARLIER) });
}

/** The decision stands without them, so a failure here is not one of the decision. */
function keepCopies(store: StoreLayout, subject: SubjectReport, answer: Answer): void {
  const copies = answer !== 'denied' ? copiesOf(subject) : undefined;
  if (copies?.files.length) orUndefined(() => store.copies.put(copies));
  else orUndefined(() => store.copies.delete(subject.decisionKey));
}
