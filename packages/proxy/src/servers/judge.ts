import path from 'node:path';
import { Folder, LIMITS, mebibytes, type Report, Source } from '@pretrust/core/model';
import { type Context } from '@pretrust/system';
import { type Fields, ProtocolFault } from '../mcp/messages.ts';
import { inspect } from '../pins/inspection.ts';
import { pinnedAround } from '../pins/pins.ts';
import type { Server } from './server.ts';

/** Gives the function that judges a listing which came from this server. */
export function judgeFor(server: Server, here: Folder, { store, snapshot }: Context): (listing: Fields) => Report {
  const { root } = server.folder;
  const options = {
    server: server.identity(snapshot),
    secrets: server.secrets(),
    declaredAt: server.declaredAt,
  };
  return (listing) => {
    const text = JSON.stringify(listing);
    if (text.length > LIMITS.fileBytes)
      throw new ProtocolFault(`lists more than the limit of ${mebibytes(LIMITS.fileBytes)}`);
    const source = new Source(path.join(root, 'its list'), text);
    return inspect(new Folder(here.host, root), source, {
      ...options,
      pinned: pinnedAround(here, store, options.server),
    });
  };
}
