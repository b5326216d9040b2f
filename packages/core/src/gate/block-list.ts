// The block list follows from what the folders declare, the user's decisions and which windows are open.

import * as v from 'valibot';
import type { SubjectReport } from '../report.ts';
import { type Content, type Decisions, readable } from '../trust/decisions.ts';
import { sha256, uniqueBy } from '../util.ts';
import { DenyEntry, entryKey, keysThatStop } from './entries.ts';

const Sighting = v.object({
  place: v.string(),
  name: v.string(),
  entry: DenyEntry,
  /** The digest, and a hash of the definition alone. The gate takes them only for a server that has been allowed. */
  content: v.optional(
    v.object({
      digest: v.string(),
      definition: v.string(),
      policy: v.optional(v.picklist(['allowed', 'denied', 'not-listed', 'broken'])),
    }),
  ),
  /** The folder no longer declares it in this form. VS Code may not have noticed, or a branch may bring it back. */
  retired: v.optional(v.boolean()),
});
export type Sighting = v.InferOutput<typeof Sighting>;

/** What a folder declared when it was last looked at. It outlives the window, and so do the blocks. */
export const FolderRecord = v.object({ version: v.literal(1), folder: v.string(), servers: v.array(Sighting) });
export type FolderRecord = v.InferOutput<typeof FolderRecord>;

export const Lease = v.object({
  version: v.literal(1),
  window: v.string(),
  folders: v.array(v.string()),
  expires: v.number(),
});
export type Lease = v.InferOutput<typeof Lease>;

/** A settings file that holds a block list, for the processes that cannot ask the editor where it is. */
export const EditorRecord = v.object({
  version: v.literal(1),
  settingsFile: v.string(),
  extensionsFolder: v.string(),
  /** Set by "Remove All Blocks", until a window next opens or reviews. */
  paused: v.boolean(),
  /** Strict mode, with the keys of the user's own servers that they have let into the allow list. */
  strict: v.optional(v.object({ own: v.array(v.string()) })),
});
export type EditorRecord = v.InferOutput<typeof EditorRecord>;

const RETIRED_PER_FOLDER = 50;

/** `keep` chooses which of the earlier sightings stay on as retired. */
export function updatedRecord(
  folder: string,
  current: readonly Sighting[],
  earlier: readonly Sighting[],
  keep: (old: Sighting) => boolean,
): FolderRecord {
  const present = new Set(current.map(({ entry }) => entryKey(entry)));
  const gone = earlier.filter((old) => !present.has(entryKey(old.entry)) && keep(old));
  const retired = uniqueBy(gone, ({ entry }) => entryKey(entry)).slice(0, RETIRED_PER_FOLDER);
  return {
    version: 1,
    folder,
    servers: [...current, ...retired.map(({ place, name, entry }) => ({ place, name, entry, retired: true }))],
  };
}

export function sighted({ digest, definition, policy }: Content & Pick<SubjectReport, 'policy'>): Sighting['content'] {
  return { digest, definition: sha256(definition), policy: policy?.enforced ? policy.verdict : undefined };
}

export function isAllowed(
  { place, content, retired }: Pick<Sighting, 'place' | 'content' | 'retired'>,
  decisions: Decisions,
): boolean {
  const record = readable(decisions.get(place));
  if (content?.policy && !retired) return content.policy === 'allowed' && record?.decision !== 'denied';
  if (retired || record?.decision !== 'allowed') return false;
  return record.whileEditing ? sha256(record.definition) === content?.definition : record.digest === content?.digest;
}

export interface Block {
  readonly entry: DenyEntry;
  readonly folder: string;
  readonly place: string;
  readonly name: string;
}

export interface World {
  /** Of the folders that still exist. */
  readonly records: readonly FolderRecord[];
  readonly openFolders: ReadonlySet<string>;
  readonly decisions: Decisions;
  /** The servers in the user's own `mcp.json`. */
  readonly ownServers: readonly { readonly name: string; readonly entry?: DenyEntry | undefined }[];
}

/** An entry gives way to a server that the user owns or has allowed, unless an open window needs it. */
export function deriveBlocks({ records, openFolders, decisions, ownServers }: World): Block[] {
  const sightings = records.flatMap(({ folder, servers }) =>
    servers.map((server) => ({ ...server, folder, allowed: isAllowed(server, decisions) })),
  );
  const wanted = new Set([...ownServers, ...sightings.filter(({ allowed }) => allowed)].flatMap(keysThatStop));
  return sightings
    .filter(
      ({ allowed, retired, folder, entry }) =>
        !allowed && (!wanted.has(entryKey(entry)) || (openFolders.has(folder) && !retired)),
    )
    .map(({ entry, folder, place, name }) => ({ entry, folder, place, name }));
}

/** Strict mode's allow list: the approved servers, and those of the user's own that they have let in. */
export function deriveAllows({ records, decisions, ownServers }: World, acceptedOwn: readonly string[]): DenyEntry[] {
  const approved = records.flatMap(({ servers }) => servers).filter((server) => isAllowed(server, decisions));
  const own = ownServers.flatMap(({ entry }) => (entry && acceptedOwn.includes(entryKey(entry)) ? entry : []));
  return [...own, ...approved.map(({ entry }) => entry)];
}
