// Feeds the review's state machine, shows its prompts and records the answers.

import { setImmediate } from 'node:timers/promises';
import type { Answer } from '@pretrust/core';
import { isRecord, isUndecided } from '@pretrust/core/model';
import { answerOf, commandFitsDialog, type Question, type Row, WHILE_EDITING } from '@pretrust/core/present';
import { agentEnforcers } from '@pretrust/enforcement';
import type { Context } from '@pretrust/system';
import { withOrigins } from '@pretrust/system';
import * as vscode from 'vscode';
import { coalesced } from '../gate/coalesced.ts';
import { Gate } from '../gate/gate.ts';
import { userValue } from '../gate/vscode-window.ts';
import { GateNotices } from '../notices/gate.ts';
import { Offers } from '../notices/offers.ts';
import { OtherClients } from '../notices/other-clients.ts';
import { approvalLabels, approvalsInDialog, needsConfirmation } from '../reports/approvals.ts';
import { FolderReports } from '../reports/folder-reports.ts';
import { decisionKeysOf, isAskedAbout, questionsIn } from '../reports/questions.ts';
import { Details } from '../ui/details.ts';
import {
  askAboutAllowedElsewhere,
  askAboutGit,
  askAboutServer,
  confirmApproval,
  explainProblem,
  explainUnblockable,
} from '../ui/modals.ts';
import { notify, openFile, reporting } from '../ui/notify.ts';
import { pickAllowed, pickDecided } from '../ui/pickers.ts';
import { INITIAL_REVIEW, nextReview, type ReviewEvent, type ReviewInput, type ReviewRequest } from './machine.ts';
import type { PendingAnswers } from './pending-answers.ts';
import type { Prompt, Reply, ReviewAction, Tally } from './queue.ts';
import { removeVoidingKeys } from './remove-setting.ts';
import { announcement, coverageRows, ignoredAnswer } from './wording.ts';

interface Parts {
  readonly context: Context;
  readonly gate: Gate;
  readonly reports: FolderReports;
  readonly details: Details;
  readonly clients: OtherClients;
  readonly notices: GateNotices;
  readonly offers: Offers;
  readonly pending: PendingAnswers;
}

export class Review {
  private state = INITIAL_REVIEW;
  /** How many lists of actions are being carried out. One may yet end in a summary. */
  private running = 0;

  constructor(private readonly parts: Parts) {
    parts.gate.on('change', (view) => this.dispatch({ type: 'gate', view }));
    parts.reports.on('change', () => void reporting(this.sync));
  }

  async request(request: ReviewRequest): Promise<void> {
    const { gate, reports, details } = this.parts;
    if (details.resume() && request === 'review') return;
    await gate.start();
    await reports.refresh(request === 'review');
    await this.sync();
    this.dispatch({ type: 'request', request });
  }

  /** An answer given in the view or the file. The view's button cannot spell out the branch that it would follow. */
  async answer(question: Question, wanted: Answer, isSpeltOut = true): Promise<void> {
    const answer = wanted === 'denied' ? wanted : await this.confirmed(question, wanted, isSpeltOut);
    if (!answer) return;
    const [launch] = question.launches;
    const actions = await this.answerNow([question], answer);
    if (answer === 'denied' && isAskedAbout(launch) && actions.some(({ type }) => type === 'record'))
      this.summarize({ asked: 1, refused: [question], unasked: 0 });
  }

  /** The approval that the user gives once they have been asked again, where that is needed. */
  async confirmed(question: Question, wanted: Answer, isSpeltOut = true): Promise<Answer | undefined> {
    return needsConfirmation(question) || !isSpeltOut
      ? answerOf(await this.show({ kind: 'confirm', questions: [question] }, 0, 1))
      : wanted;
  }

  async showDetails(question: Question): Promise<void> {
    const [launch] = question.launches;
    await this.parts.details.show(
      withOrigins(this.parts.context, [question])[0] ?? question,
      isAskedAbout(launch) && launch.decision !== 'allowed' ? await this.coverage(question) : [],
    );
  }

