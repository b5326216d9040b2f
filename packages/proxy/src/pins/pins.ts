// What the user accepted of a server. Each offer has its own pin, since a server may list more to one client than to another.

import {
  Failure,
  Folder,
  groupBy,
  messageOf,
  type OfferReport,
  type Report,
  type ServerIdentity,
  uniqueBy,
} from '@pretrust/core/model';
import { type Pin, PinRecord, Store, serverKey } from '@pretrust/system';

export const pinKey = ({ kind, name }: Pick<Pin, 'kind' | 'name'>): string => `${kind} ${name}`;

/** Two clients can start two versions of one server, and neither may evict the other's pins. */
const VERSIONS_KEPT = 4;

/** The pins of the other versions of a bare command. */
const inheritedBy = (store: Store, { directory, line }: ServerIdentity): Pin[] =>
  (line ? store.pins.all() : [])
    .filter(({ server }) => server.line === line && server.directory === directory)
    .flatMap(({ pins }) => pins);

/** Taken for none, unreadable pins would let a changed tool pass for a new one. */
function pinsOf(store: Store, server: ServerIdentity): readonly Pin[] {
  const record = store.pins.get(serverKey(server));
  if (!record) return inheritedBy(store, server);
  if (!('damaged' in record)) return record.pins;
  throw new Failure(
    `the pins in ${record.damaged} cannot be read; delete that file to pin the server anew`,
    'incomplete',
  );
}

/** Earlier pins stay, and the latest of each offer comes last. */
export function savePins(store: Store, server: ServerIdentity, offers: readonly OfferReport[]): void {
  if (offers.length === 0) return;
  const added = offers.map(({ kind, name, digest, definition, flags }) => ({
    kind,
    name,
    digest,
    definition,
    despite: [...flags],
  }));
  const latestFirst = uniqueBy([...pinsOf(store, server), ...added].toReversed(), ({ digest }) => digest);
  const pins = groupBy(latestFirst, pinKey).flatMap((versions) => versions.slice(0, VERSIONS_KEPT));
  try {
    store.pins.put({ version: 1, server, pins: pins.toReversed() });
  } catch (error) {
    throw new Error(`The pins could not be saved in ${store.directory}: ${messageOf(error)}`, { cause: error });
  }
}

/** The pins of the servers that can be in one conversation with this one, which runs here. */
export function pinnedAround(here: Folder, store: Store, own: ServerIdentity): PinRecord[] {
  const pins = [...pinsOf(store, own)];
  const home = here.host.realPath(here.host.home);
  const others = store.pins
    .all()
    .filter(({ server }) => server.directory === home || here.isInside(server.directory, here.realRoot));
  return [{ version: 1, server: own, pins }, ...others];
}

/** What is new, changed or flagged. Nothing can be pinned from a list that was read in part. */
export const offersToPin = ({ inspection, complete }: Pick<Report, 'inspection' | 'complete'>): OfferReport[] =>
  (complete && inspection?.offers.filter(({ state, flagged }) => state !== 'pinned' || flagged)) || [];
