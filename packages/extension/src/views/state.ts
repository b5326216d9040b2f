import { groupBy, isLockedByPolicy } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import type { WindowStatus } from '@pretrust/enforcement';

/** A launch's state in a few words. "Blocked" is only what this window has read back. */
export function stateOf({ launches }: Question, statusOf: WindowStatus): string {
  const [{ decision, whileEditing, kind }] = launches;
  const status = statusOf(launches);
  const blocked = status?.state === 'blocked';
  if (decision === 'allowed' && launches[0].policy?.enforced && !blocked) return 'Allowed by policy';
  if (decision === 'allowed')
    return blocked ? 'Allowed, but held by another block' : whileEditing ? 'Allowed while you edit it' : 'Allowed';
  const word = isLockedByPolicy(launches[0])
    ? 'Not permitted by policy'
    : { unreviewed: 'Not reviewed', changed: 'Changed', denied: 'Refused' }[decision];
  if (blocked) return `${word}, blocked`;
  return status || (decision === 'denied' && kind !== 'mcp-server') ? `${word}, not enforced` : word;
}

/** The commands that make sense for a question, for its row in the view and its lens in the file. */
export function actionsOf({ launches: [launch] }: Question): ('allow' | 'dontStart' | 'refuse' | 'revoke')[] {
  const { decision, kind, policy } = launch;
  if (isLockedByPolicy(launch)) return [];
  if (decision === 'allowed') return [policy?.enforced ? 'dontStart' : 'revoke'];
  // Pretrust cannot keep a hook from starting, so the button must not say that it does.
  return decision === 'denied' ? ['allow', 'revoke'] : ['allow', kind === 'mcp-server' ? 'dontStart' : 'refuse'];
}

/** Splits a question whose files have been decided differently. */
export function byDecision(question: Question): Question[] {
  return groupBy(question.launches, ({ decision }) => decision).map((launches) => ({ ...question, launches }));
}
