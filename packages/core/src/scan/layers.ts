// The directories from which an agent that starts in one of them takes its configs.

import { CLIENTS } from '../clients/index.ts';
import type { Client } from '../clients/shared/client.ts';
import { type Place } from '../clients/shared/start.ts';
import { provenanceOf } from '../git/provenance.ts';
import { worktreesOf } from '../git/worktrees.ts';
import { groupBy } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import { withHome } from '../model/host.ts';
import { type Launch } from '../model/launch.ts';
import { memoize } from '../model/memoize.ts';
import { type ConfigMatch, findConfigs, holdsConfigOf } from './config-files.ts';
import { inMovedHomes, runByOwnConfigs } from './own-configs.ts';
import { homeFolder, userConfigs } from './user-configs.ts';

interface Layer {
  readonly folder: Folder;
  readonly configs: readonly ConfigMatch[];
  readonly clients: readonly Client[];
  /** The files that are read because of an argument or a variable. */
  readonly extra?: ReadonlySet<string>;
}

/** The configs that the agent's flags name. One that no checkout or download has brought is the user's own. */
export function namedByFlags(
  here: Folder,
  clients: readonly Client[],
  { files = [] }: Place,
): { match: ConfigMatch; isUsers: boolean }[] {
  const { host, paths } = here;
  return files.flatMap(([name, format]) => {
    const file = paths.resolve(here.root, withHome(name, host.home));
    if (here.peek(file)?.type !== 'file') return [];
    const isProjects = here.owns(file) && !here.holdsHome(here.boundary);
    const isUsers = !(provenanceOf(new Folder(host, paths.dirname(file))).isTracked(file) ?? isProjects);
    return clients.flatMap((client) =>
      client.files
        .filter((config) => config.paths.includes(format))
        .map((config) => ({ match: { file, base: here.root, client, config }, isUsers })),
    );
  });
}

/** Each directory is a folder of its own, so that digests are those that a review there would record. */
export function layersOf(here: Folder, clients: readonly Client[], place: Place): Layer[] {
  const { host, paths } = here;
  const home = homeFolder(host);
  // The home or a client's directory may be a link, and the usual directory is the user's also while a variable names another.
  const real = (file: string): string => host.realPath(file) ?? file;
  const homes = [home, homeFolder({ ...host, env: {} })];
  const filesOf = memoize((client: Client) =>
    homes.flatMap((each) => userConfigs(each, [client]).map(({ file }) => real(file))),
  );
  // Claude Code takes a `.mcp.json` in the home folder for a project's, though Visual Studio does not.
  const isUsers = (file: string, readers: readonly Client[] = CLIENTS): boolean =>
    file === paths.join(real(host.home), '.env') ||
    (!file.endsWith('.mcp.json') && readers.some((client) => filesOf(client).includes(real(file))));
  const inRepository = here.peek(paths.join(here.boundary, '.git')) !== undefined;
  /** With the other clients' readings of the same files, which are a part of each digest. */
  const layerIn = (folder: Folder, isRead: (match: ConfigMatch) => boolean): Layer => {
    const all = folder === here || holdsConfigOf(clients, folder) ? findConfigs(folder, folder.root) : [];
    const readersOf = (file: string): Client[] =>
      all.flatMap((each) => (each.file === file ? (each.client as Client) : []));
    const read = all.filter(
      (match) =>
        clients.some((client) => client === match.client) &&
        isRead(match) &&
        !isUsers(match.file, readersOf(match.file)),
    );
    return {
      folder,
      configs: all.filter(({ file }) => read.some((match) => match.file === file)),
      clients: folder === here ? clients : clients.filter((client) => read.some((match) => match.client === client)),
    };
  };
  const [own, ...above] = here.ancestors(here.root).map((directory) => {
    const looksHere = ({ client, config }: ConfigMatch): boolean => {
      const { looksUpTo } = client as Client;
      const isNear = looksUpTo === 'the repository' && (!inRepository || here.owns(directory));
      return directory === here.root || !looksUpTo || isNear || config.foundFromBelow === true;
    };
    return layerIn(directory === here.root ? here : new Folder(host, directory), looksHere);
  }) as [Layer, ...Layer[]];

  const named = namedByFlags(here, clients, place).flatMap((each) =>
    each.isUsers || isUsers(each.match.file) ? [] : each.match,
  );
  const others = [...(place.promptsFrom ?? []), ...(place.configsFrom ?? [])].map((directory) => {
    const isWhole = place.configsFrom?.includes(directory);
    const layer = layerIn(
      new Folder(host, paths.resolve(here.root, directory)),
      ({ config }) => isWhole || config.syntax !== 'json',
    );
    return { ...layer, extra: new Set(layer.configs.map(({ file }) => file)) };
  });
  // One that is a project's config too is read as a review reads it.
  const inHomes = inMovedHomes(here, clients);
  const ofProject = inHomes.length > 0 ? findConfigs(here, here.root) : [];
  const moved = inHomes.flatMap((match) => [...ofProject.filter(({ file }) => file === match.file), match]);
  const configs = [...own.configs, ...named, ...moved, ...runByOwnConfigs(here, clients)];
  return [
    { ...own, configs, extra: new Set([...named, ...moved].map(({ file }) => file)) },
    ...[...above, ...others].filter((layer) => layer.configs.length > 0),
  ];
}

/**
 * A work tree inside its main one has that one's launches above it too. Where it declares the same itself, its own
 * declaration was seen to be the one that runs, and its approval binds the files that are here. A plugin runs its own files.
 */
export function repeatsIn(here: Folder, own: readonly Launch[]): (layer: Layer, launch: Launch) => boolean {
  const idOf = (launch: Launch, top: string): string =>
    JSON.stringify([here.relative(launch.file, top), launch.kind, launch.key, launch.definition]);
  const idsOf = memoize((main: string) => {
    const isMain = main !== here.boundary && worktreesOf(here, here.boundary)[0] === main;
    // A file that the client takes from the main work tree is the same one in both.
    return new Set(isMain ? own.map((each) => idOf(each, here.owns(each.file) ? here.root : main)) : []);
  });
  return ({ folder: { root }, clients, extra }, launch) =>
    !extra &&
    clients.every(({ evidence }) => evidence === 'ran') &&
    !launch.isOfPlugin &&
    !launch.declared.loads &&
    idsOf(root).has(idOf(launch, root));
}

/** The files whose launches none of the layer's clients runs in the agent's own directory. */
export function filesThatStay({ folder, configs, clients }: Layer): Set<string> {
  const moves = ({ file, client: { id } }: ConfigMatch): boolean =>
    clients.some((client) => client.id === id && !client.staysAbove?.test(folder.relative(file)));
  return new Set(
    groupBy(configs, ({ file }) => file).flatMap((matches) => (matches.some(moves) ? [] : matches[0].file)),
  );
}
