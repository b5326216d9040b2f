// Git hooks that come with a clone and that an install switches on. Once they are on, git's own data leads to them too.
import type { Declaration, Tool } from '../clients/shared/client.ts';
import { codeFiles, helper, onStep } from '../clients/shared/helper-launches.ts';
import { lineOrArgv } from '../clients/shared/words.ts';
import { HOOKS } from '../git/keys.ts';
import type { Invocation } from '../model/launch.ts';
import type { Node } from '../model/tree.ts';

const ONCE_INSTALLED = onStep('on a git command, once an install has switched the hooks on');

function hooksAt(root: Node, key: readonly string[], invoke: (node: Node, hook: string) => Invocation): Declaration[] {
  return root
    .get(...key)
    .entries.filter(([hook]) => HOOKS.has(hook))
    .flatMap(([hook, node]) => helper([...key, hook], node, invoke(node, hook), ONCE_INSTALLED, 'git-hook'));
}

const husky: Tool = {
  id: 'husky',
  name: 'Husky',
  evidence: 'source',
  files: [
    codeFiles(
      Array.from(HOOKS.keys(), (hook) => `.husky/${hook}`),
      'shell',
      ONCE_INSTALLED,
      'git-hook',
    ),
  ],
};

const lefthook: Tool = {
  id: 'lefthook',
  name: 'Lefthook',
  evidence: 'docs',
  files: [
    {
      paths: ['lefthook.y*ml', '.lefthook.y*ml', 'lefthook-local.y*ml'],
      syntax: 'yaml',
      read: (root) =>
        hooksAt(root, [], (node, hook) => ({
          command: { text: `lefthook run ${hook}`, span: node.key ?? node },
          shell: 'shell',
        })),
    },
  ],
};

const simpleGitHooks: Tool = {
  id: 'simple-git-hooks',
  name: 'simple-git-hooks',
  evidence: 'docs',
  files: [
    {
      paths: ['package.json'],
      syntax: 'json',
      onlyWith: /"simple-git-hooks"\s*:\s*\{|\\u/,
      read: (root) => hooksAt(root, ['simple-git-hooks'], lineOrArgv),
    },
    {
      paths: ['.simple-git-hooks.json', 'simple-git-hooks.json'],
      syntax: 'json',
      read: (root) => hooksAt(root, [], lineOrArgv),
    },
  ],
};

export const hookManagers: readonly Tool[] = [husky, lefthook, simpleGitHooks];
