import type { DecisionRecord } from '../trust/decisions.ts';
import type { Question } from './question.ts';

/** The questions whose every launch is allowed with the same digest in another clone or worktree, and where. */
export function allowedElsewhere(
  questions: readonly Question[],
  records: readonly DecisionRecord[],
): { question: Question; file: string }[] {
  const allowed = new Map(
    records
      .filter(({ decision }) => decision === 'allowed')
      .map((record) => [record.name + record.digest, record.place]),
  );
  return questions.flatMap((question) => {
    const places = question.launches.map(({ name, digest, decision }) =>
      decision === 'denied' ? undefined : allowed.get(name + digest),
    );
    const [place] = places;
    return place && places.every(Boolean) ? { question, file: place.replace(/#[a-z-]+\/.*/s, '') } : [];
  });
}
