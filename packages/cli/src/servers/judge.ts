import path from 'node:path';
import {
  Folder,
  type InspectOptions,
  inspect,
  LIMITS,
  mebibytes,
  type Question,
  type Report,
  type Server,
  Source,
} from '@pretrust/core';
import { diskHost, type Store } from '@pretrust/system';
import { type Fields, ProtocolFault } from '../mcp/messages.ts';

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