  async revoke(given?: Question): Promise<void> {
    const { context, gate, reports, pending } = this.parts;
    const decided = questionsIn(reports.all, ({ decision }) => decision !== 'unreviewed');
    if (decided.length === 0) return notify('info', 'You have made no decision in this folder.');
    const question = given ?? (await pickDecided(decided, reports.all.length > 1));
    const decisionKeys = decisionKeysOf(question ? [question] : []);
    await pending.during(decisionKeys, async () => {
      for (const key of decisionKeys) context.store.revoke(key);
      this.dispatch({ type: 'revoked', decisionKeys });
      await Promise.all([gate.refresh(), reports.refresh(false)]);
    });
  }

  private async answerNow(questions: readonly Question[], answer: Answer): Promise<ReviewAction[]> {
    let actions: ReviewAction[] = [];
    await this.parts.pending.during(decisionKeysOf(questions), async () => {
      await this.catchUp();
      [this.state, actions] = nextReview(this.state, { type: 'answer', questions, answer });
      await this.carryOut(actions);
    });
    return actions;
  }

  /** Before an answer is taken, since another window may have answered a moment ago. */
  private async catchUp(): Promise<void> {
    const { reports } = this.parts;
    await reports.refresh(false);
    if (this.state.input?.reports !== reports.all) this.dispatch({ type: 'reports', input: this.input() });
  }

  private input(): ReviewInput {
    const { context, gate, reports, clients } = this.parts;
    const discovery = gate.window.setting('chat.mcp.discovery.enabled');
    return {
      reports: reports.all,
      decisions: () => context.store.decisions.all(),
      installedClients: clients.installed,
      asksAboutEveryServer: userValue('pretrust.askAboutEveryServer') === true,
      discovers: discovery === true || (isRecord(discovery) && discovery['cursor-workspace'] === true),
    };
  }

  /** The gate looks first, so that what is said about a new server's block is current. */
  private readonly sync = coalesced(async () => {
    // A decision's own round has just been made.
    if (this.running === 0) await this.parts.gate.refresh();
    this.dispatch({ type: 'reports', input: this.input() });
    this.offerIfQuiet();
  });

  private offerIfQuiet(): void {
    const { gate, reports, offers } = this.parts;
    const isSettled =
      this.state.input !== undefined && !gate.view.checking && reports.all.every(({ walked }) => walked);
    if (isSettled && !this.state.queue && this.running === 0) offers.whenQuiet();
  }

  private dispatch(event: ReviewEvent): void {
    const [state, actions] = nextReview(this.state, event);
    this.state = state;
    void this.carryOut(actions);
  }

  /** Resolves when all but a prompt is done, since that may wait for long. */
  private async carryOut(actions: readonly ReviewAction[]): Promise<void> {
    const prompt = actions.find((action) => action.type === 'show');
    if (actions.length === 0) return;
    let isDone = false;
    this.running++;
    await reporting(async () => {
      for (const action of actions) if (action.type !== 'show') await this.run(action);
      isDone = true;
    });
    this.running--;
    if (!prompt) return this.offerIfQuiet();
    void reporting(async () => {
      let reply: Reply;
      try {
        if (isDone) reply = await this.show(prompt.prompt, prompt.index, prompt.total);
        if (reply === undefined) return;
        await this.catchUp();
      } finally {
        // A failure, such as a decision that cannot be saved, ends the queue as a dismissal does.
        this.dispatch({ type: 'reply', reply });
      }
    });
  }

  private async run(action: Exclude<ReviewAction, { type: 'show' }>): Promise<void> {
    const { gate, notices } = this.parts;
    if (action.type === 'record') await this.record(action.questions, action.answer);
    else if (action.type === 'explain') notices.notEnforced(action.problem, action.again);
    else if (action.type === 'nothing-to-review') notify('info', nothingToReview());
    else if (action.type === 'outdated')
      notify('warning', ignoredAnswer(action.questions), { Review: () => this.request('review') });
    else if (action.type === 'announce') {
      const { text, editable } = announcement(action.questions, gate.view, action.isRevoked);
      notify('warning', text, {
        Review: () => this.request(decisionKeysOf(action.questions)),
        ...(editable && { [WHILE_EDITING]: () => this.answerNow(action.questions, 'allowed while editing') }),
      });
    } else if (action.asked + action.refused.length + action.unasked > 0) this.summarize(action);
  }

