// The user's own git config, which git reads in every repository.
import { configHome } from '../clients/shared/user-folders.ts';
import type { Folder } from '../model/folder.ts';
import { type ConfigEntry, readConfigFile } from './config.ts';
import { expandedByGit } from './paths.ts';

export interface UsersConfig {
  /** The files, and git's own directory of settings. */
  readonly places: readonly string[];
  readonly entries: readonly ConfigEntry[];
  /** Where git looks for hooks, as seen from the top of each work tree. */
  readonly hookPaths: readonly string[];
}

export function usersGitConfig(home: Folder): UsersConfig {
  const { host, paths } = home;
  const directory = paths.join(configHome(host), 'git');
  // A git that is started without the variable still reads the usual files.
  const files = [
    paths.join(host.home, '.gitconfig'),
    paths.join(directory, 'config'),
    ...(host.env.GIT_CONFIG_GLOBAL ? [host.env.GIT_CONFIG_GLOBAL] : []),
  ];
  const entries = files.flatMap((file) => readConfigFile(home, file));
  const hookPaths = entries.flatMap(({ name, value }) =>
    name === 'core.hookspath' && value ? expandedByGit(home, value) : [],
  );
  return { places: [...files, directory], entries, hookPaths };
}
