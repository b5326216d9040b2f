// oh-my-pi is a fork of pi and keeps its extensions.
import type { Node } from '../../model/tree.ts';
import { type ConfigFile, type Found, jsonFiles, type Project } from './client.ts';
import { codeFile, codeFiles } from './helper-launches.ts';
import { filesAt } from './referrals.ts';

const MODULES = ['*.ts', '*.js', '*/index.ts', '*/index.js'];

/** A list of extensions by path. An entry that starts with `!` or `-` leaves files out. */
export function namedExtensions(list: Node, from: string, { folder }: Project): Found[] {
  const format = { syntax: 'text', read: codeFile('javascript'), inside: MODULES } as const;
  const paths = list.items.map(({ text = '' }) => text).filter((text) => /^[^!-]/.test(text));
  return paths.flatMap((text) => filesAt(folder, from, text.replace(/^\+/, ''), format, 'extension'));
}

export const extensionFiles = (directory: string): ConfigFile[] => [
  codeFiles(
    MODULES.map((path) => `${directory}/extensions/${path}`),
    'javascript',
  ),
  jsonFiles([`${directory}/extensions/*/package.json`], (root, project) =>
    ['pi', 'omp'].flatMap((key) =>
      namedExtensions(root.get(key, 'extensions'), project.folder.paths.dirname(root.source.path), project),
    ),
  ),
];
