// The servers that collected reports name. A report comes from a user's machine, so its verdicts are never read.
import * as v from 'valibot';
import { isRecord } from '../model/collections.ts';
import { Failure } from '../model/errors.ts';
import type { Server } from './server.ts';

export interface Sighting {
  readonly server: Server;
  /** Absent for the form that a server takes once one user's variables are filled in. */
  readonly name?: string;
  readonly digests: readonly string[];
}

const Target = v.object({
  command: v.optional(v.string()),
  args: v.optional(v.array(v.string()), []),
  shell: v.optional(v.boolean()),
  url: v.optional(v.string()),
});
const Launch = v.object({
  kind: v.string(),
  name: v.string(),
  digest: v.optional(v.string()),
  definitionDigest: v.optional(v.string()),
  declared: Target,
  resolutions: v.optional(v.array(Target), []),
});
const Scan = v.object({ version: v.literal(1), launches: v.array(Launch) });
const Audit = v.object({ version: v.literal(1), own: Scan, trusted: v.array(v.object({ report: v.nullish(Scan) })) });

/** A line for a shell is no list of words, and an entry with a command and an address is either, by the client. */
function serversOf({ command, args, shell, url }: v.InferOutput<typeof Target>): Server[] {
  return [...(command && !shell ? [{ command: [command, ...args] }] : []), ...(url ? [{ url }] : [])];
}

function sightingsOf(launch: v.InferOutput<typeof Launch>): Sighting[] {
  if (launch.kind !== 'mcp-server') return [];
  const digests = [launch.digest, launch.definitionDigest].filter((digest) => digest !== undefined);
  return [
    ...serversOf(launch.declared).map((server) => ({ server, name: launch.name, digests })),
    ...launch.resolutions.flatMap(serversOf).map((server) => ({ server, digests })),
  ];
}

/** `parsed` is a report of `scan` or `audit`, or arrays of them. `file` is only for the error. */
export function sightingsIn(parsed: unknown, file: string): Sighting[] {
  const bad = (why: string): Failure =>
    new Failure(`${file} is not a JSON report of scan or audit: ${why}`, 'incomplete');
  return [parsed].flat(8).flatMap((item) => {
    const result = v.safeParse(isRecord(item) && 'own' in item ? Audit : Scan, item);
    if (!result.success) throw bad(`${v.getDotPath(result.issues[0]) ?? 'an object'} is missing or has another form`);
    const { output } = result;
    const scans = 'own' in output ? [output.own, ...output.trusted.flatMap(({ report }) => report ?? [])] : [output];
    return scans.flatMap(({ launches }) => launches.flatMap(sightingsOf));
  });
}
