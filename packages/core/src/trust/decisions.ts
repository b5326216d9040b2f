import * as v from 'valibot';
import type { Decision, SubjectReport } from '../report.ts';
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
  decidedAt: v.string(),
});
export type DecisionRecord = v.InferOutput<typeof DecisionRecord>;

/** The user's decisions, by the place of what they are about. */
export interface Decisions {
  get(place: string): DecisionRecord | { readonly damaged: string } | undefined;
}

export const NO_DECISIONS: Decisions = { get: () => undefined };

export type Content = Pick<SubjectReport, 'digest' | 'definition' | 'files'>;

export interface Standing {
  readonly decision: Decision;
  /** What differs from the approval: "its definition", and files. */
  readonly changed: readonly string[];
  /** The file of a record that cannot be read. */
  readonly damaged?: string;
}

export function recordOf(subject: SubjectReport, decision: DecisionRecord['decision'], now: Date): DecisionRecord {
  const { place, name, digest, definition, files } = subject;
  return {
    version: 1,
    place,
    name,
    decision,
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
  if (record.decision === 'denied' || record.digest === content.digest)
    return { decision: record.decision, changed: [] };
  const before = new Map(record.files);
  const now = new Map(Object.entries(content.files));
  const files = unique([...now.keys(), ...before.keys()]).filter((file) => before.get(file) !== now.get(file));
  return {
    decision: 'changed',
    changed: record.definition === content.definition ? files : ['its definition', ...files],
  };
}
