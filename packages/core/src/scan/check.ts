// The decision path: whether launches may run, with no rule run and, while their files are as they were, no code parsed.

import { type ContentSummary, decisionOn, summaryOf } from '../approvals/approval.ts';
import { isCarried, type Snapshot, standingOf, storedAnswer } from '../approvals/decisions.ts';
import { standingUnderPolicy } from '../approvals/following.ts';
import { remembered } from '../approvals/receipts.ts';
import { bindSubject } from '../binding/bind.ts';
import { identify } from '../binding/identity.ts';
import { traceLaunch } from '../effects/trace-launch.ts';
import { ScanBudgets } from '../model/budget.ts';
import { Folder } from '../model/folder.ts';
import type { Launch, Setting } from '../model/launch.ts';
import { memoize } from '../model/memoize.ts';
import { type Decision, type Followed } from '../model/report.ts';
import { sha256 } from '../model/sha256.ts';
import { advisoriesOn } from '../packages/advisories.ts';
import { NOTHING_REACHED } from '../policy/match.ts';
import { enforced } from '../policy/schema.ts';
import { denyRulesOf, policyVerdict } from '../policy/verdict.ts';
import { maskAll } from '../text/masking.ts';
import { examineLaunch, examineSetting } from './examine.ts';
import { candidateOf, type DecisionInputs, reachedBy } from './reached.ts';

type Subject = Launch | Setting;

/** `namedDigest` leaves out the files that a launch only may load. */
export type Digests = DecisionInputs & { readonly namedDigest: string };

function checkOne(
  folder: Folder,
  subject: Subject,
  budgets: ScanBudgets,
  needsReach: boolean,
): Digests & { hasSecret: boolean } {
  const {
    content: { digest, definitionDigest, files },
    binding,
    secrets,
  } = bindSubject(folder, subject, budgets.binding);
  const reached =
    needsReach && binding ? reachedBy(traceLaunch(folder, binding.launch, budgets.rules), binding) : undefined;
  const hasSecret =
    reached !== undefined &&
    [...reached.programs.flat(), ...reached.urls, ...reached.specs].some(
      (text) => maskAll(text, secrets.hidden) !== text,
    );
  const mayLoad = new Set(Array.from(binding?.enclosed ?? [], (file) => folder.relative(file, subject.base)));
  const namedDigest = sha256(JSON.stringify(Object.entries(files).filter(([file]) => !mayLoad.has(file))));
  return { digest, definitionDigest, namedDigest, cutShort: binding?.cutShort !== undefined, reached, hasSecret };
}

function checkAll(folder: Folder, subjects: readonly Subject[], snapshot: Snapshot, purpose: string): Digests[] {
  const needsReach = snapshot.policies.length + (snapshot.advisories?.length ?? 0) > 0;
  const budgets = new ScanBudgets();
  // No secret goes into the store, so a launch that holds one is followed again each time that a policy needs it.
  const kept = remembered(
    folder,
    snapshot.receipts,
    `${purpose}${needsReach ? ' under a policy' : ''}`,
    subjects,
    (inner) =>
      subjects
        .map((subject) => checkOne(inner, subject, budgets, needsReach))
        .map((checked) => (checked.hasSecret ? null : checked)),
  );
  return subjects.map((subject, index) => kept[index] ?? checkOne(folder, subject, budgets, needsReach));
}

/**
 * Whether all was read that a decision rests on. `inConfigs` counts the problems from before the check. The check's own
 * may be syntax errors, since a manifest that does not parse is bound whole.
 */
export const wasReadable = ({ problems }: Folder, inConfigs: number): boolean =>
  inConfigs === 0 && problems.every(({ cause }) => cause === 'syntax');

/** Whether a deny rule or an advisory matches any of the user's own launches. Of their private arguments, only the packages are kept. */
export function mayBeForbidden(
  folder: Folder,
  launches: readonly Launch[],
  snapshot: Snapshot,
  purpose: string,
): boolean {
  const { receipts, repository, advisories = [] } = snapshot;
  const policies = denyRulesOf(snapshot.policies);
  const rules = sha256(JSON.stringify([policies, repository]));
  const budgets = new ScanBudgets();
  const reachOf = (where: Folder, launch: Launch) => {
    const checked = checkOne(where, launch, budgets, true);
    const { candidate } = candidateOf(where, launch, { ...snapshot, advisories: [] }, checked);
    const { packages, specs } = checked.reached ?? NOTHING_REACHED;
    const isDenied = policyVerdict(policies, { ...candidate, isFollowed: () => false }) !== undefined;
    return { isDenied, packages, specs: specs.filter((spec) => !spec.includes('://')), hasSecret: checked.hasSecret };
  };
  const kept = remembered(folder, receipts, `${purpose} under ${rules}`, launches, (inner) =>
    launches.map((launch) => reachOf(inner, launch)).map((reach) => (reach.hasSecret ? null : reach)),
  );
  return launches.some((launch, index) => {
    const { isDenied, packages, specs } = kept[index] ?? reachOf(folder, launch);
    return isDenied || advisoriesOn(advisories, packages, () => undefined, specs).length > 0;
  });
}

export interface Check<S> {
  readonly subject: S;
  readonly decision: Decision;
  /** Set for an allowed one. */
  readonly content?: ContentSummary | undefined;
  /** Absent where nothing could allow it. */
  readonly digests?: Digests;
}

/** `purpose` names the caller, so that two which ask about different launches do not replace each other's receipts. */
export function check<S extends Subject>(
  folder: Folder,
  subjects: readonly S[],
  snapshot: Snapshot,
  purpose: string,
): Check<S>[] {
  const keyIn = memoize((subject: S) => identify(folder, subject).decisionKey);
  // Nothing can allow the others, so their files need not be read.
  const open = subjects.filter((subject) => {
    const answer = storedAnswer(snapshot, keyIn(subject));
    return answer === 'allowed' || (answer === undefined && enforced(snapshot.policies).length > 0);
  });
  const checks = new Map(
    (open.length > 0 ? checkAll(folder, open, snapshot, purpose) : []).map((checked, index) => [open[index], checked]),
  );
  return subjects.map((subject) => {
    const [key, checked] = [keyIn(subject), checks.get(subject)];
    if (!checked) return { subject, decision: decisionOn(snapshot, key, undefined, subject.kind) };
    const { candidate } = candidateOf(folder, subject, snapshot, checked);
    let mayBeCarried = standingOf(snapshot.recordFor(key)) !== undefined;
    const isFollowed = (follows: Followed): boolean => {
      mayBeCarried = true;
      return isCarried(snapshot, key, standingUnderPolicy(follows), checked.digest);
    };
    const policy = policyVerdict(snapshot.policies, { ...candidate, isFollowed });
    const content = summaryOf({ ...checked, policy, advisories: candidate.advisories });
    const decision = decisionOn(snapshot, key, content, subject.kind);
    // The digest of a launch that is past a limit can miss a change.
    if (decision === 'allowed' ? !checked.cutShort : !mayBeCarried)
      return { subject, decision, digests: checked, content: decision === 'allowed' ? content : undefined };
    // Whether a change is carried depends on git's history and on the rules.
    const { report } =
      subject.kind === 'setting' ? examineSetting(folder, subject, snapshot) : examineLaunch(folder, subject, snapshot);
    return {
      subject,
      decision: report.decision,
      digests: checked,
      content: report.decision === 'allowed' ? summaryOf(report) : undefined,
    };
  });
}
