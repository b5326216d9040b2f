import { isOpen, type Outcome, type Report } from '@pretrust/core/model';
import { print } from './terminal.ts';

export const THRESHOLDS = ['error', 'warning', 'note', 'launch', 'never'] as const;

export type Threshold = (typeof THRESHOLDS)[number];

export function outcomeOf({ complete, findings, launches }: Report, threshold: Threshold): Outcome {
  if (!complete) return 'incomplete';
  if (threshold === 'never') return 'clean';
  const undecided = threshold === 'launch' && launches.some(({ decision }) => decision !== 'allowed');
  const least = threshold === 'launch' ? 'warning' : threshold;
  return undecided || findings.some((finding) => isOpen(finding, least)) ? 'findings' : 'clean';
}

export const worstOutcome = (outcomes: readonly Outcome[]): Outcome =>
  (['incomplete', 'usage', 'findings'] as const).find((outcome) => outcomes.includes(outcome)) ?? 'clean';

/** For a command that acts on a scan and does not print it. */
export function unlessIncomplete({ complete }: Report, outcome: Outcome): Outcome {
  if (complete) return outcome;
  print('Something could not be read, so this may not be all. "pretrust scan" says what.');
  return 'incomplete';
}
