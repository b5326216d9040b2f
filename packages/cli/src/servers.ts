// What `inspect`, `run` and `wrap` share: finding a server, and judging what it offers.
import path from 'node:path';
import {
  COMMAND_LINE_FILE,
  clip,
  commandLine,
  Folder,
  findSecrets,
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
import { type RelayFlags, sandboxWords } from './relay/options.ts';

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
export function inspectCommandFor({ launches: [launch] }: Question, server: Server, flags: RelayFlags): string {
  const line = commandLine(launch.declared);
  // The first start must not be the one outside the sandbox.
  const options = server.start.wrapper.length > 0 ? [] : sandboxWords(flags);
  const command = ['pretrust inspect', ...options.map(shellWord)].join(' ');
  if (path.basename(server.launch.file) !== COMMAND_LINE_FILE)
    return visible(`${command} ${shellWord(server.isOwn ? launch.id : launch.name)}`);
  return visible(`${command} -- ${line.replaceAll('********', '<the credential>')}`);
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

export function faultSentence(
  fault: unknown,
  { launches: [{ name }] }: Question,
  server: Server,
  { sandbox }: Partial<RelayFlags>,
): string {
  const { message, said } =
    fault instanceof ProtocolFault
      ? fault
      : new ProtocolFault('sent something that could not be judged', messageOf(fault));
  const shown = (text: string): string => visible(mask(text, [...server.secrets(), ...findSecrets(text)]));
  const hint =
    sandbox && message.startsWith('exited') ? '. In the sandbox it sees only the folder and what --read grants' : '';
  return `the server ${quoted(name)} ${shown(message)}${said && `: "${clip(shown(said), 600)}"`}${hint}`;
}
