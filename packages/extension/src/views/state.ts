import { groupBy, isLockedByPolicy, isOpeningTask, unique } from '@pretrust/core/model';
import { canAllowWhileEditing, followableBranch, type Question } from '@pretrust/core/present';
import { brief } from '@pretrust/core/text';
import { type WindowStatus } from '@pretrust/enforcement';
import { fromHome } from '@pretrust/system';
import { decisionInWords } from '../reports/questions.ts';

/** A launch's state in a few words. "Blocked" is only what this window has read back. */
export function stateOf({ launches }: Question, statusOf: WindowStatus): string {
  const [{ decision, kind }] = launches;
  const status = statusOf(launches);
  const blocked = status?.state === 'blocked';
  const words = decisionInWords(launches[0]);
  if (decision === 'allowed' && blocked)
    return status.detail ? `Allowed, but still blocked: ${status.detail}` : 'Allowed, but held by another block';
  if (decision === 'allowed') return words;
  if (blocked) return `${words}, blocked`;
  return status || (decision === 'denied' && kind !== 'mcp-server') ? `${words}, not enforced` : words;
}

type Action = 'allow' | 'allowWhileEditing' | 'allowAndFollow' | 'dontStart' | 'refuse' | 'revoke' | 'copyRequest';

/** The commands that make sense for a question, for its row in the view and its lens in the file. */
export function actionsOf(question: Question): Action[] {
  const [launch] = question.launches;
  const { decision, kind, policy } = launch;
  if (isLockedByPolicy(launch)) return policy?.verdict === 'not-listed' ? ['copyRequest'] : [];
  if (decision === 'allowed') return [policy?.enforced ? 'dontStart' : 'revoke'];
  if (decision === 'denied') return ['allow', 'revoke'];
  const editing: Action[] = canAllowWhileEditing(question) ? ['allowWhileEditing'] : [];
  // Pretrust cannot keep a hook from starting, so the button must not say that it does.
  return [
    'allow',
    ...editing,
    ...(followableBranch(question) ? (['allowAndFollow'] as const) : []),
    kind === 'mcp-server' || isOpeningTask(launch) ? 'dontStart' : 'refuse',
  ];
}

/** Splits a question whose files have been decided differently. */
export function byDecision(question: Question): Question[] {
  return groupBy(question.launches, ({ decision }) => decision).map((launches) => ({ ...question, launches }));
}

/** Gives a row's label. In a multi-root window it has the workspace's name for the folder, or its path if two have one name. */
export function labelsIn(roots: readonly string[], nameOf: (root: string) => string): (question: Question) => string {
  const folders = unique(roots);
  const namesDiffer = unique(folders.map(nameOf)).length === folders.length;
  return ({ root, launches: [{ name }] }) =>
    brief(name) + (folders.length > 1 ? ` (${brief(namesDiffer ? nameOf(root) : fromHome(root))})` : '');
}
