import type { PolicyVerdict } from '../model/report.ts';
import { allows, type Candidate, denies } from './match.ts';
import { enforced, type Policy } from './schema.ts';

type Verdict = PolicyVerdict['verdict'];

/** A policy file cannot allow what the machine's policy leaves to administrators. */
export function policiesThatMayAllow(policies: readonly Policy[]): Policy[] {
  const closed = policies.some(({ scope, userApprovals }) => scope === 'machine' && !userApprovals);
  return policies.filter(({ scope }) => scope === 'machine' || !closed);
}

/** The verdict, given which kind of rule matched the launch. Undefined leaves the decision to the user. */
export function verdictUnder(policies: readonly Policy[], matched: Verdict | undefined): Verdict | undefined {
  if (policies.some(({ broken }) => broken)) return 'broken';
  if (policies.length > 0 && (matched === 'allowed' || matched === 'denied')) return matched;
  return policies.some(({ userApprovals }) => !userApprovals) ? 'not-listed' : undefined;
}

function judge(policies: readonly Policy[], candidate: Candidate, isEnforced: boolean): PolicyVerdict | undefined {
  const isDenied = policies.some(({ deny }) => deny.some((matcher) => denies(matcher, candidate)));
  const allowing = policiesThatMayAllow(policies).flatMap(({ allow }) =>
    allow.filter((matcher) => allows(matcher, candidate)),
  );
  const verdict = verdictUnder(policies, isDenied ? 'denied' : allowing.length > 0 ? 'allowed' : undefined);
  const byDigest = verdict === 'allowed' ? allowing.some((matcher) => 'digests' in matcher) : undefined;
  return verdict && { verdict, byDigest, enforced: isEnforced };
}

/** A report-only policy is heard only where the enforced ones have no verdict. */
export const policyVerdict = (policies: readonly Policy[], candidate: Candidate): PolicyVerdict | undefined =>
  judge(enforced(policies), candidate, true) ?? judge(policies, candidate, false);
