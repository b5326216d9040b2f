import { approvedDigests, type DecisionRecord } from '../approvals/decisions.ts';
import { fileOfKey } from '../binding/identity.ts';
import type { Question } from './question.ts';

/** The questions whose every launch is allowed with the same digest in another clone or worktree, and where. An advisory may be newer than that. */
export function allowedElsewhere(
  questions: readonly Question[],
  records: readonly DecisionRecord[],
): { question: Question; file: string }[] {
  const allowed = new Map(
    records.flatMap((record) => approvedDigests(record).map((digest) => [record.name + digest, record.place])),
  );
  return questions.flatMap((question) => {
    const keys = question.launches.map(({ name, digest, decision, advisories }) =>
      decision === 'denied' || advisories.length > 0 ? undefined : allowed.get(name + digest),
    );
    const [key] = keys;
    return key && keys.every(Boolean) ? { question, file: fileOfKey(key) } : [];
  });
}
