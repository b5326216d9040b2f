// What agent, skill and command files can start.

import { sha256 } from '../../model/helpers.ts';
import type { Source } from '../../model/source.ts';
import { Node } from '../../model/tree.ts';
import { findSecrets, mask } from '../../text/secrets.ts';
import type { Declaration } from './client.ts';
import { helper, onAction } from './helpers.ts';
import { type Dialect, server, servers } from './servers.ts';
import { lineOrArgv } from './words.ts';

/** Servers as a map, as a list of one-entry maps, or as a list of entries with a `name`. */
export function listedServers(root: Node, key: string, dialect?: Dialect): Declaration[] {
  const list = root.get(key);
  if (!list.isArray) return servers(root, [key], dialect);
  return list.items.flatMap((item) => {
    if (['command', 'url'].some((field) => item.get(field).text))
      return server([key, item.get('name').text ?? ''], item, dialect);
    return item.entries
      .filter(([, entry]) => entry.isObject)
      .map(([name, entry]) => server([key, name], entry, dialect));
  });
}

export const BANG_BACKTICKS = /(?<!\S)!`([^`\n]+)`|^```!\r?\n([^`]+)```/gm;

/** Shell commands that a client runs to fill in a prompt. The pattern's one matching group is the command. */
export function inlineCommands(source: Source, pattern: RegExp, provided?: Record<string, string>): Declaration[] {
  return [...source.text.matchAll(pattern)].flatMap((match) => {
    const text = match.slice(1).find(Boolean) ?? '';
    const node = new Node(source.span(match.index, match[0].length), text);
    const key = ['inline', sha256(mask(text, findSecrets(text))).slice(0, 12)];
    const found = helper(key, node, lineOrArgv(node), onAction('when this prompt is used'));
    return found.map((declaration) => ({ ...declaration, name: 'inline command', provided }));
  });
}
