// What agent, skill and command files can start.

import type { Source, Span } from '../../model/source.ts';
import { Node } from '../../model/tree.ts';
import { parse } from '../../syntax/parse.ts';
import { enclosed } from '../../text/brackets.ts';
import type { Declaration } from './client.ts';
import { helper, onAction } from './helper-launches.ts';
import { keyOfText } from './key-of-text.ts';
import { type Dialect, server, servers } from './servers.ts';
import { lineOrArgv } from './words.ts';

/** Servers as a map, as a list of one-entry maps, or as a list of entries with a `name`. */
export function listedServers(root: Node, key: string, dialect?: Dialect): Declaration[] {
  const list = root.get(key);
  if (!list.isArray) return servers(root, [key], dialect);
  return list.items.flatMap((item) => {
    if (['command', 'url'].some((field) => item.get(field).items[0]?.text))
      return server([key, item.get('name').text ?? ''], item, dialect);
    return item.entries
      .filter(([, entry]) => entry.isObject)
      .map(([name, entry]) => server([key, name], entry, dialect));
  });
}

/** Claude Code looks for each form by itself, so one counts inside the other too. */
export const bangCommands = (source: Source, provided?: Record<string, string>): Declaration[] =>
  [/(?<!\S)!`([^`]+)`/g, /```![ \t]*(?![ \t])(?:\r?\n)?([^]*?)```/g].flatMap((form) =>
    inlineCommands(source, form, provided),
  );

function inlineCommand(span: Span, text: string, provided?: Record<string, string>): Declaration[] {
  const node = new Node(span, text);
  const found = helper(['inline', keyOfText(text)], node, lineOrArgv(node), onAction('when this prompt is used'));
  return found.map((declaration) => ({ ...declaration, name: 'inline command', provided }));
}

/** Shell commands that a client runs to fill in a prompt. The pattern's one matching group is the command. */
export function inlineCommands(source: Source, pattern: RegExp, provided?: Record<string, string>): Declaration[] {
  return [...source.text.matchAll(pattern)].flatMap((match) =>
    inlineCommand(source.span(match.index, match[0].length), match.slice(1).find(Boolean) ?? '', provided),
  );
}

/** The same in one value of a config. */
export const inlineCommandsIn = (node: Node, pattern: RegExp): Declaration[] =>
  [...(node.string ?? '').matchAll(pattern)].flatMap((match) =>
    inlineCommand(node, match.slice(1).find(Boolean) ?? ''),
  );

/** The `!{...}` in a Gemini command. In TOML they are in the decoded `prompt`, where an escape can spell any character. */
export function templateCommands(source: Source): Declaration[] {
  const prompt = /\.toml$/i.test(source.path) ? parse(source, 'toml').root.get('prompt') : undefined;
  const text = prompt?.string ?? source.text;
  let searched = 0;
  return enclosed(text, /!\{/g, '{}').flatMap(({ inner }) => {
    const whole = `!{${inner}}`;
    const offset = searched < 0 ? -1 : source.text.indexOf(whole, searched);
    searched = offset;
    return inlineCommand(offset < 0 ? (prompt ?? source.span(0, 0)) : source.span(offset, whole.length), inner);
  });
}
