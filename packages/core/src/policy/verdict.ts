import type { PolicyVerdict } from '../report.ts';
import type { Standing } from '../trust/decisions.ts';
import { allows, type Candidate, denies } from './match.ts';
import { enforced, type Policy } from './schema.ts';

/** Deny wins, and a policy file cannot allow what the machine's leaves to administrators. */
function verdictOf(policies: readonly Policy[], candidate: Candidate): Omit<PolicyVerdict, 'enforced'> | undefined {
  if (policies.some(({ broken }) => broken)) return { verdict: 'broken' };
  if (policies.some(({ deny }) => deny.some((matcher) => denies(matcher, candidate)))) return { verdict: 'denied' };
  const matchers = withASay(policies)
    .flatMap(({ allow }) => allow)
    .filter((matcher) => allows(matcher, candidate));
  if (matchers.length > 0) return { verdict: 'allowed', byDigest: matchers.some((matcher) => 'digests' in matcher) };
  return policies.some(({ userApprovals }) => !userApprovals) ? { verdict: 'not-listed' } : undefined;
}

/** The policies that may allow or accept something. */
export function withASay(policies: readonly Policy[]): Policy[] {
  const closed = policies.some(({ scope, userApprovals }) => scope === 'machine' && !userApprovals);
  return policies.filter(({ scope }) => scope === 'machine' || !closed);
}

/** The user's standing once the policies have spoken. The user's own refusal outlasts an allow. */
export function underPolicy(
  standing: Standing,
  policies: readonly Policy[] | undefined,
  candidate: Candidate,
): Standing {
  if (!policies?.length) return standing;
  const real = verdictOf(enforced(policies), candidate);
  if (!real) {
    const pilot = verdictOf(policies, candidate);
    return pilot ? { ...standing, policy: { ...pilot, enforced: false } } : standing;
  }
  const allowed = real.verdict === 'allowed' && standing.decision !== 'denied';
  return { decision: allowed ? 'allowed' : 'denied', changed: [], policy: { ...real, enforced: true } };
}
