// Finds the server that a name stands for.
import path from 'node:path';
import type { Snapshot } from '@pretrust/core';
import { Failure, Folder, onlyProjectOf, uniqueBy } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { ownConfigs } from '@pretrust/enforcement';
import type { Context } from '@pretrust/system';
import { serversAround } from './find.ts';
import type { Server } from './server.ts';

export const knownServers = (context: Context, here: Folder): Server[] => serversAround(here, ownConfigs(context));

/** A name or an id. The folder's servers go before the user's own, as in the clients. */
export function serversNamed(name: string, servers: readonly Server[], snapshot: Snapshot, here: Folder): Server[] {
  const mayBe = ({ launch }: Server): boolean =>
    launch.name === name || name.includes(`${path.basename(launch.file)}#`);
  const matches = servers
    .filter(mayBe)
    .filter((server) => server.launch.name === name || server.question(snapshot).launches[0].id === name);
  const nearest = matches.filter(({ launch }) => launch.base === matches[0]?.launch.base);
  const isHere = (server: Server): boolean => here.isInside(onlyProjectOf(server.launch) ?? here.root, here.realRoot);
  const hasOwn = nearest.some((server) => onlyProjectOf(server.launch) && isHere(server));
  return hasOwn ? nearest.filter((server) => !onlyProjectOf(server.launch) || isHere(server)) : nearest;
}

/** One server, which may be declared for several clients. An allowed declaration is preferred. */
export function theServerNamed(context: Context, name: string, here: Folder): Server {
  const matches = serversNamed(name, knownServers(context, here), context.snapshot, here).map((server) => ({
    server,
    launch: server.question(context.snapshot).launches[0],
  }));
  const allowed = matches.filter(({ launch }) => launch.decision === 'allowed');
  const [first, ...others] = uniqueBy(
    allowed.length > 0 ? allowed : matches,
    ({ server }) => server.identity(context.snapshot).program,
  );
  if (!first) throw new Failure(`no server here or in your own configs is named ${quoted(name)}`);
  if (others.length > 0)
    throw new Failure(
      `different servers have that name; give one of the ids ${[first, ...others].map(({ launch }) => launch.id).join(', ')}`,
    );
  return first.server;
}
