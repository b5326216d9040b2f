import type { Approval } from '../approvals/approval.ts';
import { KEY } from './fingerprint-keys.ts';
import type { Hit, Rule } from './rule.ts';

function damage({ damaged }: Approval): Hit[] {
  const message = `counts as unreviewed, because your decision in ${damaged} cannot be read`;
  return damaged ? [{ key: KEY.damagedDecision(damaged), message }] : [];
}

export const damagedDecision: Rule = {
  id: 'damaged-decision',
  severity: 'warning',
  title: 'Your earlier decision cannot be read',
  reason:
    "The record in Pretrust's state folder is damaged, or was written by a newer version. It counts as no " +
    'decision.',
  remedy: 'Allow or refuse it again, which replaces the record.',
  flagged: 'A file in the state folder was cut short.',
  clean: 'No decision has been made yet.',
  launch: ({ approval }) => damage(approval),
  setting: (_, approval) => damage(approval),
};
