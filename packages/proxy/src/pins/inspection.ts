// Judges a server's offers: the rules on their texts, and each one against its pin.
import type { Offer, OfferFacts } from '@pretrust/core';
import { canonical, fileFindings, findingsOf, offerTitle, readListing, sentencesOf, stringsIn } from '@pretrust/core';
import type {
  Finding,
  Folder,
  Inspection,
  Location,
  OfferReport,
  Report,
  ServerIdentity,
  Source,
} from '@pretrust/core/model';
import { groupsByKey, isAtLeast, sha256, unique } from '@pretrust/core/model';
import { capitalized, lineDiff, mask, secretsToMask } from '@pretrust/core/text';
import { type Pin, type PinRecord, serverKey } from '@pretrust/system';
import { pinKey } from './pins.ts';

const SCHEME = 'pretrust-offer-1';

export interface InspectOptions {
  /** Absent for a saved list that belongs to no declared server. */
  readonly server?: ServerIdentity | undefined;
  /** This server's, and those of the servers that can be in a conversation with it. */
  readonly pinned?: readonly PinRecord[] | undefined;
  /** Values that the server was given, and may repeat. */
  readonly secrets?: readonly string[] | undefined;
  /** Where findings point when the listing came from a running server, not from a file. */
  readonly declaredAt?: Location | undefined;
}

function examineOffer(
  folder: Folder,
  offer: Offer,
  context: Pick<OfferFacts, 'siblings' | 'namesakes'> & { pins: readonly Pin[]; secrets: readonly string[] },
): { report: OfferReport; findings: Finding[] } {
  const { kind, node } = offer;
  const { pins, siblings } = context;
  const texts = [...stringsIn(node)];
  const secrets = unique([...context.secrets, ...texts.flatMap(({ text }) => secretsToMask(text))]);
  const hide = (text: string): string => mask(text, secrets);
  // The digest is of the text as the model gets it: an order could be dressed as a token and masked.
  const digest = `sha256:${sha256(JSON.stringify([SCHEME, kind, canonical(node.toJson(), (text) => text)]))}`;
  const definition = JSON.stringify(canonical(node.toJson(), hide), undefined, 2);
  const pin = pins.find((each) => each.digest === digest) ?? pins.at(-1);
  const state = !pin ? 'new' : pin.digest === digest ? 'pinned' : 'changed';
  const facts: OfferFacts = {
    offer,
    state,
    texts,
    sentences: texts.flatMap(sentencesOf),
    siblings,
    // Whoever had the name first keeps it.
    namesakes: pin ? [] : context.namesakes,
  };
  const name = hide(offer.name);
  const subject = {
    id: `${kind}/${name}`,
    digest,
    span: node,
    secrets,
    sentence: (summary: string) => `${capitalized(offerTitle({ kind, name }))} ${summary}.`,
  };
  const findings = findingsOf(folder, subject, (rule) => rule.offer?.(facts)).map((finding) => ({
    ...finding,
    accepted: state === 'pinned' && pin?.despite.includes(finding.rule) === true,
  }));
  const alarms = findings.filter(({ rule, severity }) => isAtLeast(severity, 'warning') && rule !== 'tool-changed');
  return {
    findings,
    report: {
      id: subject.id,
      kind,
      name,
      description: hide(node.string ?? node.get('description').string ?? ''),
      digest,
      definition,
      state,
      diff: pin && state === 'changed' ? lineDiff(pin.definition, definition) : [],
      flags: unique(alarms.map(({ rule }) => rule)),
      flagged: alarms.some(({ accepted }) => !accepted),
    },
  };
}

export function inspect(
  folder: Folder,
  source: Source | undefined,
  { server, pinned = [], secrets = [], declaredAt }: InspectOptions = {},
): Report & { readonly inspection: Inspection } {
  const { offers, problems } = source ? readListing(source) : { offers: [], problems: [] };
  folder.problems.push(...problems);
  const own = pinned.find((record) => server && serverKey(record.server) === serverKey(server));
  const pins = groupsByKey(own?.pins ?? [], pinKey);
  const others = pinned
    .filter((record) => record.server.program !== server?.program)
    .map((record) => ({ name: record.server.name, keys: new Set(record.pins.map(pinKey)) }));
  const siblings = new Set([...offers, ...(own?.pins ?? [])].map(({ name }) => name.toLowerCase()));
  const examined = offers.map((offer) =>
    examineOffer(folder, offer, {
      pins: pins.get(pinKey(offer)) ?? [],
      secrets,
      siblings,
      namesakes: others.filter(({ keys }) => keys.has(pinKey(offer))).map(({ name }) => name),
    }),
  );
  const findings = [...fileFindings(folder, []), ...examined.flatMap((each) => each.findings)];
  return {
    root: folder.root,
    complete: folder.problems.length === 0,
    launches: [],
    settings: [],
    findings: findings.map((finding) =>
      declaredAt ? { ...finding, ...declaredAt, excerpt: () => undefined } : finding,
    ),
    muted: 0,
    inspection: { server, offers: examined.map(({ report }) => report) },
  };
}
