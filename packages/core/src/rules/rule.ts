import type { Effect, EffectOf } from '../command/effects.ts';
import type { Trace } from '../command/process.ts';
import { removeSetting } from '../fixes/remove-setting.ts';
import type { Folder } from '../folder.ts';
import type { Concern, Launch, Remark, Setting } from '../model.ts';
import type { Fix, OfferReport, Severity } from '../report.ts';
import type { Problem, Span } from '../syntax/source.ts';
import type { Json } from '../syntax/tree.ts';
import type { Offer, Passage } from '../tools/listing.ts';
import type { Sentence } from '../tools/sentences.ts';
import type { Standing } from '../trust/decisions.ts';

/** Files by path: text, or a value to be written as JSON. */
export type Example = Readonly<Record<string, Json>>;

export interface Hit {
  /** For a launch or a setting, what follows its name in a sentence. For a file, a whole sentence. */
  readonly says: string;
  /** By default, the launch or setting. */
  readonly at?: Span | undefined;
  readonly via?: Span | undefined;
  readonly viaLabel?: string | undefined;
  readonly fixes?: (() => readonly Fix[]) | undefined;
  /** When it differs from the rule's. */
  readonly severity?: Severity | undefined;
}

export interface Secret {
  readonly value: string;
  /** The key or flag that it is the value of, if any. */
  readonly name?: string;
  readonly span: Span;
}

export interface LaunchFacts {
  readonly launch: Launch;
  readonly folder: Folder;
  readonly trace: Trace;
  /** The credentials that are written in the declaration. */
  readonly secrets: readonly Secret[];
  readonly standing: Standing;
  readonly effects: <T extends Effect['type']>(type: T) => readonly EffectOf<T>[];
}

/** About a tool, a prompt or a server's instructions. */
export interface OfferFacts {
  readonly offer: Offer;
  readonly state: OfferReport['state'];
  readonly passages: readonly Passage[];
  readonly sentences: readonly Sentence[];
  /** The names of all that this server offers, in lower case. */
  readonly siblings: ReadonlySet<string>;
  /** The other servers that have an offer of this name. */
  readonly namesakes: readonly string[];
}

/** A rule has whichever of the checks it needs. */
export interface Rule {
  readonly id: string;
  /** The highest that it gives. */
  readonly severity: Severity;
  readonly title: string;
  readonly reason: string;
  readonly remedy: string;
  /** A sentence stands in where files alone cannot show it. */
  readonly flagged: Example | string;
  readonly clean: Example | string;
  readonly launch?: (facts: LaunchFacts) => Iterable<Hit>;
  readonly setting?: (setting: Setting, standing: Standing) => Iterable<Hit>;
  readonly offer?: (facts: OfferFacts) => Iterable<Hit>;
  readonly files?: (facts: {
    problems: readonly Problem[];
    remarks: readonly Remark[];
  }) => Iterable<Hit & { at: Span }>;
}

/** A hit at the place of an effect. */
export const hit = ({ at, via }: Effect, says: string, severity?: Severity): Hit => ({ says, at, via, severity });

export function settingsOf(concern: Concern): (setting: Setting) => Hit[] {
  return (setting) =>
    setting.concern === concern ? [{ says: setting.effect, fixes: () => removeSetting(setting) }] : [];
}

export function remarksOn(topic: Remark['topic']): NonNullable<Rule['files']> {
  return ({ remarks }) =>
    remarks.filter((remark) => remark.topic === topic).map(({ span, message }) => ({ at: span, says: message }));
}
