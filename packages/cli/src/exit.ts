import { isAtLeast, type Report, type Severity } from '@pretrust/core';

export const EXIT = { clean: 0, findings: 1, usage: 2, incomplete: 3 } as const;

/** Ends a command with a message for the user and no stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.usage,
  ) {
    super(message);
  }
}

export const THRESHOLDS = ['error', 'warning', 'note', 'launch', 'never'] as const;

export type Threshold = Severity | 'launch' | 'never';

export function exitCode({ complete, findings, launches }: Report, threshold: Threshold): number {
  if (!complete) return EXIT.incomplete;
  if (threshold === 'never') return EXIT.clean;
  const undecided = threshold === 'launch' && launches.some(({ decision }) => decision !== 'allowed');
  const least = threshold === 'launch' ? 'warning' : threshold;
  return undecided || findings.some(({ severity, accepted }) => !accepted && isAtLeast(severity, least))
    ? EXIT.findings
    : EXIT.clean;
}
