import type { Approval } from '../approvals/approval.ts';
import type { Hit, Rule } from './rule.ts';

function damage({ damaged }: Approval): Hit[] {
  const message = `counts as unreviewed, because your decision in ${damaged} cannot be read`;
  return damaged ? [{ key: `counts as unreviewed, because your decision in ${damaged} cannot be read`, message }] : [];
}

export const damagedDecision: Rule = {
  id: 'damaged-decision',
  severity: 'warning',
  title: 'Your earlier decision cannot be read',
  reason:
    'The file in which Pretrust stored your decision is damaged, or was written by a newer version. Pretrust treats ' +
    'the launch as if you had not decided on it.',
  remedy: 'Allow or refuse it again, which replaces the record.',
  flagged: 'A file in the state folder was cut short.',
  clean: 'No decision has been made yet.',
  launch: ({ approval }) => damage(approval),
  setting: (_, approval) => damage(approval),
};
