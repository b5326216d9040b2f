// Git starts a filter at the top of the work tree, from where some well-known tools take code or options.

import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/helpers.ts';
import type { Launch } from '../model/launch.ts';
import { entriesOf } from './project.ts';
import { NOTEBOOK_IMPORTS, standInsAt } from './python-stand-ins.ts';

/** The paths through which the tool in a config value would run the repository's code. */
export function gitToolInputs({ kind, name: key, declared, base }: Launch, folder: Folder): string[] {
  if (kind !== 'git') return [];
  const command = declared.command?.text ?? '';
  const entries = (fits: (name: string) => boolean): string[] =>
    entriesOf(folder, base).flatMap(({ name }) => (fits(name) ? folder.paths.join(base, name) : []));
  const modules = / -m nbstripout| nbconvert/.test(command) ? standInsAt(folder, base) : [];
  return [
    ...modules.flatMap(({ module, file }) => (NOTEBOOK_IMPORTS.has(module) ? file : [])),
    // It can name a script that gives the password.
    ...(command.includes('ansible-vault') ? entries((name) => foldCase(name) === 'ansible.cfg') : []),
    // Git passes a changed file's path as it is, so `-Lfilter.lua` is an option to pandoc.
    ...(key.endsWith('.textconv') ? entries((name) => name.startsWith('-')) : []),
  ].toSorted();
}
