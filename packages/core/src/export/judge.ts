// Judges a server as a scan would, had an otherwise empty folder declared it.

import { EMPTY_SNAPSHOT } from '../approvals/decisions.ts';
import type { Host } from '../model/host.ts';
import { emptied } from '../model/overlay.ts';
import type { AdvisoryList } from '../packages/advisories.ts';
import type { Matcher, Policy } from '../policy/schema.ts';
import { examineDefinition } from '../scan/lone-definition.ts';
import { plainSpelling, type Server, serverKey } from './server.ts';

export interface Judge {
  allows(rule: Matcher, server: Server): boolean;
  denies(rules: readonly Matcher[], server: Server): boolean;
  isMalicious(server: Server): boolean;
}

export function judgeFor(host: Host, policy: Policy, advisories: readonly AdvisoryList[] = []): Judge {
  // A path in a report must not be opened here.
  const empty = emptied(host);
  const directory = host.paths.join(host.paths.parse(host.home).root, 'project');
  const examine = (server: Server, allow: Matcher[], deny: readonly Matcher[], lists: typeof advisories = []) => {
    const entry = 'url' in server ? server : { command: server.command[0], args: server.command.slice(1) };
    // A client's list holds in every folder, so a rule that is limited to some has to count everywhere.
    const everywhere = (rules: readonly Matcher[]): Matcher[] =>
      rules.map((rule) => ({ ...rule, repositories: undefined }));
    const policies = [{ ...policy, allow: everywhere(allow), deny: everywhere(deny) }];
    return examineDefinition(empty, directory, JSON.stringify(entry), {
      ...EMPTY_SNAPSHOT,
      policies,
      advisories: lists,
    });
  };
  const bothSpellings = (server: Server): Server[] =>
    serverKey(plainSpelling(server)) === serverKey(server) ? [server] : [server, plainSpelling(server)];
  return {
    allows: (rule, server) => examine(server, [rule], [])?.policy?.verdict === 'allowed',
    denies: (rules, server) =>
      rules.length > 0 && bothSpellings(server).some((each) => examine(each, [], rules)?.policy?.verdict === 'denied'),
    isMalicious: (server) =>
      advisories.length > 0 &&
      bothSpellings(server).some((each) => Boolean(examine(each, [], [], advisories)?.advisories.length)),
  };
}
