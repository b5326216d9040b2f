// What `inspect`, `run` and `wrap` share: finding a server, and judging what it offers.
import path from 'node:path';
import {
  COMMAND_LINE_FILE,
  commandLine,
  Folder,
  type InspectOptions,
  inspect,
  LIMITS,
  mask,
  mebibytes,
  messageOf,
  type Question,
  quoted,
  type Report,
  type Server,
  Source,
  serversAround,
  shellWord,
  uniqueBy,
  visible,
} from '@pretrust/core';
import { diskHost, ownConfigs, type Store } from '@pretrust/system';
import { Failure } from './exit.ts';
import { type Fields, ProtocolFault } from './mcp/messages.ts';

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

/** The command that shows a server's tools. For one of the user's own it also asks for the approval. */
export function inspectCommandFor({ launches: [launch] }: Question, { isOwn, launch: { file } }: Server): string {
  if (path.basename(file) === COMMAND_LINE_FILE) return `pretrust inspect -- ${commandLine(launch.declared)}`;
  return `pretrust inspect ${visible(shellWord(isOwn ? launch.id : launch.name))}`;
}

/** The pins of the servers that can be in one conversation with a server that runs here. */
export function pinnedAround(here: Folder, store: Store): InspectOptions['pinned'] {
  const home = here.host.realPath(here.host.home);
  return store.pins
    .all()
    .filter(({ server }) => server.directory === home || here.isInside(server.directory, here.realRoot));
}

/** Gives the function that judges a listing which came from this server. */
export function judgeFor(server: Server, question: Question, here: Folder, store: Store): (listing: Fields) => Report {
  const [{ file, line, column, endLine, endColumn }] = question.launches;
  const options = {
    server: server.identity(),
    secrets: server.secrets(),
    declaredAt: { file, line, column, endLine, endColumn },
  };
  return (listing) => {
    const text = JSON.stringify(listing);
    if (text.length > LIMITS.fileBytes)
      throw new ProtocolFault(`lists more than the limit of ${mebibytes(LIMITS.fileBytes)}`);
    const source = new Source(path.join(question.root, 'its list'), text);
    return inspect(new Folder(diskHost(), question.root), source, { ...options, pinned: pinnedAround(here, store) });
  };
}

export function faultSentence(fault: unknown, { launches: [{ name }] }: Question, server: Server): string {
  const what =
    fault instanceof ProtocolFault ? fault.message : `sent something that could not be judged (${messageOf(fault)})`;
  return visible(mask(`the server ${quoted(name)} ${what}`, server.secrets()));
}
