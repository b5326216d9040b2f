// One queue of prompts, from the first to the last or to a dismissal. It is pure, like the machine that starts it.

import { type Answer, DecisionRecord } from '@pretrust/core';
import { type LaunchReport, type Report, unique } from '@pretrust/core/model';
import { allowedElsewhere, answerOf, type Question } from '@pretrust/core/present';
import type { EnforcementProblem } from '@pretrust/enforcement';
import { needsConfirmation } from '../reports/approvals.ts';
import { launchesIn } from '../reports/questions.ts';

export type Prompt =
  | { readonly kind: 'git' | 'server' | 'confirm'; readonly questions: readonly [Question] }
  | { readonly kind: 'unblockable' | 'list'; readonly questions: readonly Question[] }
  | { readonly kind: 'allowed-elsewhere'; readonly questions: readonly Question[]; readonly files: readonly string[] }
  | { readonly kind: 'problem'; readonly questions: readonly []; readonly problem: EnforcementProblem };

/** A button's label, the ticked rows of a list, or undefined for a dismissal. */
export type Reply = string | readonly Question[] | undefined;

/** How many questions a queue asked, which were refused, and how many servers got no question. */
export interface Tally {
  readonly asked: number;
  readonly refused: readonly Question[];
  readonly unasked: number;
}

export type ReviewAction =
  /** `index` and `total` count the prompts about single servers. */
  | { readonly type: 'show'; readonly prompt: Prompt; readonly index: number; readonly total: number }
  | { readonly type: 'record'; readonly questions: readonly Question[]; readonly answer: Answer }
  /** An answer to these was ignored. */
  | { readonly type: 'outdated'; readonly questions: readonly Question[] }
  | { readonly type: 'announce'; readonly questions: readonly Question[]; readonly isRevoked?: boolean }
  | { readonly type: 'explain'; readonly problem: EnforcementProblem; readonly again: boolean }
  | ({ readonly type: 'finish' } & Tally)
  | { readonly type: 'nothing-to-review' };

export interface Queue {
  /** The first is on the screen. */
  readonly prompts: readonly Prompt[];
  /** Servers that get no modal. They join "Review All", and are otherwise counted at the end. */
  readonly unasked: readonly Question[];
  /** False when the user asked for it. */
  readonly isAutomatic: boolean;
  readonly asked: number;
  readonly refused: readonly Question[];
  readonly isDismissed?: boolean;
}

export const queueOf = (prompts: readonly Prompt[], isAutomatic = false, unasked: readonly Question[] = []): Queue => ({
  prompts,
  unasked,
  isAutomatic,
  asked: 0,
  refused: [],
});

export const eachAs = (kind: 'git' | 'server' | 'confirm', questions: readonly Question[]): Prompt[] =>
  questions.map((question) => ({ kind, questions: [question] }));

/** What the user has allowed in another clone can be settled in one step first. */
export function serverPrompts(questions: readonly Question[], decisions: () => readonly DecisionRecord[]): Prompt[] {
  const same = questions.length > 0 ? allowedElsewhere(questions, decisions()) : [];
  const files = unique(same.map(({ file }) => file));
  return [
    { kind: 'allowed-elsewhere', questions: same.map(({ question }) => question), files },
    ...eachAs('server', questions),
  ];
}

/** A question is out of date once it has been decided elsewhere, as in another window, or its launch is gone. */
function currentIn(reports: readonly Report[]): (question: Question) => boolean {
  const decisions = new Map(launchesIn(reports).map(({ decisionKey, decision }) => [decisionKey, decision]));
  return ({ launches }) => launches.some(({ decisionKey, decision }) => decisions.get(decisionKey) === decision);
}

