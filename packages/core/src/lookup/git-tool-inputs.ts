// Git starts a filter at the top of the work tree, from where some well-known tools take code or options.

import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/helpers.ts';
import type { Launch } from '../model/launch.ts';
import { entriesOf, ownSource } from './project.ts';
import { NOTEBOOK_IMPORTS, standInsAt } from './python-stand-ins.ts';

/** A password file runs if it is executable, and a log is appended to any file. */
const ANSIBLE_KEYS = /vault_password_file|vault_identity_list|log_path/i;
const PASSWORD_FILE = /^vault_password_file *= *(~\/|~\/\.ansible\/|\.\/)?([\w.-]+)[ \r]*$/;

/** Only one plain form of these keys passes, so that no quirk of Python's parser can hide another. */
function steersAnsible(folder: Folder, config: string): boolean {
  const namesPassword = (line: string): boolean => {
    const [, place = '', name] = PASSWORD_FILE.exec(line) ?? [];
    if (name === undefined || place.startsWith('~')) return name !== undefined;
    const file = folder.paths.resolve(config, '..', name);
    return !folder.peek(file) || (folder.reallyOwns(file) && folder.stat(file)?.executable === false);
  };
  const lines = ownSource(folder, config)
    ?.text.split('\n')
    .filter((line) => !/^[ \t\r]*([#;]|$)/.test(line));
  // An indented line would continue the value.
  const isHarmless = (line: string, next = ''): boolean =>
    !ANSIBLE_KEYS.test(line) || (namesPassword(line) && /^([!-~]|$)/.test(next));
  return !lines?.every((line, index) => isHarmless(line, lines[index + 1]));
}

/** The paths through which the tool in a config value would run the repository's code. */
export function gitToolInputs({ kind, name: key, declared, base }: Launch, folder: Folder): string[] {
  if (kind !== 'git') return [];
  const command = declared.command?.text ?? '';
  const entries = (fits: (name: string) => boolean): string[] =>
    entriesOf(folder, base).flatMap(({ name }) => (fits(name) ? folder.paths.join(base, name) : []));
  const modules = / -m nbstripout| nbconvert/.test(command) ? standInsAt(folder, base) : [];
  return [
    ...modules.flatMap(({ module, file }) => (NOTEBOOK_IMPORTS.has(module) ? file : [])),
    ...(command.includes('ansible-vault') ? entries((name) => foldCase(name) === 'ansible.cfg') : []).filter((config) =>
      steersAnsible(folder, config),
    ),
    // Git passes a changed file's path as it is, so `-Lfilter.lua` is an option to pandoc.
    ...(key.endsWith('.textconv') ? entries((name) => name.startsWith('-')) : []),
  ].toSorted();
}
