// The block list follows from what the folders declare, the user's decisions and which windows are open.

import {
  DenyEntry,
  decisionOn,
  entryKey,
  keysThatStop,
  overruledBy,
  type Snapshot,
  storedAnswer,
} from '@pretrust/core';
import { uniqueBy } from '@pretrust/core/model';
import { FolderRecord, isGone, type RecordedServer, Records } from '@pretrust/system';

const RETIRED_PER_FOLDER = 50;
/** Stands for the folder or the decision key of a record that cannot be read. */
const UNKNOWN = '';

/** `keep` chooses which of the servers that the folder no longer declares stay blocked. */
export function updatedRecord(
  folder: string,
  current: readonly RecordedServer[],
  earlier: readonly RecordedServer[],
  keep: (old: RecordedServer) => boolean,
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

/** A closed folder was last judged under an older policy, and must not keep a package that is denied now off the list. */
export function isAllowed({ place, content, retired }: RecordedServer, snapshot: Snapshot): boolean {
  if (retired || decisionOn(snapshot, place, content) !== 'allowed') return false;
  const record = snapshot.recordFor(place);
  return (
    !record || 'damaged' in record || record.digest !== content?.digest || overruledBy(snapshot, record).length === 0
  );
}

/** A damaged decision may have been a refusal, so it keeps a block in place as a refusal does. */
export function mayBeRefused(snapshot: Snapshot, { place }: Pick<RecordedServer, 'place'>): boolean {
  return place === UNKNOWN || ['denied', 'damaged'].includes(storedAnswer(snapshot, place) ?? '');
}

/**
 * The records of the folders that still exist. A damaged record may have accounted for any of the `listed` entries,
 * so those are kept as if a closed folder had once declared them.
 */
export function knownFolders(stored: Records<FolderRecord>, listed: readonly DenyEntry[]): FolderRecord[] {
  const servers = listed.map((entry) => ({ place: UNKNOWN, name: '', entry, retired: true }));
  return stored.allOrDamaged().flatMap((record): FolderRecord[] => {
    if ('damaged' in record) return [{ version: 1, folder: UNKNOWN, servers }];
    return isGone(record.folder) ? [] : [record];
  });
}

export interface Block extends RecordedServer {
  readonly folder: string;
  readonly isOwn?: boolean;
}

/** A server in the user's own configs. */
export interface OwnServer {
  readonly name: string;
  readonly entry?: DenyEntry | undefined;
  readonly isInOtherProfile?: boolean;
  /** Its entry as JSON, by which a policy or an advisory can be held against it. */
  readonly definition?: string;
  /** One of those is against it, so it is blocked although it is the user's own. */
  readonly isForbidden?: boolean;
}

export interface BlockListInput {
  readonly records: readonly FolderRecord[];
  readonly openFolders: ReadonlySet<string>;
  readonly snapshot: Snapshot;
  readonly ownServers: readonly OwnServer[];
  /** A server whose command is also that of one in use may be blocked by its name instead. */
  readonly mayUseNames?: boolean;
}

/**
 * An entry that would also stop a server which the user owns or has allowed is left out, unless an open window needs
 * it. A server that starts by itself is blocked while its folder is closed, even if allowed, since its files may change.
 */
export function deriveBlocks({
  records,
  openFolders,
  snapshot,
  ownServers: own,
  mayUseNames,
}: BlockListInput): Block[] {
  const ownServers = own.filter(({ isForbidden }) => !isForbidden);
  const forbidden = own.flatMap(({ name, entry, isForbidden }): Block[] =>
    isForbidden && entry ? [{ place: UNKNOWN, folder: UNKNOWN, name, entry, isOwn: true }] : [],
  );
  const declared = records.flatMap(({ folder, servers }) =>
    servers.map((server) => ({
      ...server,
      folder,
      allowed: isAllowed(server, snapshot),
      isOpen: openFolders.has(folder),
    })),
  );
  const allowed = declared.filter((server) => server.allowed);
  const wanted = new Set([...ownServers, ...allowed].flatMap(keysThatStop));
  const wantedNow = new Set([...ownServers, ...allowed.filter(({ isOpen }) => isOpen)].flatMap(keysThatStop));
  // What another host wants is known only by its entry, so no name can be told from its own.
  const nameless = new Set(ownServers.filter(({ name }) => name === '').flatMap(keysThatStop));
  const blocks = declared.flatMap((server): Block[] => {
    const key = entryKey(server.entry);
    const isNeeded = !server.allowed && (!wanted.has(key) || (server.isOpen && !server.retired));
    const byName = { serverName: server.name };
    const isToldApart = server.name !== '' && !nameless.has(key) && !wantedNow.has(entryKey(byName));
    if ((isNeeded || server.startsOnOpening) && mayUseNames && wantedNow.has(key) && isToldApart)
      return [{ ...server, entry: byName }];
    return isNeeded || (server.startsOnOpening && !wantedNow.has(key)) ? [server] : [];
  });
  return [...forbidden, ...blocks];
}

/** Strict mode's allow list: the approved servers, and those of the user's own that they have let in. */
export function deriveAllows({ records, snapshot, ownServers }: BlockListInput, letIn: readonly string[]): DenyEntry[] {
  const approved = records.flatMap(({ servers }) => servers).filter((server) => isAllowed(server, snapshot));
  const own = ownServers.flatMap(({ entry }) => (entry && letIn.includes(entryKey(entry)) ? entry : []));
  return [...own, ...approved.map(({ entry }) => entry)];
}
