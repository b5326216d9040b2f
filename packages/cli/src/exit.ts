import type { Outcome } from '@pretrust/core/model';

export const EXIT: Record<Outcome, number> = { clean: 0, findings: 1, usage: 2, incomplete: 3 };
