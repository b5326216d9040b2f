import { type Approval, commentOf } from '../approvals/approval.ts';
import type { Hit, Rule } from './rule.ts';

function objection({ policy: verdict }: Approval, needsListing: boolean): Hit[] {
  const denied = verdict?.verdict === 'denied';
  if (!verdict || !(denied || (verdict.verdict === 'not-listed' && needsListing))) return [];
  const key = `is ${denied ? 'denied by' : 'not on the allow list of'} your organisation's policy${verdict.enforced ? '' : ', which only reports for now'}`;
  const message = `is ${denied ? 'denied by' : 'not on the allow list of'} your organisation's policy${commentOf(verdict)}`;
  if (verdict.enforced) return [{ key, message, severity: denied ? 'error' : 'warning' }];
  return [{ key, message: `${message}, which is in report-only mode`, severity: 'note' }];
}

export const policy: Rule = {
  id: 'policy',
  severity: 'error',
  title: 'Is not permitted by a policy',
  reason:
    'If a policy denies the launch, the finding is an error. If the policy allows only what it lists and does not ' +
    'list this launch, the finding is a warning. When the policy is in report-only mode, both are notes.',
  remedy: 'Ask whoever keeps the policy to allow it, by its digest if it runs files in the folder.',
  flagged: 'The policy has `"deny": [{ "package": "npm:docs-mcp" }]`, and a server runs `npx docs-mcp`.',
  clean: 'The policy allows it, or says nothing about it and lets users decide.',
  // Every repository has ordinary git programs and listed launches, which no list could name.
  launch: ({ approval, launch }) => objection(approval, launch.kind !== 'git' && !launch.isListed),
  setting: (_, approval) => objection(approval, false),
};
