import type { Standing } from '../trust/decisions.ts';
import { type Hit, type Rule } from './rule.ts';

const damage = ({ damaged }: Standing): Hit[] =>
  damaged ? [{ says: `counts as unreviewed, because your decision in ${damaged} cannot be read` }] : [];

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
  launch: ({ standing }) => damage(standing),
  setting: (_, standing) => damage(standing),
};
