// Puts questions to the user, one after another, and records the answers.
import { type Answer, allowedElsewhere, count, type Question, type Row } from '@pretrust/core';
import type { Store } from '@pretrust/system';
import * as vscode from 'vscode';
import type { Gate } from '../gate/gate.ts';
import { notify } from '../notify.ts';
import type { OtherClients } from '../other-clients.ts';
import type { Survey } from '../survey.ts';
import { coverageRows } from './coverage.ts';
import type { Details } from './details.ts';
import { askAboutFamiliar, askAboutGit, askAboutServer, confirmRisky, explainUnblockable } from './modals.ts';
import { pickAllowed, pickDecided } from './review-all.ts';

/** Each method gives false when the user dismissed it, which ends the whole queue. */
export class Dialogue {
  private readonly revoked = new vscode.EventEmitter<Question>();
  readonly onRevoke = this.revoked.event;

  constructor(
    private readonly store: Store,
    private readonly gate: Gate,
    private readonly survey: Survey,
    private readonly details: Details,
    private readonly clients: OtherClients,
  ) {}

  async aboutGit(questions: readonly Question[]): Promise<boolean> {
    for (const question of questions) {
      if (!this.isCurrent(question)) continue;
      let answer = await askAboutGit(question);
      for (; answer === 'Show Details'; answer = await askAboutGit(question))
        await this.details.showUntilClosed(question);
      if (!answer) return false;
      if (answer === 'Allow') await this.record([question], 'allowed');
      if (answer === 'Disarm…') await vscode.commands.executeCommand('pretrust.disarm', vscode.Uri.file(question.root));
    }
    return true;
  }

  /** `others` join the list when the user turns to "Review All". */
  async aboutServers(all: readonly Question[], others: readonly Question[] = []): Promise<boolean> {
    const questions = await this.withoutFamiliar(all);
    if (!questions) return false;
    let refused = 0;
    try {
      for (const [index, question] of questions.entries()) {
        if (!this.isCurrent(question)) continue;
        const ask = async () => askAboutServer(question, await this.coverage(question), index, questions.length);
        let answer = await ask();
        for (; answer === 'Show Details'; answer = await ask())
          await this.details.showUntilClosed(question, await this.coverage(question));
        if (!answer) return false;
        if (answer === 'Review All') {
          const more = await this.pick([...questions.slice(index), ...others]);
          refused += more ?? 0;
          return more !== undefined;
        }
        await this.record([question], answer === 'Allow' ? 'allowed' : 'denied');
        if (answer !== 'Allow') refused++;
      }
      return true;
    } finally {
      this.afterRefusals(refused);
    }
  }

  /** Hooks, helpers and tasks that are rated an error. */
  async aboutUnblockable(questions: readonly Question[]): Promise<boolean> {
    const answer = questions.length > 0 ? await explainUnblockable(questions) : 'Not Now';
    if (answer === 'Show Them') await vscode.commands.executeCommand('pretrust.showLaunches');
    return answer !== undefined;
  }

  /** An answer given in the view or the file. One click there must not be enough to allow an error. */
  async inPlace(question: Question, answer: 'allowed' | 'denied'): Promise<void> {
    const risky =
      answer === 'allowed' && question.findings.some(({ severity, accepted }) => severity === 'error' && !accepted);
    if (risky && !(await confirmRisky(question))) return;
    await this.record([question], answer);
    if (answer === 'denied') this.clients.offer();
  }

  async showDetails(question: Question): Promise<void> {
    const [{ kind, decision }] = question.launches;
    await this.details.show(
      question,
      kind === 'mcp-server' && decision !== 'allowed' ? await this.coverage(question) : [],
    );
  }

  async revoke(given?: Question): Promise<void> {
    const decided = this.survey.questions(({ decision }) => decision !== 'unreviewed');
    if (decided.length === 0) return notify('info', 'You have made no decision in this folder.');
    const question = given ?? (await pickDecided(decided));
    for (const { place } of question?.launches ?? []) this.store.decisions.delete(place);
    if (question) this.revoked.fire(question);
    this.survey.refresh();
    await this.gate.refresh();
  }

  /** Settles in one step what is allowed in another clone. Gives the rest, or undefined when dismissed. */
  private async withoutFamiliar(questions: readonly Question[]): Promise<readonly Question[] | undefined> {
    const familiar = questions.length > 0 ? allowedElsewhere(questions, this.store.decisions.all()) : [];
    const answer = familiar.length > 0 ? await askAboutFamiliar(familiar) : 'Ask About Each';
    if (answer !== 'Allow') return answer && questions;
    const settled = familiar.map(({ question }) => question);
    await this.record(settled, 'allowed');
    return questions.filter((question) => !settled.includes(question));
  }

  private async coverage(question: Question): Promise<Row[]> {
    await this.clients.sync();
    const state = await this.gate.settled();
    const help = state.pass.policy?.helpUrl;
    return [...coverageRows(question, state, this.store), ...(help ? [['Help', help] as const] : [])];
  }

  private afterRefusals(refused: number): void {
    if (refused === 0) return;
    notify('info', `You refused ${count(refused, 'MCP server')}.`, {
      'Review Again': () => vscode.commands.executeCommand('pretrust.review'),
    });
    this.clients.offer();
  }

  async inOneList(questions: readonly Question[]): Promise<void> {
    this.afterRefusals((await this.pick(questions)) ?? 0);
  }

  /** The number refused, or undefined when the list was dismissed. */
  private async pick(questions: readonly Question[]): Promise<number | undefined> {
    const allowed = await pickAllowed(questions.filter((question) => this.isCurrent(question)));
    if (!allowed) return undefined;
    const refused = questions.filter((question) => !allowed.includes(question) && this.isCurrent(question));
    await this.record(refused, 'denied');
    await this.record(allowed, 'allowed');
    return refused.length;
  }

  /** False when it was decided elsewhere, or removed, while it waited in the queue. */
  private isCurrent({ launches }: Question): boolean {
    const now = this.survey.launches();
    return launches.some(({ place, decision }) =>
      now.some((launch) => launch.place === place && launch.decision === decision),
    );
  }

  /** Records the digests that were shown, not those of the files as they are now. */
  async record(questions: readonly Question[], decision: Answer): Promise<void> {
    const launches = questions.flatMap((question) => question.launches);
    await this.store.decide(launches, decision);
    await this.gate.allowed(decision === 'denied' ? [] : launches.map(({ place }) => place));
    this.survey.refresh();
  }
}
