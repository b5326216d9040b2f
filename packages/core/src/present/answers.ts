// The ways in which a question can be answered with a yes, for every front end.

import type { Answer } from '../approvals/decisions.ts';
import { brief } from '../text/visible.ts';
import type { Question } from './question.ts';
import { canAllowWhileEditing, followableBranch } from './question.ts';

export const WHILE_EDITING = 'Allow While I Edit It';
const AND_FOLLOW = 'Allow and Follow ';

/** "Allow" comes first. A standing answer is always the user's own choice. */
export function approvalsFor(question: Question): { answer: Answer; label: string }[] {
  const branch = followableBranch(question);
  return [
    { answer: 'allowed', label: 'Allow' },
    ...(canAllowWhileEditing(question) ? [{ answer: 'allowed while editing', label: WHILE_EDITING } as const] : []),
    ...(branch ? [{ answer: 'allowed and following', label: AND_FOLLOW + brief(branch) } as const] : []),
  ];
}

/** The approval that a label gives, if it is one of those above. */
export function answerOf(label: unknown): Answer | undefined {
  if (typeof label === 'string' && label.startsWith(AND_FOLLOW)) return 'allowed and following';
  return label === 'Allow' ? 'allowed' : label === WHILE_EDITING ? 'allowed while editing' : undefined;
}
