// Which kinds of approval a question may be given, and where.

import { type Answer } from '@pretrust/core';
import { canAllowWhileEditing, commandFitsDialog, type Question } from '@pretrust/core/present';
import { hasOpenFinding } from './questions.ts';

export const WHILE_EDITING = 'Allow While I Edit It';

/** The labels of the buttons that allow it. */
export const approvalsFor = (question: Question): string[] =>
  canAllowWhileEditing(question) ? ['Allow', WHILE_EDITING] : ['Allow'];

export const approvalsInDialog = (question: Question, hasReadDetails = false): string[] =>
  hasReadDetails || commandFitsDialog(question) ? approvalsFor(question) : [];

/** The approval that a button gives, if it is one of those above. */
export const answerOf = (label: unknown): Answer | undefined =>
  label === 'Allow' ? 'allowed' : label === WHILE_EDITING ? 'allowed while editing' : undefined;

/** A tick in a list, or one click in the view, is not enough to allow it. */
export const needsConfirmation = (question: Question): boolean =>
  hasOpenFinding(question, 'error') || !commandFitsDialog(question);