  private summarize({ refused, unasked }: Tally): void {
    const { gate, reports, offers } = this.parts;
    const { problem, servers } = gate.view;
    offers.afterReview({
      refused,
      undecided: questionsIn(reports.all, (launch) => isAskedAbout(launch) && isUndecided(launch)),
      unasked,
      isBlocked: !problem && servers.some(({ inDenyList }) => inDenyList),
      reviewAgain: () => this.request('review'),
      reviewAll: () => this.request('list-undecided'),
    });
  }

  private async show(prompt: Prompt, index: number, total: number, hasReadDetails = false): Promise<Reply> {
    const { context, gate, details } = this.parts;
    if (prompt.kind === 'list') return pickAllowed(prompt.questions);
    if (prompt.kind === 'allowed-elsewhere') return askAboutAllowedElsewhere(prompt.questions, prompt.files);
    if (prompt.kind === 'problem') {
      const { file = '' } = prompt.problem;
      const reply = await explainProblem(prompt.problem);
      if (reply === 'Open the File') await openFile(file);
      if (reply === 'Remove the Setting')
        await removeVoidingKeys(context.host, gate.window.scopes(), file).then(gate.refresh);
      return reply;
    }
    if (prompt.kind !== 'git' && prompt.kind !== 'server' && prompt.kind !== 'confirm') {
      const reply = await explainUnblockable(prompt.questions);
      if (reply === 'Show Them') await vscode.commands.executeCommand('pretrust.showLaunches');
      return reply;
    }
    const [question = prompt.questions[0]] = withOrigins(context, prompt.questions);
    const coverage = prompt.kind === 'server' ? await this.coverage(question) : [];
    const ask = { git: askAboutGit, server: askAboutServer, confirm: confirmApproval }[prompt.kind];
    const reply = await ask({
      question,
      approvals: approvalsInDialog(question, hasReadDetails),
      coverage,
      index,
      total,
      mayRequest: gate.view.policy !== undefined,
    });
    if (reply === 'Copy Request') {
      await vscode.commands.executeCommand('pretrust.copyRequest', { question });
      return this.show(prompt, index, total, hasReadDetails);
    }
    if (reply === 'Disarm…') await vscode.commands.executeCommand('pretrust.disarm', vscode.Uri.file(question.root));
    if (reply !== 'Show Details') return reply;
    const approvals = commandFitsDialog(question) ? [] : approvalLabels(question);
    return (await details.showUntilClosed(question, coverage, approvals)) ?? this.show(prompt, index, total, true);
  }

  private async coverage(question: Question): Promise<Row[]> {
    const { context, gate, clients } = this.parts;
    await clients.sync();
    return coverageRows(question, await gate.settled(), agentEnforcers(context), clients.installed);
  }

  /** Records the digests that were shown, not those of the files as they are now. */
  private async record(questions: readonly Question[], answer: Answer): Promise<void> {
    const { context, gate, reports, pending } = this.parts;
    const launches = questions.flatMap((question) => question.launches);
    await context.store.decide(launches, answer);
    pending.saved(decisionKeysOf(questions), answer === 'denied' ? answer : 'allowed');
    // What has just been drawn is sent before the gate takes the thread.
    await setImmediate();
    const allowed = new Set(answer === 'denied' ? [] : decisionKeysOf(questions));
    gate.enforcer.foreign.liftSynced(
      gate.enforcer.latest.servers.filter(({ decisionKey }) => allowed.has(decisionKey)),
    );
    // An answer is a review, and so ends the pause that "Remove All Blocks" began.
    await Promise.all([gate.view.paused ? gate.start() : gate.refresh(), reports.refresh(false)]);
  }
}

function nothingToReview(): string {
  return vscode.workspace.workspaceFolders?.some(({ uri }) => uri.scheme !== 'file')
    ? 'Servers in a virtual folder cannot be reviewed or blocked, and there are no others here.'
    : 'There are no MCP servers to review here.';
}
