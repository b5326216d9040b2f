import * as v from 'valibot';
import type { Policy } from '../policy/schema.ts';
import { type Decision, isLocked, type PolicyVerdict, type SubjectReport } from '../report.ts';
import { unique } from '../util.ts';

export const DecisionRecord = v.object({
  version: v.literal(1),
  place: v.string(),
  name: v.string(),
  decision: v.picklist(['allowed', 'denied']),
  /** What was shown when the user decided, kept so that a later difference can be shown. */
  digest: v.string(),
  definition: v.string(),
  /** Pairs, because a file may be called `__proto__`. */
  files: v.array(v.tuple([v.string(), v.string()])),
  /** The user is developing it, so only the definition is bound. */
  whileEditing: v.optional(v.boolean()),
  decidedAt: v.string(),
});
export type DecisionRecord = v.InferOutput<typeof DecisionRecord>;

/** The user's decisions, by the place of what they are about. */
export interface Decisions {
  /** These overrule the user. */
  readonly policies?: readonly Policy[] | undefined;
  get(place: string): DecisionRecord | { readonly damaged: string } | undefined;
}

export const NO_DECISIONS: Decisions = { get: () => undefined };

export type Content = Pick<SubjectReport, 'digest' | 'definition' | 'files'>;

export interface Standing {
  readonly policy?: PolicyVerdict | undefined;
  readonly decision: Decision;
  /** The files that differ from the approval. */
  readonly changed: readonly string[];
  /** The approved definition, when it differs. */
  readonly before?: string | undefined;
  readonly whileEditing?: boolean | undefined;
  /** The file of a record that cannot be read. */
  readonly damaged?: string;
}

export type Answer = DecisionRecord['decision'] | 'allowed while editing';

export function recordOf(subject: SubjectReport, answer: Answer, now: Date): DecisionRecord {
  const { place, name, digest, definition, files } = subject;
  const decision =
    answer === 'allowed while editing' ? ({ decision: 'allowed', whileEditing: true } as const) : { decision: answer };
  return {
    version: 1,
    place,
    name,
    ...decision,
    digest,
    definition,
    files: Object.entries(files),
    decidedAt: now.toISOString(),
  };
}

export function readable(record: ReturnType<Decisions['get']>): DecisionRecord | undefined {
  return record && 'decision' in record ? record : undefined;
}

/** A refusal survives edits. An approval holds only for the content that was shown. */
export function standingOf(record: ReturnType<Decisions['get']>, content: Content): Standing {
  if (!record) return { decision: 'unreviewed', changed: [] };
  if ('damaged' in record) return { decision: 'unreviewed', changed: [], damaged: record.damaged };
  if (record.decision === 'denied') return { decision: 'denied', changed: [] };
  const before = new Map(record.files);
  const now = new Map(Object.entries(content.files));
  const files = unique([...now.keys(), ...before.keys()]).filter((file) => before.get(file) !== now.get(file));
  if (record.definition !== content.definition)
    return { decision: 'changed', changed: files, before: record.definition };
  const { whileEditing } = record;
  return {
    decision: whileEditing || record.digest === content.digest ? 'allowed' : 'changed',
    changed: files,
    whileEditing,
  };
}

const WHY_NOT = {
  unreviewed: 'it has not been reviewed',
  denied: 'you refused it',
  changed: 'it has changed since you allowed it',
  allowed: undefined,
};

export const whyNotAllowed = (subject: SubjectReport): string | undefined =>
  isLocked(subject) ? 'a policy does not permit it' : WHY_NOT[subject.decision];
