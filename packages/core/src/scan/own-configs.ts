// The ways in which the user's own configs bring in the files of whatever folder an agent starts in.

import { isCodeFile } from '../binding/site/code-files.ts';
import { UNLESS_GUARDED } from '../clients/claude.ts';
import { CLIENTS } from '../clients/index.ts';
import type { Client, ConfigFile } from '../clients/shared/client.ts';
import { codeFile, onAction } from '../clients/shared/helper-launches.ts';
import { provenanceOf } from '../git/provenance.ts';
import { inMainWorktree } from '../git/worktrees.ts';
import { uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { type Launch, onlyProjectOf } from '../model/launch.ts';
import { type ConfigMatch, findConfigs } from './config-files.ts';
import { declare } from './declare.ts';
import { homeFolder, userConfigs, userScope } from './user-configs.ts';

const THIS_FOLDER =
  /\$\{?(\w+_PROJECT_DIR|PWD|workspaceFolder)(:-[^}]*)?\}?|\$\((pwd|git rev-parse --show-toplevel)\)/g;

const AS_A_LAUNCH: ConfigFile = {
  paths: [],
  syntax: 'name only',
  read: codeFile('executable', onAction('when a hook or a server in your own settings runs it')),
};

/** What the user's own configs start in a folder. Claude Code also keeps there the servers that the user has added to single projects. */
export function ownLaunchesIn(here: Folder, clients: readonly Client[]): Launch[] {
  const home = homeFolder(here.host);
  const places = [here.realRoot, inMainWorktree(here, here.root) ?? here.realRoot];
  const startsIn = (project: string | undefined): boolean =>
    project === undefined || places.some((place) => here.isInside(project, place));
  return declare(home, userConfigs(home, clients)).launches.filter(
    (launch) => startsIn(onlyProjectOf(launch)) && !launch.declared.command?.text.startsWith(UNLESS_GUARDED),
  );
}

/** Each file that a hook or a server of theirs runs by a relative path, as a config whose one launch is the file itself. */
export function runByOwnConfigs(here: Folder, clients: readonly Client[] = CLIENTS): ConfigMatch[] {
  const { paths } = here;
  if (here.holdsHome(here.boundary)) return [];
  const matches = ownLaunchesIn(here, clients).flatMap(({ declared, resolutions }) => {
    const words = [declared.command, ...(declared.args ?? [])].flatMap(
      (word) =>
        word?.text
          .replace(THIS_FOLDER, '.')
          .replace(/["']/g, '')
          .split(/[\s;&|()=]+/) ?? [],
    );
    const files = words
      .filter((word) => /^[^~$/-].*[./]/.test(word) && !paths.isAbsolute(word))
      .flatMap((word) => [here.root, here.boundary].map((start) => paths.resolve(start, word)))
      .filter((file) => here.isOwnFile(file) && isCodeFile(here, file));
    const readers = clients.filter(({ id }) => resolutions.some(({ client, ignored }) => client.id === id && !ignored));
    return files.flatMap((file) => readers.map((client) => ({ file, base: here.root, client, config: AS_A_LAUNCH })));
  });
  return uniqueBy(matches, ({ file, client }) => `${client.id} ${file}`);
}

/** A variable such as CODEX_HOME can lead into the project, which then supplies what the client takes for the user's own. */
export function inMovedHomes(here: Folder, clients: readonly Client[] = CLIENTS): ConfigMatch[] {
  const { host, paths } = here;
  const real = (path: string): string => here.realPath(paths.resolve(path)) ?? paths.resolve(path);
  const moved = clients.filter((client) => {
    const [now, usual] = [userScope(client, host).directory, userScope(client, { ...host, env: {} }).directory];
    return now !== usual && real(now) !== real(usual) && here.owns(real(now));
  });
  if (moved.length === 0 || here.holdsHome(here.boundary)) return [];
  // Outside git, only its place says that a file came with the folder.
  const ofProject = new Set(findConfigs(here, here.root).map(({ file }) => file));
  return userConfigs(homeFolder(host), moved)
    .map((match) => {
      const file = paths.join(real(paths.dirname(match.file)), paths.basename(match.file));
      return { ...match, file, base: here.root };
    })
    .filter(({ file }) => here.owns(file) && (provenanceOf(here).isTracked(file) ?? ofProject.has(file)));
}
