// Git hooks that come with a clone and that an install switches on. Once they are on, git's own data leads to them too.
import type { Declaration, Tool } from '../clients/shared/client.ts';
import { codeFile, codeFiles, helper, onStep } from '../clients/shared/helper-launches.ts';
import { type Format, filesAt } from '../clients/shared/referrals.ts';
import { lineOrArgv } from '../clients/shared/words.ts';
import { HOOKS } from '../git/keys.ts';
import { LEFTHOOK_ENDINGS, LEFTHOOK_STEMS } from '../lookup/lefthook.ts';
import type { Invocation } from '../model/launch.ts';
import type { Node } from '../model/tree.ts';
import { type Syntax, syntaxOfName } from '../syntax/parse.ts';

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
    // Up to version 4 the hooks stood in a config.
    {
      paths: ['package.json'],
      syntax: 'json',
      onlyWith: /"husky"\s*:\s*\{/,
      read: (root) => hooksAt(root, ['husky', 'hooks'], lineOrArgv),
    },
    {
      paths: ['.huskyrc', '.huskyrc.json', '.huskyrc.y*ml'],
      syntax: 'yaml',
      read: (root) => hooksAt(root, ['hooks'], lineOrArgv),
    },
  ],
};

const NAMES_HOOKS = /(?:\bcore\.hooksPath|\bhusky(?: install)?) +["']?([\w./-]+)/gi;

const HOOK_FILES = {
  syntax: 'text',
  read: codeFile('executable', ONCE_INSTALLED, 'git-hook'),
  inside: [...HOOKS.keys()],
} as const;

const hookDirectories: Tool = {
  id: 'git-hooks',
  name: 'git, in a directory that a script gives it or Husky',
  evidence: 'docs',
  files: [
    {
      paths: ['package.json', 'composer.json'],
      syntax: 'text',
      onlyWith: /hooksPath|husky /i,
      read: ({ source }, { folder, base }) =>
        Array.from(source.text.matchAll(NAMES_HOOKS), ([, directory = '']) => directory)
          .filter((directory) => !/^(\.\/)?\.husky\/?$/.test(directory))
          .flatMap((directory) =>
            folder.isDirectory(folder.paths.join(base, directory))
              ? filesAt(folder, base, directory, HOOK_FILES, 'hook')
              : [],
          ),
    },
  ],
};

const lefthookConfig = (syntax: Syntax): Format => ({
  syntax,
  read: (root, { folder, base }) => [
    ...hooksAt(root, [], (node, hook) => ({
      command: { text: `lefthook run ${hook}`, span: node.key ?? node },
      shell: 'shell',
    })),
    ...root
      .get('extends')
      .items.flatMap(({ text = '' }) => filesAt(folder, base, text, lefthookConfig(syntaxOfName(text)), 'extended')),
  ],
});

const lefthook: Tool = {
  id: 'lefthook',
  name: 'Lefthook',
  evidence: 'docs',
  files: LEFTHOOK_ENDINGS.map((ending) => ({
    paths: LEFTHOOK_STEMS.map((stem) => `${stem}.${ending}`),
    ...lefthookConfig(syntaxOfName(`.${ending}`)),
  })),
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

export const hookManagers: readonly Tool[] = [husky, hookDirectories, lefthook, simpleGitHooks];
