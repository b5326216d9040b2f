// What the user accepted of a server. Each offer has its own pin, since a server may list more to one client than to another.

import { Failure, Folder, messageOf, type OfferReport, type Report, type ServerIdentity } from '@pretrust/core/model';
import { type Pin, PinRecord, Store, serverKey } from '@pretrust/system';

export const pinKey = ({ kind, name }: Pick<Pin, 'kind' | 'name'>): string => `${kind} ${name}`;

/** Taken for none, unreadable pins would let a changed tool pass for a new one. */
function pinsOf(store: Store, server: ServerIdentity): readonly Pin[] {
  const record = store.pins.get(serverKey(server));
  if (!record || !('damaged' in record)) return record?.pins ?? [];
  throw new Failure(
    `the pins in ${record.damaged} cannot be read; delete that file to pin the server anew`,
    'incomplete',
  );
}

/** Earlier pins for other offers stay. */
export function savePins(store: Store, server: ServerIdentity, offers: readonly OfferReport[]): void {
  if (offers.length === 0) return;
  const added = offers.map(({ kind, name, digest, definition, flags }) => ({
    kind,
    name,
    digest,
    definition,
    despite: [...flags],
  }));
  const pins = new Map([...pinsOf(store, server), ...added].map((pin) => [pinKey(pin), pin]));
  try {
    store.pins.put({ version: 1, server, pins: [...pins.values()] });
  } catch (error) {
    throw new Error(`The pins could not be saved in ${store.directory}: ${messageOf(error)}`, { cause: error });
  }
}

/** The pins of the servers that can be in one conversation with this one, which runs here. */
export function pinnedAround(here: Folder, store: Store, own: ServerIdentity): PinRecord[] {
  // Throws if its own cannot be read.
  pinsOf(store, own);
  const home = here.host.realPath(here.host.home);
  return store.pins
    .all()
    .filter(({ server }) => server.directory === home || here.isInside(server.directory, here.realRoot));
}

/** What is new, changed or flagged. Nothing can be pinned from a list that was read in part. */
export const offersToPin = ({ inspection, complete }: Pick<Report, 'inspection' | 'complete'>): OfferReport[] =>
  (complete && inspection?.offers.filter(({ state, flagged }) => state !== 'pinned' || flagged)) || [];
