// Codex and Gemini CLI allow a server only under a name, one for each, and have no deny list by command.
import { stringify as toToml } from 'smol-toml';
import { compare, groupBy } from '../model/collections.ts';
import type { Json } from '../model/tree.ts';
import type { Expanded } from './expand.ts';
import { plainSpelling, type Server, serverKey, wordsIn } from './server.ts';

export interface Named {
  readonly name: string;
  readonly server: Server;
  readonly from: Expanded;
}

/** Gemini CLI takes an empty allow list for no list. */
const NOTHING = 'pretrust-allows-no-server';
/** Gemini CLI runs a folder's `mcp.serverCommand` under the name `mcp`, whatever is defined for it. */
const isUsableName = (name: string): boolean => /^[\w-]+$/.test(name) && !['mcp', '__proto__', NOTHING].includes(name);

/** Every name that a rule asks for, with each server that could have it. The first of a name gets it. */
export function claimsOf(allowed: readonly Expanded[]): Named[] {
  const claims = allowed.flatMap((from, position) =>
    from.choices.flatMap(({ server, names }) => {
      const { exportAs } = from.rule;
      const counted = groupBy(names, (name) => name).map((group) => ({ name: group[0], times: group.length }));
      return (exportAs ? [{ name: exportAs, times: names.length }] : counted)
        .filter(({ name }) => isUsableName(name))
        .map(({ name, times }) => ({
          claim: { name, server, from },
          // What the policy names comes before what a report does, and there a later rule replaces an earlier one.
          rank: [
            exportAs ? -1 - position : 0,
            Number(serverKey(server) !== serverKey(plainSpelling(server))),
            -times,
            wordsIn(server).length,
          ],
        }));
    }),
  );
  const byRank = (a: number[], b: number[]): number => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;
  return claims
    .toSorted((a, b) => compare(a.claim.name, b.claim.name) || byRank(a.rank, b.rank))
    .map(({ claim }) => claim);
}

const byName = (named: readonly Named[], form: (server: Server) => Json): Record<string, Json> =>
  Object.fromEntries(named.map(({ name, server }) => [name, form(server)]));

function identityOf(server: Server): Json {
  if ('url' in server) return { identity: { url: server.url } };
  const [executable = '', ...args] = server.command;
  return { identity: { command: { executable, args: args.map((value) => ({ match: 'exact', value })) } } };
}

/** With no `named`, servers are left to users. An empty table allows none. */
export function codexRequirements(named: readonly Named[] | undefined, closesHooks: boolean): string {
  const servers = named?.length ? `${toToml({ mcp_servers: byName(named, identityOf) })}\n` : '[mcp_servers]\n';
  return (closesHooks ? 'allow_managed_hooks_only = true\n' : '') + (named ? servers : '');
}

export function geminiSettings(named: readonly Named[] | undefined, closesHooks: boolean): object {
  const definitionOf = (server: Server): Json =>
    'url' in server ? { httpUrl: server.url } : { command: server.command[0] ?? '', args: server.command.slice(1) };
  return {
    ...(named && {
      // A folder could give its own server the stand-in's name, so that is excluded too.
      mcp: named.length > 0 ? { allowed: named.map(({ name }) => name) } : { allowed: [NOTHING], excluded: [NOTHING] },
      mcpServers: byName(named, definitionOf),
    }),
    ...(closesHooks && { hooksConfig: { enabled: false } }),
  };
}
