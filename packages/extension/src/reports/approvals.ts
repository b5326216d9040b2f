// Which kinds of approval a question may be given, and where.

import { approvalsFor, commandFitsDialog, type Question } from '@pretrust/core/present';
import { hasOpenFinding } from './questions.ts';

/** The labels of the buttons that allow it. */
export const approvalLabels = (question: Question): string[] => approvalsFor(question).map(({ label }) => label);

export const approvalsInDialog = (question: Question, hasReadDetails = false): string[] =>
  hasReadDetails || commandFitsDialog(question) ? approvalLabels(question) : [];

/** A tick in a list, or one click in the view, is not enough to allow it. */
export const needsConfirmation = (question: Question): boolean =>
  hasOpenFinding(question, 'error') || !commandFitsDialog(question);
