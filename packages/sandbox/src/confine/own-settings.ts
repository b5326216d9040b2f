// What the user's agents and git read in every project, and so must not be written from any.

import { CLIENTS, expandedByGit, isInclude, readConfigFile, userConfigs, userScope } from '@pretrust/core';
import type { Folder } from '@pretrust/core/model';

export interface OwnSettings {
  /** A sandbox cannot be given a directory that holds one of these. */
  readonly places: readonly string[];
  /** What those include or link to, which may lie in a project such as the user's dotfiles. */
  readonly reached: readonly string[];
  /** Where git looks for hooks, as seen from the top of each work tree. */
  readonly hookPaths: readonly string[];
}

export function ownSettings(home: Folder): OwnSettings {
  const { host, paths } = home;
  const directories = CLIENTS.map((client) => paths.resolve(userScope(client, host).directory)).filter(
    (path) => path !== host.home,
  );
  const ofGit = paths.join(host.env.XDG_CONFIG_HOME ?? paths.join(host.home, '.config'), 'git');
  // A git that is started without the variable still reads the usual file.
  const gitConfigs = [paths.join(host.home, '.gitconfig'), host.env.GIT_CONFIG_GLOBAL ?? []].flat();
  const entries = [...gitConfigs, paths.join(ofGit, 'config')].flatMap((file) => readConfigFile(home, file));
  const links = directories.flatMap((directory) =>
    (home.isDirectory(directory) ? home.list(directory) : []).flatMap(({ name, type }) =>
      type === 'symlink' ? paths.join(directory, name) : [],
    ),
  );
  const included = entries.flatMap(({ name, value, span }) =>
    isInclude(name) && value ? paths.resolve(paths.dirname(span.source.path), expandedByGit(home, value)) : [],
  );
  return {
    places: [...directories, ...userConfigs(home).map(({ file }) => file), ...gitConfigs, ofGit],
    reached: [...links, ...included],
    hookPaths: entries.flatMap(({ name, value }) =>
      name === 'core.hookspath' && value ? expandedByGit(home, value) : [],
    ),
  };
}
