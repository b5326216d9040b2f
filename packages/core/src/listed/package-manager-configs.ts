// Code that a package manager loads from the folder before it does anything else.

import type { Declaration, Tool } from '../clients/shared/client.ts';
import { codeFiles, helper, onStep } from '../clients/shared/helper-launches.ts';
import { word } from '../clients/shared/words.ts';
import { variableRisk } from '../lookup/environment.ts';
import { settingLines } from '../lookup/package-runners.ts';
import { Node } from '../model/tree.ts';
import { ON_INSTALL } from './install-scripts.ts';

const ON_COMMAND = onStep('when you run any command of the package manager');

/** The JavaScript files at a key: a path, a list of paths, or a list of entries with a `path`. */
function modules(root: Node, ...key: string[]): Declaration[] {
  const node = root.get(...key);
  return node.items.flatMap((item) => {
    const command = word(item.isObject ? item.get('path') : item);
    return helper(
      node.isArray ? [...key, command?.text ?? ''] : key,
      item,
      { command, loads: 'javascript' },
      ON_COMMAND,
      'install-script',
    );
  });
}

/** A setting that names a program, or hands options to Node. */
function programSetting(key: string, node: Node): Declaration[] {
  const value = word(node);
  if (value && /^node-?options$/i.test(key)) {
    const invocation = { env: [{ ...value, name: 'NODE_OPTIONS' }] };
    return variableRisk('NODE_OPTIONS', value.text)
      ? [{ kind: 'install-script', key: [key], name: key, node, invocation, ...ON_INSTALL }]
      : [];
  }
  if (/^(yarn-path|(global-)?pnpmfile|onload-script|node-gyp)$/.test(key))
    return helper([key], node, { command: value, loads: 'javascript' }, ON_COMMAND, 'install-script');
  return /^(script-?shell|git)$/i.test(key)
    ? helper([key], node, { command: value }, ON_INSTALL, 'install-script')
    : [];
}

const lineFile = ({ source }: Node): Declaration[] =>
  settingLines(source).flatMap(({ key, value, span }) => programSetting(key, new Node(span, value)));

export const packageManagerConfigs: readonly Tool[] = [
  { id: 'npm', name: 'npm', evidence: 'source', files: [{ paths: ['.npmrc'], syntax: 'text', read: lineFile }] },
  {
    id: 'yarn',
    name: 'Yarn',
    evidence: 'source',
    files: [
      { paths: ['.yarnrc'], syntax: 'text', read: lineFile },
      {
        paths: ['.yarnrc.yml'],
        syntax: 'yaml',
        read: (root) => [...modules(root, 'yarnPath'), ...modules(root, 'plugins')],
      },
    ],
  },
  {
    id: 'pnpm',
    name: 'pnpm',
    evidence: 'docs',
    files: [
      codeFiles(['.pnpmfile.cjs', '.pnpmfile.mjs'], 'javascript', ON_INSTALL, 'install-script'),
      {
        paths: ['pnpm-workspace.yaml'],
        syntax: 'yaml',
        onlyWith: /pnpmfile|scriptShell|nodeOptions|\\/i,
        read: (root) => [
          ...['pnpmfile', 'globalPnpmfile'].flatMap((key) => modules(root, key)),
          ...['scriptShell', 'nodeOptions'].flatMap((key) => programSetting(key, root.get(key))),
        ],
      },
    ],
  },
  {
    id: 'bun',
    name: 'Bun',
    evidence: 'docs',
    files: [{ paths: ['bunfig.toml'], syntax: 'toml', read: (root) => modules(root, 'preload') }],
  },
];
