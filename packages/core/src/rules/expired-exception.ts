import type { Approval } from '../approvals/approval.ts';
import { quoted } from '../text/visible.ts';
import type { Hit, Rule } from './rule.ts';

const expiries = ({ expired = [] }: Approval): Hit[] =>
  expired.map(({ list, rule: { expires = '', reason } }) => ({
    key: `had a rule in ${list} until ${expires}`,
    message: `was ${list === 'allow' ? 'allowed' : 'denied'} by a policy rule that expired after ${expires}${reason ? ` (${quoted(reason)})` : ''}`,
  }));

export const expiredException: Rule = {
  id: 'expired-exception',
  severity: 'note',
  title: 'Had a policy rule that has expired',
  reason:
    'A rule counts until the end of its `expires` day, in UTC. After that the launch is treated as if the rule were not there.',
  remedy: 'Ask whoever keeps the policy to renew the rule or to remove it.',
  flagged: 'An `allow` rule for the server has `"expires": "2020-01-31"`.',
  clean: 'The rule has no `expires`, or its day has not passed.',
  launch: ({ approval }) => expiries(approval),
  setting: (_, approval) => expiries(approval),
};