/** Every answer passes through here. It counts only for the launches whose decision is still the one that was shown. */
export function recording(answer: Answer, questions: readonly Question[], reports: readonly Report[]): ReviewAction[] {
  const now = new Map(launchesIn(reports).map((launch) => [launch.decisionKey, launch]));
  const isCurrent = ({ decisionKey, decision, definitionDigest }: LaunchReport): boolean => {
    const launch = now.get(decisionKey);
    // A refusal survives edits, so one in the meantime does not outdate it.
    if (answer === 'denied') return launch?.decision === decision || launch?.decision === 'changed';
    return launch?.decision === decision && launch.definitionDigest === definitionDigest;
  };
  const current = questions.flatMap((question): Question[] => {
    const [first, ...others] = question.launches.filter(isCurrent);
    return first ? [{ ...question, launches: [first, ...others] }] : [];
  });
  const outdated = questions.filter(({ launches }) => !launches.every(isCurrent));
  return [
    ...(current.length > 0 ? [{ type: 'record', questions: current, answer } as const] : []),
    ...(outdated.length > 0 ? [{ type: 'outdated', questions: outdated } as const] : []),
  ];
}

/** Shows the next prompt that is still current. The queue is over when it has no prompts left. */
export function showNext(queue: Queue, reports: readonly Report[]): [Queue, ReviewAction] {
  const { asked, refused } = queue;
  const isCurrent = currentIn(reports);
  const prompts = queue.prompts
    .map((prompt) => (prompt.kind === 'list' ? { ...prompt, questions: prompt.questions.filter(isCurrent) } : prompt))
    .filter(({ kind, questions }) => kind === 'problem' || questions.some(isCurrent));
  const [prompt] = prompts;
  const total = asked + prompts.filter(({ kind }) => kind === 'server').length;
  const unasked = queue.unasked.filter(isCurrent).length;
  return [
    { ...queue, prompts },
    prompt ? { type: 'show', prompt, index: asked, total } : { type: 'finish', asked, refused, unasked },
  ];
}

/** Takes the reply to the first prompt. */
export function takeReply(queue: Queue, reply: Reply, reports: readonly Report[]): [Queue, ReviewAction[]] {
  const [prompt, ...rest] = queue.prompts;
  if (!prompt) return [queue, []];
  const after = { ...queue, prompts: rest, asked: queue.asked + Number(prompt.kind === 'server') };
  const record = (answer: Answer, questions: readonly Question[]): ReviewAction[] =>
    recording(answer, questions, reports);
  const refusing = (questions: readonly Question[]): Question[] => [
    ...queue.refused,
    ...questions.filter(currentIn(reports)),
  ];

  // A problem's modal has no button to go on, so in a review that the user asked for, closing it does.
  const goesOn = prompt.kind === 'problem' && !queue.isAutomatic;
  if (reply === 'Open the File' || (reply === undefined && !goesOn))
    return [{ ...after, prompts: [], unasked: [], isDismissed: true }, []];
  if (reply === 'Review All') {
    const questions = [...queue.prompts.flatMap((each) => each.questions), ...queue.unasked];
    return [{ ...after, prompts: [{ kind: 'list', questions }], unasked: [] }, []];
  }
  if (typeof reply === 'object') {
    const { allowed, risky, refused } = splitList(prompt.questions, reply);
    const next = { ...after, prompts: eachAs('confirm', risky), refused: refusing(refused) };
    return [next, [...record('denied', refused), ...record('allowed', allowed)]];
  }
  if (reply === "Don't Start")
    return [{ ...after, refused: refusing(prompt.questions) }, record('denied', prompt.questions)];
  const answer = answerOf(reply);
  if (!answer) return [after, []];
  const answered: readonly Question[] = prompt.questions;
  const prompts = rest.filter(({ questions }) => !questions.some((question) => answered.includes(question)));
  return [{ ...after, prompts }, record(answer, prompt.questions)];
}

/** A tick leaves an approval as it is, and is not always enough to give one. */
export function splitList(
  listed: readonly Question[],
  ticked: readonly Question[],
): Record<'allowed' | 'risky' | 'refused', Question[]> {
  const wanted = listed.filter(
    (question) => ticked.includes(question) && question.launches.some(({ decision }) => decision !== 'allowed'),
  );
  const risky = wanted.filter(needsConfirmation);
  const refused = listed.filter((question) => !ticked.includes(question));
  return { allowed: wanted.filter((question) => !risky.includes(question)), risky, refused };
}
