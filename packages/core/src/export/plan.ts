// What an export puts into the clients' files, before it has any client's form.
import { uniqueBy } from '../model/collections.ts';
import { leavesToUsers, type Policy } from '../policy/schema.ts';
import { type Expanded, expandAllows, expandDenies, merged } from './expand.ts';
import type { Judge } from './judge.ts';
import { claimsOf, type Named } from './named.ts';
import type { Sighting } from './reports.ts';

export interface Plan {
  readonly policy: Policy;
  readonly closesServers: boolean;
  readonly closesHooks: boolean;
  readonly hasReports: boolean;
  readonly allowed: readonly Expanded[];
  readonly denied: readonly Expanded[];
  readonly named: readonly Named[];
  /** The claims to a name that another server got. */
  readonly outnamed: readonly Named[];
}

export function planOf(
  policy: Policy,
  sightings: readonly Sighting[] | undefined,
  judge: Judge,
  forAllFolders = false,
): Plan {
  const seen = merged(sightings ?? []);
  const closesServers = !leavesToUsers(policy, 'mcp-server');
  // An allow list in a client would also stop what users approve.
  const allowed = closesServers ? expandAllows(policy, seen, judge, forAllFolders) : [];
  const claims = claimsOf(allowed);
  const named = uniqueBy(claims, ({ name }) => name);
  return {
    policy,
    closesServers,
    closesHooks: !leavesToUsers(policy, 'hook'),
    hasReports: sightings !== undefined,
    allowed,
    denied: expandDenies(policy, seen, judge),
    named,
    outnamed: claims.filter((claim) => !named.includes(claim)),
  };
}
