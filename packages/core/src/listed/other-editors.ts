import { jetBrainsVariables, optionOf } from '../clients/jetbrains.ts';
import type { Declaration, Project, Tool } from '../clients/shared/client.ts';
import { codeFile, helper, onStep } from '../clients/shared/helper-launches.ts';
import { inlineCommands } from '../clients/shared/prompts.ts';
import { serverInvocation } from '../clients/shared/servers.ts';
import type { Node } from '../model/tree.ts';
import { elementsNamed } from '../syntax/xml.ts';
import { shellWord } from '../text/visible.ts';

const ON_START = onStep('when the editor starts here, if you have let it read such files');
const ON_FILE = onStep('when you open or save a matching file');

/** `:!command`, at the start of a line or of a string that is given to `vim.cmd`. */
const BANG = /(?:^[ \t]*:?|\b(?:cmd|exe\w*|nvim_command)[ (]{0,3}(?:["']|\[\[))(?:sil\w*!? +)?!([^"'\]\n]+)/gm;

const exrc = (root: Node, project: Project): Declaration[] => [
  ...codeFile('other', ON_START, 'evaluated-config')(root, project),
  ...inlineCommands(root.source, BANG).map(
    (found): Declaration => ({ ...found, ...ON_START, kind: 'evaluated-config', name: 'shell command' }),
  ),
];

function helixLanguages(root: Node): Declaration[] {
  const tool = (key: string[], node: Node): Declaration[] =>
    helper(key, node, serverInvocation(node), ON_FILE, 'editor-tool');
  return [
    ...root.get('language-server').entries.flatMap(([name, node]) => tool(['language-server', name], node)),
    ...root
      .get('language')
      .items.flatMap((language) =>
        ['formatter', 'language-server', 'debugger'].flatMap((key) =>
          tool(['language', language.get('name').text ?? '', key], language.get(key)),
        ),
      ),
  ];
}

function fileWatchers(root: Node): Declaration[] {
  return elementsNamed(root, 'TaskOptions').flatMap((task) => {
    const program = optionOf(task, 'program');
    const command = program && {
      ...program,
      text: `${shellWord(program.text)} ${optionOf(task, 'arguments')?.text ?? ''}`,
    };
    const found = helper(
      [optionOf(task, 'name')?.text ?? 'watcher'],
      task,
      { command, shell: 'shell' },
      ON_FILE,
      'editor-tool',
    );
    return found.map((each) => ({ ...each, expansion: jetBrainsVariables }));
  });
}

export const otherEditors: readonly Tool[] = [
  {
    id: 'emacs',
    name: 'Emacs',
    evidence: 'third-party',
    files: [
      {
        paths: ['.dir-locals*.el'],
        syntax: 'text',
        onlyWith: /\(eval\b/,
        read: codeFile('other', ON_START, 'evaluated-config'),
      },
    ],
  },
  {
    id: 'neovim',
    name: 'Neovim',
    evidence: 'docs',
    files: [{ paths: ['.nvim.lua', '.nvimrc', '.exrc', '.lazy.lua'], syntax: 'text', read: exrc }],
  },
  {
    id: 'helix',
    name: 'Helix',
    evidence: 'docs',
    files: [{ paths: ['.helix/languages.toml'], syntax: 'toml', read: helixLanguages }],
  },
  {
    id: 'jetbrains',
    name: 'JetBrains IDEs',
    evidence: 'third-party',
    files: [{ paths: ['.idea/watcherTasks.xml'], syntax: 'xml', read: fileWatchers }],
  },
];
