// Puts questions to the user, one after another, and records the answers.
import { count, type DecisionRecord, type Question } from '@pretrust/core';
import type { Store } from '@pretrust/system';
import * as vscode from 'vscode';
import type { Gate } from '../gate/gate.ts';
import { notify } from '../notify.ts';
import type { Survey } from '../survey.ts';
import type { Details } from './details.ts';
import { askAboutGit, askAboutServer, coverageRow } from './modals.ts';
import { pickAllowed } from './review-all.ts';

/** Each method gives false when the user dismissed it, which ends the whole queue. */
export class Dialogue {
  constructor(
    private readonly store: Store,
    private readonly gate: Gate,
    private readonly survey: Survey,
    private readonly details: Details,
  ) {}

  async aboutGit(questions: readonly Question[]): Promise<boolean> {
    for (const question of questions) {
      if (!this.isCurrent(question)) continue;
      let answer = await askAboutGit(question);
      for (; answer === 'Show Details'; answer = await askAboutGit(question)) await this.details.show(question);
      if (!answer) return false;
      if (answer === 'Allow') await this.record([question], 'allowed');
      if (answer === 'Disarm…') await vscode.commands.executeCommand('pretrust.disarm', vscode.Uri.file(question.root));
    }
    return true;
  }

  /** `others` join the list when the user turns to "Review All". */
  async aboutServers(questions: readonly Question[], others: readonly Question[] = []): Promise<boolean> {
    let refused = 0;
    try {
      for (const [index, question] of questions.entries()) {
        if (!this.isCurrent(question)) continue;
        const ask = async () => askAboutServer(question, await this.gate.settled(), index, questions.length);
        let answer = await ask();
        for (; answer === 'Show Details'; answer = await ask())
          await this.details.show(question, [coverageRow(question, await this.gate.settled())]);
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
      offerUndo(refused);
    }
  }

  async inOneList(questions: readonly Question[]): Promise<void> {
    offerUndo((await this.pick(questions)) ?? 0);
  }

  /** The number refused, or undefined when the list was dismissed. */
  private async pick(questions: readonly Question[]): Promise<number | undefined> {
    const allowed = await pickAllowed(questions);
    if (!allowed) return undefined;
    const refused = questions.filter((question) => !allowed.includes(question));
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
  private async record(questions: readonly Question[], decision: DecisionRecord['decision']): Promise<void> {
    const launches = questions.flatMap((question) => question.launches);
    await this.store.decide(launches, decision);
    await this.gate.allowed(decision === 'allowed' ? launches.map(({ place }) => place) : []);
    this.survey.refresh();
  }
}

function offerUndo(refused: number): void {
  if (refused === 0) return;
  notify('info', `You refused ${count(refused, 'MCP server')}.`, {
    'Review Again': () => vscode.commands.executeCommand('pretrust.review'),
  });
}
