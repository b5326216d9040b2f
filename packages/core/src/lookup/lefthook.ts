import type { Folder } from '../model/folder.ts';
import { memoizeFor } from '../model/memoize.ts';
import type { Node } from '../model/tree.ts';
import { syntaxOfName } from '../syntax/parse.ts';
import { globber } from './globs.ts';
import { ownTree } from './project.ts';

/** Lefthook's configs, each of which may be YAML, TOML or JSON. */
export const LEFTHOOK_STEMS = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) => [stem, `${stem}-local`]);
export const LEFTHOOK_ENDINGS = ['yml', 'yaml', 'toml', 'json', 'jsonc'];

/** Those in a directory, and the ones that they extend. */
export const lefthookConfigs = memoizeFor((folder: Folder, directory): Node[] => {
  const matching = globber(folder, directory);
  const names = new Set(LEFTHOOK_STEMS.flatMap((stem) => LEFTHOOK_ENDINGS.map((to) => `${stem}.${to}`)));
  const roots: Node[] = [];
  for (const name of names) {
    for (const file of name.includes('*') ? matching(name.replace(/^\.\//, '')) : []) names.add(file);
    const root = ownTree(folder, folder.paths.resolve(directory, name), syntaxOfName(name));
    if (root) roots.push(root);
    for (const { text } of root?.get('extends').items ?? []) if (text) names.add(text);
  }
  return roots;
});
