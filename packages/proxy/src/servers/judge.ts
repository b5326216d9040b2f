import path from 'node:path';
import { Folder, LIMITS, mebibytes, type Report, Source } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import type { Store } from '@pretrust/system';
import { type Fields, ProtocolFault } from '../mcp/messages.ts';
import { inspect } from '../pins/inspection.ts';
import { pinnedAround } from '../pins/pins.ts';
import type { Server } from './server.ts';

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
    return inspect(new Folder(here.host, question.root), source, { ...options, pinned: pinnedAround(here, store) });
  };
}
