// What the user's agents and git read in every project, and so must not be written from any.

import { CLIENTS, expandedByGit, isInclude, userConfigs, userScope, usersGitConfig } from '@pretrust/core';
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
  const { places: ofGit, entries, hookPaths } = usersGitConfig(home);
  const links = directories.flatMap((directory) =>
    (home.isDirectory(directory) ? home.list(directory) : []).flatMap(({ name, type }) =>
      type === 'symlink' ? paths.join(directory, name) : [],
    ),
  );
  const included = entries.flatMap(({ name, value, span }) =>
    isInclude(name) && value ? paths.resolve(paths.dirname(span.source.path), expandedByGit(home, value)) : [],
  );
  return {
    places: [...directories, ...userConfigs(home).map(({ file }) => file), ...ofGit],
    reached: [...links, ...included],
    hookPaths,
  };
}
