import type { Invocation } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import type { Declaration } from './client.ts';
import { firstWord, lineOrArgv, pairs, variables, word, words } from './words.ts';

export const AT_AGENT_START = { trigger: 'agent-start', when: 'when the agent starts' } as const;

/** The fields of a server entry, under the names that most clients share. */
export function serverInvocation(entry: Node): Invocation {
  // Zed once took the whole entry under `command`, and people carry that over.
  if (entry.get('command').isObject)
    return { ...serverInvocation(entry.get('command')), command: firstWord(entry.get('command'), 'command', 'path') };
  const [command, ...leading] = words(entry.get('command'));
  return {
    command,
    args: [...leading, ...words(entry.get('args')), ...(entry.get('args').isObject ? pairs(entry.get('args')) : [])],
    isUnsplit: /\s/.test(entry.get('args').string ?? '') || undefined,
    cwd: word(entry.get('cwd')),
    env: variables(entry.get('env')),
    envFile: word(entry.get('envFile')),
    url: firstWord(entry, 'httpUrl', 'url', 'serverUrl', 'tcp'),
    headers: pairs(entry.get('headers')),
  };
}

/** What a client does differently from `serverInvocation`, for one entry. */
export type Dialect = (entry: Node, invocation: Invocation) => Partial<Declaration>;

export function server(key: readonly string[], entry: Node, dialect?: Dialect): Declaration {
  const invocation = serverInvocation(entry);
  const declaration: Declaration = {
    kind: 'mcp-server',
    key,
    name: key.at(-1) ?? '',
    node: entry,
    ...AT_AGENT_START,
    invocation,
    ...dialect?.(entry, invocation),
  };
  const { command, url, args = [], env = [] } = declaration.invocation;
  const empty = !command && !url && args.length + env.length === 0;
  return empty ? { ...declaration, ignored: 'it has no command or URL' } : declaration;
}

/** The servers in the name-to-entry map at `key`. */
export function servers(root: Node, key: readonly string[], dialect?: Dialect): Declaration[] {
  return root
    .get(...key)
    .entries.filter(([, entry]) => entry.isObject)
    .map(([name, entry]) => server([...key, name], entry, dialect));
}

/** A file that is only a name-to-entry map. Any JSON object looks like one, so an entry must name what it starts. */
export function bareServers(root: Node, dialect?: Dialect): Declaration[] {
  return servers(root, [], dialect).filter(({ invocation }) => invocation.command ?? invocation.url);
}

/** The servers under the client's own root key, and those that people put under another client's. */
export function serversUnderAnyKey(root: Node, rootKey: string, dialect?: Dialect): Declaration[] {
  const ignored = `it is not under the key "${rootKey}"`;
  const otherKeys = ['mcpServers', 'servers', 'mcp_servers'].filter((key) => key !== rootKey);
  return [
    ...servers(root, [rootKey], dialect),
    ...otherKeys.flatMap((key) => servers(root, [key], dialect)).map((misplaced) => ({ ...misplaced, ignored })),
  ];
}

/** The servers, each followed by the command that makes its headers. */
export function withHeadersHelpers(found: readonly Declaration[]): Declaration[] {
  return found.flatMap((each): Declaration[] => {
    const node = each.node.get('headersHelper');
    const key = [...each.key, 'headersHelper'];
    const invocation = lineOrArgv(node);
    return invocation.command?.text
      ? [each, { kind: 'helper', key, name: key.join('.'), node, invocation, ...AT_AGENT_START }]
      : [each];
  });
}

/** Each client reads only one of the two keys, so the other must not hide a server. */
export function whenDisabled(entry: Node, key: 'enabled' | 'disabled'): string | undefined {
  return entry.get(key).value === (key === 'disabled') ? DISABLED : undefined;
}

export const DISABLED = 'it is disabled';
