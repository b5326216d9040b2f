// Each rule of a policy as the servers that a client's list can name.
import { groupBy, unique, uniqueBy } from '../model/collections.ts';
import { runsOnlyPackage } from '../policy/packages.ts';
import type { Matcher, Policy } from '../policy/schema.ts';
import { MASK } from '../text/masking.ts';
import type { Judge } from './judge.ts';
import type { Sighting } from './reports.ts';
import {
  allowedAddress,
  deniedAddresses,
  plainSpelling,
  type Server,
  serverKey,
  spellingsOf,
  wordsIn,
} from './server.ts';

/** All the sightings of one server. */
export interface Seen {
  readonly server: Server;
  readonly names: readonly string[];
  readonly digests: readonly string[];
}

export interface Expanded {
  readonly rule: Matcher;
  readonly servers: readonly Server[];
  /** Why there are none. */
  readonly whyNot?: 'digest' | 'scoped' | 'unseen' | 'refused' | 'unusable' | 'folder' | 'variable';
  /** For a client that takes one server under each name: what it could be given, and the names seen for that. */
  readonly choices: readonly Omit<Seen, 'digests'>[];
  /** How many servers of the reports fit the rule, and were left out because no list could match them. */
  readonly unusable: number;
}

export const merged = (sightings: readonly Sighting[]): Seen[] =>
  groupBy(sightings, ({ server }) => serverKey(server))
    // The order in which reports were collected must not change the files.
    .toSorted(([a], [b]) => (serverKey(a.server) < serverKey(b.server) ? -1 : 1))
    .map((group) => ({
      server: group[0].server,
      names: group.flatMap(({ name }) => name ?? []),
      digests: unique(group.flatMap(({ digests }) => digests)),
    }));

const isMasked = ({ server }: Seen): boolean => wordsIn(server).some((word) => word.includes(MASK));
/** Clients compare after filling variables in, and Gemini CLI would fill them from every user's environment. */
const hasVariable = ({ server }: Pick<Seen, 'server'>): boolean =>
  wordsIn(server).some((word) => /\$[{\w]|\{(env|file):|%[A-Z_]\w{2,}%/i.test(word));

const none = (rule: Matcher, whyNot: Expanded['whyNot'] & string, unusable = 0): Expanded => ({
  rule,
  servers: [],
  whyNot,
  choices: [],
  unusable,
});

export function expandAllows(
  { allow, deny }: Policy,
  seen: readonly Seen[],
  judge: Judge,
  forAllFolders: boolean,
): Expanded[] {
  const deniedDigests = new Set(
    deny.flatMap((rule) => ('digests' in rule ? rule.digests : 'definitions' in rule ? rule.definitions : [])),
  );
  const plainKey = (server: Server): string => serverKey(plainSpelling(server));
  const deniedByDigest = new Set(
    seen.filter(({ digests }) => digests.some((each) => deniedDigests.has(each))).map(({ server }) => plainKey(server)),
  );
  const mayRun = (server: Server): boolean =>
    !deniedByDigest.has(plainKey(server)) && !judge.denies(deny, server) && !judge.isMalicious(server);
  const isUsable = (each: Seen): boolean => !isMasked(each) && !hasVariable(each);

  function ofPackage(rule: Matcher, name: string): Expanded {
    const fitting = seen.filter(({ server }) => runsOnlyPackage(name, wordsIn(plainSpelling(server))));
    const usable = fitting.filter(isUsable);
    const unusable = fitting.length - usable.length;
    const isAllowed = (server: Server): boolean => judge.allows(rule, server) && mayRun(server);
    const kept = usable.filter(({ server }) => isAllowed(server));
    if (kept.length === 0)
      return none(rule, usable.length > 0 ? 'refused' : unusable > 0 ? 'unusable' : 'unseen', unusable);
    const spelled = kept.flatMap(({ server }) => spellingsOf(server));
    const servers = uniqueBy(spelled, serverKey).filter(isAllowed);
    return { rule, servers, choices: kept.filter(({ names }) => names.length > 0), unusable };
  }

  function ofServer(rule: Matcher, server: Server): Expanded {
    if (!mayRun(server)) return none(rule, 'refused');
    // Gemini CLI would start such a command in every folder, with that folder's files.
    if ('command' in server && !judge.allows(rule, server)) return none(rule, 'folder');
    if (hasVariable({ server: 'url' in rule ? { url: rule.url } : server })) return none(rule, 'variable');
    const servers = spellingsOf(server).filter(mayRun);
    const isPattern = 'url' in server && server.url.includes('*');
    const fitting = seen.filter((each) =>
      'url' in server
        ? 'url' in each.server && isUsable(each) && judge.allows(rule, each.server) && mayRun(each.server)
        : plainKey(each.server) === plainKey(server),
    );
    const choices = isPattern
      ? fitting.filter(({ names }) => names.length > 0)
      : // Codex compares an address as text, so it gets no slash that the rule does not have.
        [{ server: 'url' in rule ? { url: rule.url } : server, names: fitting.flatMap(({ names }) => names) }];
    return { rule, servers, choices, unusable: 0 };
  }

  return allow.map((rule) => {
    if (rule.repositories && !forAllFolders) return none(rule, 'scoped');
    if ('package' in rule) return ofPackage(rule, rule.package);
    if ('url' in rule) return ofServer(rule, allowedAddress(rule.url));
    return 'command' in rule ? ofServer(rule, { command: rule.command }) : none(rule, 'digest');
  });
}

export function expandDenies({ deny }: Policy, seen: readonly Seen[], judge: Judge): Expanded[] {
  // Addresses are covered by patterns. One from a report could hold a wildcard of its own.
  const denied = seen.filter(({ server }) => 'command' in server && judge.denies(deny, server));
  return deny.map((rule) => {
    if ('digests' in rule || 'definitions' in rule) return none(rule, 'digest');
    const fitting = denied.filter(({ server }) => judge.denies([rule], server));
    const usable = fitting.filter((each) => !isMasked(each)).map(({ server }) => server);
    const unusable = fitting.length - usable.length;
    const written = 'url' in rule ? deniedAddresses(rule.url) : 'command' in rule ? [{ command: rule.command }] : [];
    const servers = uniqueBy([...written, ...usable].flatMap(spellingsOf), serverKey);
    return servers.length > 0
      ? { rule, servers, choices: [], unusable }
      : none(rule, unusable > 0 ? 'unusable' : 'unseen', unusable);
  });
}
