import os from 'node:os';
import { detailsOf, headline, type Question, type Row } from '@pretrust/core/present';
import { brief, visible } from '@pretrust/core/text';
import type { Store } from '@pretrust/system';
import * as vscode from 'vscode';
import { notify } from './notify.ts';
import type { Pages } from './pages.ts';

const urisOf = ({ input }: vscode.Tab): string[] =>
  input instanceof vscode.TabInputText
    ? [input.uri.toString()]
    : input instanceof vscode.TabInputTextDiff
      ? [input.modified.toString()]
      : [];

/** More tabs than this would bury the details, which hold every change as text. */
const MOST_DIFFS = 4;

/** Shows all of a question as a read-only document, and beside it the editor's diff of each thing that has changed. */
export class Details {
  private leave: (() => void) | undefined;

  constructor(
    private readonly pages: Pages,
    private readonly store: Store,
  ) {}

  /** Gives the documents that it opened. */
  async show(question: Question, coverage: readonly Row[] = []): Promise<string[]> {
    const changes = this.store.fileChanges(question.launches);
    const page = await this.pages.show('Pretrust details', detailsOf(question, os.homedir(), coverage, changes));
    const redefined = question.launches.find((launch) => launch.changes?.before !== undefined);
    const diffs = [
      ...(redefined
        ? [{ title: 'What you allowed ↔ now', before: redefined.changes?.before, after: redefined.definition }]
        : []),
      ...changes.map(({ file, ...sides }) => ({ title: `${brief(file)}: allowed ↔ now`, ...sides })),
    ].filter(({ before, after }) => before !== undefined && after !== undefined);

    const side = (title: string, text = ''): vscode.Uri => this.pages.add(title, text.replace(/\S[^\n]*/g, visible));
    const opened = [page];
    // The last to open is the one in front.
    for (const { title, before, after } of diffs.slice(0, MOST_DIFFS).toReversed()) {
      const now = side('Now', after);
      const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
      await vscode.commands.executeCommand('vscode.diff', side('Allowed', before), now, title, options);
      opened.push(now);
    }
    return opened.map(String);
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
      // The notification outlives the tab.
      const take = (answer: string): void =>
        this.leave === done
          ? done(answer)
          : notify('warning', 'Your answer was ignored, because the details had been closed.');
      const buttons = Object.fromEntries(answers.map((answer) => [answer, () => take(answer)]));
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
