import { groupBy, listOf, type Question, type Row } from '@pretrust/core';
import { coverageIn, isInstalled, type Store } from '@pretrust/system';
import type { GateState } from '../gate/gate.ts';

/** Names exactly the clients whose settings have just been read back, and says "Blocked" of no other. */
export function coverageRows({ root, launches }: Question, { pass, held, gap }: GateState, store: Store): Row[] {
  const here = pass.servers.filter(({ place }) => launches.some((launch) => launch.place === place));
  const inEditor = here.length > 0 && gap?.cause !== 'folder' && here.every((server) => held.has(server));
  // A client that reads two of the files is covered only if both are.
  const others = groupBy(launches.flatMap(coverageIn(store, root)), ({ client }) => client).map(
    (group) => group.find(({ blocked }) => !blocked) ?? group[0],
  );
  const blocked = [
    ...(inEditor ? ['VS Code'] : []),
    ...others.flatMap((other) => (other.blocked ? other.client + (other.how ? ` (${other.how})` : '') : [])),
  ];
  const open = others.filter((other) => !other.blocked).map(({ client }) => client);
  // Where the editor has no part in it, the other clients are the whole story.
  const installed = here.length > 0 ? open.filter(isInstalled) : open;
  const named = installed.length === 1 ? `${installed[0]} is` : `${listOf(installed) || 'Other clients'} are`;
  const uncovered = open.length > 0 ? ` ${named} not covered.` : '';

  const rows: Row[] = blocked.length > 0 ? [['Blocked', `in ${listOf(blocked)} until you allow it.${uncovered}`]] : [];
  if (inEditor || (here.length === 0 && blocked.length > 0)) return rows;
  const why =
    here.length === 0
      ? 'this window does not load it.'
      : (gap?.reason ?? 'VS Code has not confirmed the entry in its deny list.');
  return [...rows, ['Not enforced', why + (rows.length > 0 ? '' : uncovered)]];
}
