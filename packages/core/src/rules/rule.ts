import type { Approval } from '../approvals/approval.ts';
import type { Effect, EffectOf } from '../effects/process/effects.ts';
import type { Trace } from '../effects/process/process.ts';
import { removeSetting } from '../fixes/remove-setting.ts';
import { type Risk, variableRisk } from '../lookup/environment.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote, Launch, Secret, Setting, SettingRisk } from '../model/launch.ts';
import type { Fix, OfferReport, Severity } from '../model/report.ts';
import type { Problem, Span } from '../model/source.ts';
import type { Json } from '../model/tree.ts';
import type { Offer, OfferText } from '../offers/listing.ts';
import { quote, type Sentence } from '../offers/sentences.ts';
import type { AdvisoryMatch } from '../packages/advisories.ts';
import { brief } from '../text/visible.ts';
import { firstWording } from './first-wording.ts';

/** Files by path: text, or a value to be written as JSON. */
export type Example = Readonly<Record<string, Json>>;

/** What a rule found, before it is placed and masked as a finding. */
export interface Hit {
  /**
   * What the fingerprint hashes. It tells this hit from the rule's others on the same launch. Policies and stores hold
   * fingerprints, so a key must never change: to reword a message, keep the old one as the key.
   */
  readonly key: string;
  /** For a launch or a setting, what follows its name in a sentence. For a file, a whole sentence. By default, the key. */
  readonly message?: string;
  /** By default, the launch or setting. */
  readonly at?: Span | undefined;
  readonly via?: Span | undefined;
  readonly viaLabel?: string | undefined;
  readonly fixes?: (() => readonly Fix[]) | undefined;
  /** The rule's hits in one file that share this are shown as one. By default those at one place are. */
  readonly cause?: string | undefined;
  /** When it differs from the rule's. */
  readonly severity?: Severity | undefined;
}

export interface LaunchFacts {
  readonly launch: Launch;
  readonly folder: Folder;
  readonly trace: Trace;
  /** The limit at which the rules or the binder stopped following it. */
  readonly cutShort: string | undefined;
  /** The credentials that are written in the declaration. */
  readonly secrets: readonly Secret[];
  readonly approval: Approval;
  readonly advisories: readonly AdvisoryMatch[];
  readonly effects: <T extends Effect['type']>(type: T) => readonly EffectOf<T>[];
}

/** About a tool, a prompt or a server's instructions. */
export interface OfferFacts {
  readonly offer: Offer;
  readonly state: OfferReport['state'];
  readonly texts: readonly OfferText[];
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
  /** Only in a comparison. `earlier` are the base's launch that it replaces, and those with its command line. */
  readonly changedLaunch?: (facts: LaunchFacts, earlier: readonly LaunchFacts[]) => Iterable<Hit>;
  readonly setting?: (setting: Setting, approval: Approval) => Iterable<Hit>;
  readonly offer?: (facts: OfferFacts) => Iterable<Hit>;
  readonly files?: (facts: {
    problems: readonly Problem[];
    notes: readonly FileNote[];
  }) => Iterable<Hit & { at: Span }>;
}

/** A hit at the place of an effect. */
export const hit = ({ at, via }: Effect, key: string, message = key): Hit => ({ key, message, at, via });

/** Projects commonly put the programs of their own dependencies on the terminal's PATH. */
const INSTALLED_PROGRAMS = /(?<![^:;])[^:;]{0,4096}(node_modules[\\/]\.bin|\.?venv[\\/](bin|Scripts))(?![^:;])/g;

export function variableHit(
  { launch: { isListed, kind }, folder }: LaunchFacts,
  effect: EffectOf<'variable'>,
  risk: Risk,
): Hit {
  const name = brief(effect.name);
  // A listed script gains nothing by setting a variable for its own children. A shell hook sets it for the user.
  const isOwn = effect.inScript && kind !== 'shell-hook';
  const isUsual =
    effect.name === 'PATH' &&
    !variableRisk(
      'PATH',
      effect.value.replace(INSTALLED_PROGRAMS, '$$PATH'),
      (directory) => folder.paths.isAbsolute(directory) && folder.owns(directory),
    );
  const severity = isListed && (isOwn || isUsual) ? 'note' : undefined;
  return {
    ...hit(effect, `sets ${name}, which ${firstWording(risk.effect)}`, `sets ${name}, which ${risk.effect}`),
    severity,
  };
}

/** `causeOf` says which settings of one file are a single finding. */
export function settingsOf(concern: SettingRisk, causeOf?: (setting: Setting) => string): (setting: Setting) => Hit[] {
  return (setting) =>
    setting.concern === concern
      ? [
          {
            key: firstWording(setting.effect),
            message: setting.effect,
            cause: causeOf?.(setting),
            severity: setting.isIdle ? 'note' : undefined,
            fixes: () => removeSetting(setting),
          },
        ]
      : [];
}

export function notesOn(...topics: readonly FileNote['topic'][]): NonNullable<Rule['files']> {
  return ({ notes }) =>
    notes
      .filter((note) => topics.includes(note.topic))
      .map(({ span, message }) => ({ at: span, key: firstWording(message), message }));
}

/** A hit that quotes a sentence of a description. */
export const quoting =
  (what: string) =>
  (sentence: Sentence): Hit => ({ key: `${what}: ${quote(sentence)}`, at: sentence.span });
