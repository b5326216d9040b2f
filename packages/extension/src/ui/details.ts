import os from 'node:os';
import { detailsOf, headline, type Question, type Row } from '@pretrust/core/present';
import { visible } from '@pretrust/core/text';
import * as vscode from 'vscode';
import { notify } from './notify.ts';
import type { Pages } from './pages.ts';

const urisOf = ({ input }: vscode.Tab): string[] =>
  input instanceof vscode.TabInputText
    ? [input.uri.toString()]
    : input instanceof vscode.TabInputTextDiff
      ? [input.modified.toString()]
      : [];

/** Shows all of a question as a read-only document, and for a changed definition the editor's diff beside it. */
export class Details {
  private leave: (() => void) | undefined;

  constructor(private readonly pages: Pages) {}

  /** Gives the documents that it opened. */
  async show(question: Question, coverage: readonly Row[] = []): Promise<string[]> {
    const page = await this.pages.show('Pretrust details', detailsOf(question, os.homedir(), coverage));
    const changed = question.launches.find(({ changes }) => changes?.before !== undefined);
    if (!changed) return [page.toString()];
    const side = (title: string, text = ''): vscode.Uri => this.pages.add(title, text.replace(/\S[^\n]*/g, visible));
    const now = side('Now', changed.definition);
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    await vscode.commands.executeCommand(
      'vscode.diff',
      side('Allowed', changed.changes?.before),
      now,
      'What you allowed ↔ now',
      options,
    );
    return [page.toString(), now.toString()];
  }

  /** Resolves when the reader is done, since a modal would cover the text. Gives the one of `answers` that they chose. */
  async showUntilClosed(
    question: Question,
    coverage: readonly Row[],
    answers: readonly string[],
  ): Promise<string | undefined> {
    const opened = await this.show(question, coverage);
    const isOurs = (tab: vscode.Tab): boolean => urisOf(tab).some((uri) => opened.includes(uri));
    const { tabGroups } = vscode.window;
    const reply = await new Promise<string | undefined>((resolve) => {
      const subscription = tabGroups.onDidChangeTabs(({ closed }) => closed.some(isOurs) && done());
      const done = (answer?: string): void => {
        subscription.dispose();
        resolve(answer);
      };
      this.leave = done;
      const buttons = Object.fromEntries(answers.map((answer) => [answer, () => done(answer)]));
      const text =
        answers.length > 0
          ? `Allow ${headline(question.launches[0])} as the details show it?`
          : 'Close the details to return to the question.';
      notify('info', text, { 'Back to the Question': () => done(), ...buttons });
    });
    this.leave = undefined;
    await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isOurs)));
    return reply;
  }

  /** Returns to the question that is waiting, if one is. */
  resume(): boolean {
    const waiting = this.leave !== undefined;
    this.leave?.();
    return waiting;
  }
}
