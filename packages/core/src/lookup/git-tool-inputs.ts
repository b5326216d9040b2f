// Git starts a filter at the top of the work tree, from where some well-known tools take code or options.

import { setOf } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import { foldCase } from '../model/letter-case.ts';
import { entriesOf, ownSource } from './project.ts';
import { NOTEBOOK_IMPORTS, standInsAt } from './python-stand-ins.ts';

/** The usual keys that `ansible-vault` has no use for. Others run a program, as `cowpath` does, or write a file. */
export const IDLE_ANSIBLE_KEYS = setOf(`
  ansible_managed ansible_python_interpreter ask_pass ask_vault_pass become become_ask_pass become_method become_user
  bin_ansible_callbacks callback_whitelist callbacks_enabled collections_path collections_paths control_path
  control_path_dir deprecation_warnings display_ok_hosts display_skipped_hosts fact_caching fact_caching_connection
  fact_caching_timeout force_color forks gathering hash_behaviour host_key_checking interpreter_python inventory
  library nocolor nocows pipelining private_key_file remote_port remote_tmp remote_user retry_files_enabled roles_path
  scp_if_ssh ssh_args stdout_callback system_warnings timeout transport`);
const PASSWORD_FILE = /^vault_password_file *= *(~\/|~\/\.ansible\/|\.\/)?([\w.-]+)[ \r]*$/;

/** Only plain lines pass, so that no quirk of Python's parser can hide a key or continue a value. */
function steersAnsible(folder: Folder, config: string): boolean {
  const isHarmless = (line: string): boolean => {
    if (/^(\[\w+\])?[ \t\r]*([#;]|$)/.test(line) || IDLE_ANSIBLE_KEYS.has(/^(\w+) *[=:]/.exec(line)?.[1] ?? ''))
      return true;
    const [, place = '', name] = PASSWORD_FILE.exec(line) ?? [];
    if (name === undefined || place.startsWith('~')) return name !== undefined;
    // A password file is run if it is executable.
    const file = folder.paths.resolve(config, '..', name);
    return !folder.peek(file) || (folder.reallyOwns(file) && folder.stat(file)?.executable === false);
  };
  return !ownSource(folder, config)?.text.split('\n').every(isHarmless);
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
