// Finds the server that a name stands for.
import path from 'node:path';
import { Folder, quoted, type Server, serversAround, uniqueBy } from '@pretrust/core';
import { ownConfigs, type Store } from '@pretrust/system';
import { Failure } from '../exit.ts';

export const knownServers = (here: Folder, store: Store): Server[] => serversAround(here, ownConfigs(store));

/** A name or an id. The folder's servers go before the user's own, as in the clients. */
export function serversNamed(name: string, servers: readonly Server[], store: Store): Server[] {
  const mayBe = ({ launch }: Server): boolean =>
    launch.name === name || name.includes(`${path.basename(launch.file)}#`);
  const matches = servers
    .filter(mayBe)
    .filter((server) => server.launch.name === name || server.question(store.decisions).launches[0].id === name);
  return matches.filter(({ launch }) => launch.base === matches[0]?.launch.base);
}

/** One server, which may be declared for several clients. An allowed declaration is preferred. */
export function theServerNamed(name: string, here: Folder, store: Store): Server {
  const authority = store.authority();
  const matches = serversNamed(name, knownServers(here, store), store).map((server) => ({
    server,
    launch: server.question(authority).launches[0],
  }));
  const allowed = matches.filter(({ launch }) => launch.decision === 'allowed');
  const [first, ...others] = uniqueBy(
    allowed.length > 0 ? allowed : matches,
    ({ server }) => server.identity().program,
  );
  if (!first) throw new Failure(`no server here or in your own configs is named ${quoted(name)}`);
  if (others.length > 0)
    throw new Failure(
      `different servers have that name; give one of the ids ${[first, ...others].map(({ launch }) => launch.id).join(', ')}`,
    );
  return first.server;
}
