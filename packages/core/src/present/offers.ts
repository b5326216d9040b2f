import type { Inspection, OfferReport } from '../model/report.ts';
import { offerTitle } from '../offers/listing.ts';
import { capitalized, count, quoted, visible } from '../text/visible.ts';

/** An offer as plain text, the same in the editor and in a terminal: a heading, and what is new about it. */
export function offerLines(offer: OfferReport): string[] {
  const { state, description, diff, flagged } = offer;
  const text = state === 'new' ? description.split(/\r?\n/).filter((line) => line.trim() !== '') : [];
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
