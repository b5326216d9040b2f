import os from 'node:os';
import {
  aligned,
  capitalized,
  headline,
  listOf,
  type Question,
  type Row,
  rowsOf,
  shellWord,
  unique,
  uniqueBy,
  visible,
} from '@pretrust/core';
import * as vscode from 'vscode';
import { notify } from '../notify.ts';
import type { Pages } from '../pages.ts';

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

function detailsOf(question: Question, coverage: readonly Row[]): string {
  const { launches, findings } = question;
  const [launch] = launches;
  const forms = uniqueBy(
    launches.flatMap(({ resolutions }) => resolutions),
    ({ command, args }) => JSON.stringify([command, args]),
  );
  return [
    `${capitalized(headline(launch))} runs ${launch.when}.`,
    '',
    ...aligned([...rowsOf(question, os.homedir(), true), ...coverage]),
    ...section(
      'Findings',
      findings.flatMap(({ severity, summary, remedy }) => [`${capitalized(severity)}: ${summary}.`, `  ${remedy}`]),
    ),
    ...forms.flatMap(({ command, args = [], clients }) =>
      section(
        `One argument a line${forms.length > 1 ? `, in ${listOf(clients)}` : ''}`,
        command && args.length > 0 ? [command, ...args].map((word) => visible(shellWord(word))) : [],
      ),
    ),
    ...section(
      'An approval binds these files',
      unique(launches.flatMap(({ files }) => Object.keys(files))).map(visible),
    ),
    '',
  ].join('\n');
}

/** Shows all of a question as a read-only plain-text document. */
export class Details {
  private leave: (() => void) | undefined;

  constructor(private readonly pages: Pages) {}

  /** Resolves when the reader is done, since a modal would cover the text. */
  async show(question: Question, coverage: readonly Row[] = []): Promise<void> {
    const uri = await this.pages.show('Pretrust details', detailsOf(question, coverage));
    await new Promise<void>((resolve) => {
      const closed = vscode.window.tabGroups.onDidChangeTabs((event) => {
        if (
          event.closed.some(
            ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString(),
          )
        )
          done();
      });
      const done = (): void => {
        closed.dispose();
        resolve();
      };
      this.leave = done;
      notify('info', 'Close the details to return to the question.', { 'Back to the Question': done });
    });
    this.leave = undefined;
  }

  /** Returns to the question that is waiting, if one is. */
  resume(): boolean {
    const waiting = this.leave !== undefined;
    this.leave?.();
    return waiting;
  }
}
