import { unique } from '../model/collections.ts';
import type { Inspection, OfferReport } from '../model/report.ts';
import { offerTitle } from '../offers/listing.ts';
import { capitalized, count, quoted, visible } from '../text/visible.ts';

/** The titles, the descriptions and any other sentence in a definition, each with the names that lead to it. */
function proseIn(value: unknown, place: readonly string[]): string[] {
  const key = place.at(-1) ?? '';
  if (typeof value !== 'string')
    return Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([name, member]) =>
      proseIn(member, [...place, name]),
    );
  const label = place.filter((name) => !/^(inputSchema|properties|description)$/.test(name)).join('.');
  if (place.length > 0 && !/^(title|description)$/.test(key) && !/\s/.test(value)) return [];
  return [label === '' ? value : `${label}: ${value}`];
}

/** An offer as plain text, the same in the editor and in a terminal: a heading, and what is new about it. */
export function offerLines(offer: OfferReport): string[] {
  const { state, description, definition, diff, flagged } = offer;
  const prose = state === 'new' ? unique([description, ...proseIn(JSON.parse(definition), [])]) : [];
  const text = prose.flatMap((each) => each.split(/\r?\n/)).filter((line) => line.trim() !== '');
  return [
    `${capitalized(offerTitle(offer))}  ${state}${flagged ? ', flagged' : ''}`,
    ...text.map((line) => `  | ${visible(line.trim())}`),
    ...diff.map((line) => `  ${line}`),
  ];
}

export function offerCounts({ server, offers }: Inspection): string {
  const of = (kind: OfferReport['kind']): number => offers.filter((offer) => offer.kind === kind).length;
  const parts = [
    count(of('tool'), 'tool'),
    ...(of('prompt') > 0 ? [count(of('prompt'), 'prompt')] : []),
    ...(of('instructions') > 0 ? ['instructions'] : []),
  ];
  return `${server ? `MCP server ${quoted(server.name)}` : 'Saved list'}: ${parts.join(', ')}`;
}
