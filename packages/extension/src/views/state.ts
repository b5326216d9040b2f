import { groupBy, isLocked, type Question } from '@pretrust/core';
import type { GateState } from '../gate/gate.ts';

/** A launch's state in a few words. "Blocked" is only what this window has read back. */
export function stateOf({ launches }: Question, gate: GateState): string {
  const [{ decision, whileEditing, kind }] = launches;
  const here = gate.pass.servers.filter(({ place }) => launches.some((launch) => launch.place === place));
  const held = here.length > 0 && gate.gap?.cause !== 'folder' && here.every((server) => gate.held.has(server));
  if (decision === 'allowed' && launches[0].policy?.enforced && !held) return 'Allowed by policy';
  if (decision === 'allowed')
    return held ? 'Allowed, but held by another block' : whileEditing ? 'Allowed while you edit it' : 'Allowed';
  const word = isLocked(launches[0])
    ? 'Not permitted by policy'
    : { unreviewed: 'Not reviewed', changed: 'Changed', denied: 'Refused' }[decision];
  if (held) return `${word}, blocked`;
  return here.length > 0 || (decision === 'denied' && kind !== 'mcp-server') ? `${word}, not enforced` : word;
}

/** The commands that make sense for a question, for its row in the view and its lens in the file. */
export function actionsOf({ launches: [launch] }: Question): ('allow' | 'dontStart' | 'refuse' | 'revoke')[] {
  const { decision, kind, policy } = launch;
  if (isLocked(launch)) return [];
  if (decision === 'allowed') return [policy?.enforced ? 'dontStart' : 'revoke'];
  // Pretrust cannot keep a hook from starting, so the button must not say that it does.
  return decision === 'denied' ? ['allow', 'revoke'] : ['allow', kind === 'mcp-server' ? 'dontStart' : 'refuse'];
}

/** Splits a question whose files have been decided differently. */
export function byDecision(question: Question): Question[] {
  return groupBy(question.launches, ({ decision }) => decision).map((launches) => ({ ...question, launches }));
}
