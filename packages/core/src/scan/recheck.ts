// Whether a launch that was allowed when an agent started may run now.

import * as v from 'valibot';
import { whyNotAllowed } from '../approvals/approval.ts';
import { type Snapshot, standingOf } from '../approvals/decisions.ts';
import { OWN_EDIT } from '../approvals/following.ts';
import { identify } from '../binding/identity.ts';
import { commitOf } from '../git/checkout.ts';
import { repositoryAround } from '../git/repositories.ts';
import { Folder } from '../model/folder.ts';
import type { Host } from '../model/host.ts';
import { unseenOf } from './carry.ts';
import { check, wasReadable } from './check.ts';
import { findConfigs } from './config-files.ts';
import { declare } from './declare.ts';
import { examineLaunch } from './examine.ts';
import { type Checked } from './guard.ts';
import { filesFromBelow, whyNotFromHere } from './unbound-file.ts';

/** A launch as it was when the agent started. */
export const Started = v.object({
  /** The directory that declares it, and the agent's. */
  root: v.string(),
  cwd: v.string(),
  file: v.string(),
  decisionKey: v.string(),
  definitionDigest: v.string(),
  namedDigest: v.string(),
  commit: v.optional(v.string()),
  /** The last digest that only the session's own edits had changed. */
  edited: v.optional(v.string()),
});
export type Started = v.InferOutput<typeof Started>;

export function startedAs({ folder, subject, decisionKey, digests, cwd }: Checked): Started {
  const { definitionDigest = '', namedDigest = '' } = digests ?? {};
  const repository = repositoryAround(folder, subject.base);
  const commit = repository && commitOf(folder, repository);
  return { root: folder.root, cwd, file: subject.file, decisionKey, definitionDigest, namedDigest, commit };
}

export interface Recheck {
  /** Completes "because". Undefined when it may run. */
  readonly objection?: string | undefined;
  /** An approval would not let it run in this session. */
  readonly needsRestart?: boolean;
  readonly edited?: string;
}

export function recheck(host: Host, started: Started, snapshot: Snapshot): Recheck {
  const folder = new Folder(host, started.root);
  const configs = findConfigs(folder, folder.root).filter(({ file }) => file === started.file);
  const launch = declare(folder, configs).launches.find(
    (each) => identify(folder, each).decisionKey === started.decisionKey,
  );
  const inConfigs = folder.problems.length;
  const [{ decision, digests } = {}] = launch ? check(folder, [launch], snapshot, `run ${started.decisionKey}`) : [];
  // What the agent runs is the definition that it was started with.
  if (!launch || !wasReadable(folder, inConfigs) || (digests && digests.definitionDigest !== started.definitionDigest))
    return { objection: 'its definition has changed since the agent started', needsRestart: true };
  if (decision === 'allowed' || (decision === 'changed' && digests?.digest === started.edited)) {
    const unbound = started.cwd === started.root ? undefined : filesFromBelow(folder, configs, started.cwd, snapshot);
    return { objection: whyNotFromHere(folder, unbound?.get(started.decisionKey)) };
  }

  const { report } = examineLaunch(folder, launch, snapshot);
  const objection = whyNotAllowed(report);
  if (
    decision !== 'changed' ||
    digests?.namedDigest !== started.namedDigest ||
    digests.cutShort ||
    report.advisories.length > 0
  )
    return { objection };
  // Only code that it may load has changed, and to change that is the agent's job.
  const record = snapshot.recordFor(started.decisionKey);
  const shown = record && 'files' in record && record.commits?.[0] === started.commit ? record.files : undefined;
  const origin =
    started.commit || report.checkout
      ? (snapshot.history?.originOf(folder, {
          project: launch.base,
          files: (report.changes?.files ?? []).map((file) => folder.paths.resolve(launch.base, file)),
          unseen: shown && unseenOf(folder, launch.base, shown, report.files),
          follows: standingOf(record)?.follows,
          approved: { commits: started.commit ? [started.commit] : [], decidedAt: '' },
        }) ?? { objection })
      : {};
  // A change that the followed branch brought was stopped for an alarm, and not for its source.
  const isPulled = 'from' in origin && origin.from.some((source) => source !== OWN_EDIT);
  return origin.objection || isPulled ? { objection: objection ?? origin.objection } : { edited: digests.digest };
}
