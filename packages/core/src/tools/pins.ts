// What the user accepted of a server. Each offer has its own pin, since a server may list more to one client than to another.
import * as v from 'valibot';
import { OFFER_KINDS } from './listing.ts';

const Pin = v.object({
  kind: v.picklist(OFFER_KINDS),
  name: v.string(),
  digest: v.string(),
  /** Kept so that a later difference can be shown. */
  definition: v.string(),
  /** The rules that flagged it when the user accepted it all the same. */
  despite: v.array(v.string()),
});
export type Pin = v.InferOutput<typeof Pin>;

const ServerIdentity = v.object({
  /** The project's directory, or the home for one of the user's own. */
  directory: v.string(),
  name: v.string(),
  /** The package, script or host, without a version: an upgrade keeps its pins and shows as a difference. */
  program: v.string(),
});
export type ServerIdentity = v.InferOutput<typeof ServerIdentity>;

export const PinRecord = v.object({ version: v.literal(1), server: ServerIdentity, pins: v.array(Pin) });
export type PinRecord = v.InferOutput<typeof PinRecord>;

export const serverKey = ({ directory, name, program }: ServerIdentity): string =>
  JSON.stringify([directory, name, program]);

export const pinKey = ({ kind, name }: Pick<Pin, 'kind' | 'name'>): string => `${kind} ${name}`;

/** Pins for offers that are not among the new ones stay. */
export function withPins(server: ServerIdentity, earlier: PinRecord | undefined, added: readonly Pin[]): PinRecord {
  const pins = new Map([...(earlier?.pins ?? []), ...added].map((pin) => [pinKey(pin), pin]));
  return { version: 1, server, pins: [...pins.values()] };
}
