import type { Tool } from '../clients/shared/client.ts';
import { helper, onStep } from '../clients/shared/helper-launches.ts';
import { Node } from '../model/tree.ts';

/** In an indented string, two quotes before a dollar sign, a backslash or a third quote are an escape. */
const SHELL_HOOK =
  /\b(?:shellHook|enterShell)\s{0,9}=[^;'"]{0,200}(?:''((?:''['$\\]|(?!'')[^]){0,20000})''|"((?:\\.|[^"\\]){0,5000})")/g;

/** What Nix would fill in is a value that is not known. */
const asShell = (text: string): string =>
  text.replace(/(?<!''|\\)\$\{[^{}]{0,500}\}/g, '$$NIX_VALUE').replace(/''(?=\$)|\\(?=["$])/g, '');

export const nix: Tool = {
  id: 'nix',
  name: 'Nix',
  evidence: 'docs',
  files: [
    {
      paths: ['*.nix'],
      syntax: 'text',
      onlyWith: /shellHook|enterShell/,
      read: ({ source }) =>
        [...source.text.matchAll(SHELL_HOOK)].flatMap(({ 0: whole, 1: indented, 2: quoted = '', index }, at) => {
          const span = new Node(source.span(index, whole.length), indented ?? quoted);
          const command = { text: asShell(indented ?? quoted), span };
          const key = at === 0 ? ['shellHook'] : ['shellHook', String(at + 1)];
          return helper(key, span, { command, shell: 'shell' }, onStep('when you start its shell'), 'shell-hook');
        }),
    },
  ],
};
