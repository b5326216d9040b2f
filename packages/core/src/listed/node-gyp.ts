import type { Found, Project, Tool } from '../clients/shared/client.ts';
import { helper } from '../clients/shared/helper-launches.ts';
import { keyOfText } from '../clients/shared/key-of-text.ts';
import { filesAt } from '../clients/shared/referrals.ts';
import type { Invocation } from '../model/launch.ts';
import { Node } from '../model/tree.ts';
import { enclosed } from '../text/brackets.ts';
import { ON_INSTALL } from './install-scripts.ts';

/** A gyp file is a Python literal. Only its strings, and the lists that they are in, matter here. */
const TOKEN = /#.*|(?<!\\)'(?:[^'\\\n]|\\[^]){0,20000}'|(?<!\\)"(?:[^"\\\n]|\\[^]){0,20000}"|[[\]]/g;

const unquoted = (literal: string): string =>
  literal
    .slice(1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|[^])/gi, (_, escape: string) =>
      escape.length > 1 ? String.fromCharCode(Number.parseInt(escape.slice(1), 16)) : escape === 'n' ? '\n' : escape,
    );

function commandsIn(node: Node, invocation: Invocation, name: string): Found[] {
  const key = [name, keyOfText([invocation.command, ...(invocation.args ?? [])].map((part) => part?.text).join(' '))];
  const cwd = { text: `${node.source.path}/..`, span: node };
  return helper(key, node, { ...invocation, cwd }, ON_INSTALL, 'install-script').map((found) => ({ ...found, name }));
}

/** `<!(command)` in any string runs as the file is read, and an `action` as the addon is built. */
function* gypFile({ source }: Node, { folder }: Project): Generator<Found> {
  let previous = '';
  let list: { key: string; items: Node[] } | undefined;
  for (const { 0: token, index } of source.text.matchAll(TOKEN)) {
    if (token === '[') list = { key: previous, items: [] };
    else if (token === ']') {
      const [command, ...args] =
        list?.key === 'action' ? list.items.map((span) => ({ text: span.text ?? '', span })) : [];
      if (command) yield* commandsIn(new Node(command.span, list?.items), { command, args }, 'action');
      list = undefined;
    } else if (!token.startsWith('#')) {
      previous = unquoted(token);
      const span = new Node(source.span(index, token.length), previous);
      list?.items.push(span);
      if (list?.key === 'includes')
        yield* filesAt(folder, folder.paths.dirname(source.path), previous, { syntax: 'text', read: gypFile }, 'gyp');
      for (const { inner } of enclosed(previous, /[<>^]!@?\(/g, '()')) {
        // A list is a program and its arguments.
        const text = inner.startsWith('[') ? inner.slice(1, -1).replace(/(?<=["']),/g, ' ') : inner;
        yield* commandsIn(span, { command: { text, span }, shell: 'shell' }, 'command expansion');
      }
    }
  }
}

export const nodeGyp: Tool = {
  id: 'node-gyp',
  name: 'node-gyp',
  evidence: 'docs',
  files: [{ paths: ['binding.gyp'], syntax: 'text', read: gypFile }],
};
