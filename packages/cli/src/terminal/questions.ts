// The questions about launches in a terminal, for `review` and for `guard --ask`.
import os from 'node:os';
import type { Answer } from '@pretrust/core';
import { isOpen, unique } from '@pretrust/core/model';
import {
  aligned,
  allowedElsewhere,
  canAllowWhileEditing,
  detailsOf,
  fileChangeLines,
  findingLines,
  headline,
  type Question,
  rowsOf,
  WHOLE,
  withTilde,
} from '@pretrust/core/present';
import { brief, count, listOf } from '@pretrust/core/text';
import { fromHome, type Store } from '@pretrust/system';
import { type Ask, isYes, paint, print, prompting, SEVERITY_STYLES } from './terminal.ts';

/** What a terminal shows of the changed files until it is asked for all. */
const MOST_DIFF_LINES = 80;

const painted = (line: string): string =>
  paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : line.startsWith('==') ? 'bold' : 'dim', line);

/** The command, with the directory where that is not the folder's top, and all that it receives. */
function inShort(question: Question): string {
  const rows = rowsOf(question, os.homedir(), WHOLE).filter(
    ([label, text]) =>
      /^(Runs|Connects|Receives)$/.test(label) || (label === 'In' && text !== withTilde(question.root, os.homedir())),
  );
  const parts = rows.map(([label, text]) => (/^(In|Receives)$/.test(label) ? `\n      ${label} ${text}` : `  ${text}`));
  return `  ${headline(question.launches[0])}${parts.join('')}`;
}

/** It has no warning or error, and the user has not refused it, so its command and what that receives are all that there is to read. */
const isOrdinary = ({ findings, launches }: Question): boolean =>
  !findings.some((finding) => isOpen(finding, 'warning')) &&
  launches.every(({ decision }) => decision === 'unreviewed');

export class Dialogue {
  readonly allowed: Question[] = [];
  readonly refused: Question[] = [];
  /** The input ended while a question was open. */
  wasCutOff = false;
  private open: Question[];

  private constructor(
    questions: readonly Question[],
    private readonly store: Store,
    private readonly prompt: Ask,
  ) {
    this.open = [...questions];
  }

  static hold(questions: readonly Question[], store: Store): Promise<Dialogue> {
    return prompting(async (ask) => {
      const dialogue = new Dialogue(questions, store, ask);
      await dialogue.askAboutAllowedElsewhere();
      const total = dialogue.open.length;
      for (let [next] = dialogue.open; next && (await dialogue.askAbout(next, total)); ) [next] = dialogue.open;
      return dialogue;
    });
  }

  private async ask(text: string): Promise<string | undefined> {
    const typed = await this.prompt(text);
    this.wasCutOff ||= typed === undefined;
    return typed;
  }

  private async decide(questions: readonly Question[], answer: Answer): Promise<void> {
    await this.store.decide(
      questions.flatMap(({ launches }) => launches),
      answer,
    );
    (answer === 'denied' ? this.refused : this.allowed).push(...questions);
    this.open = this.open.filter((question) => !questions.includes(question));
  }

  private async askAboutAllowedElsewhere(): Promise<void> {
    const elsewhere = allowedElsewhere(this.open, this.store.decisions.all());
    const questions = elsewhere.map(({ question }) => question);
    const uncovered = unique(questions.flatMap(({ launches }) => launches.flatMap(({ notCovered }) => notCovered)));
    if (elsewhere.length === 0) return;
    print(
      paint('bold', 'You have allowed exactly these in another folder:'),
      ...elsewhere.map(({ question, file }) => `${inShort(question)}  (${brief(fromHome(file))})`),
      ...(uncovered.length > 0 ? [`Not compared: ${listOf(uncovered)}.`] : []),
    );
    if (isYes(await this.ask('Allow them here too? [y/N] '))) await this.decide(questions, 'allowed');
  }

  /** False when the user stops. */
  private async askAbout(question: Question, total: number): Promise<boolean> {
    const changes = this.store.fileChanges(question.launches);
    const diff = fileChangeLines(changes, MOST_DIFF_LINES);
    show(question, total - this.open.length, total, diff);
    const ordinary = this.open.filter(isOrdinary);
    const keys = new Map<string, string>([
      ...(canAllowWhileEditing(question) ? [['e', 'to allow while I edit it'] as const] : []),
      ...(diff.length > MOST_DIFF_LINES ? [['d', 'for the whole diff'] as const] : []),
      ...(ordinary.length > 1 ? [['a', `to list all ${ordinary.length} with no warning`] as const] : []),
      ['i', 'for details'],
      ['q', 'to quit'],
    ]);
    for (;;) {
      const typed = await this.ask(`Allow? [y/N, ${[...keys].map((key) => key.join(' ')).join(', ')}] `);
      const key = typed !== undefined && keys.has(typed) ? typed : undefined;
      if (typed === undefined || key === 'q') return false;
      // A key that is not on offer here is a slip, not a refusal.
      if (!key && /^[ae?]$/.test(typed)) continue;
      if (typed === 'd') print(fileChangeLines(changes).map(painted).join('\n'));
      else if (key === 'i') print(detailsOf(question, os.homedir(), [], changes));
      else if (key === 'a') {
        print(...ordinary.map(inShort));
        if (!isYes(await this.ask(`Allow these ${count(ordinary.length, 'launch', 'launches')}? [y/N] `))) continue;
        await this.decide(ordinary, 'allowed');
        return true;
      } else {
        await this.decide([question], key === 'e' ? 'allowed while editing' : isYes(typed) ? 'allowed' : 'denied');
        return true;
      }
    }
  }
}

function show(question: Question, index: number, total: number, diff: readonly string[]): void {
  const [launch] = question.launches;
  const findings = findingLines(question);
  print(
    paint(
      'bold',
      `${launch.kind === 'mcp-server' ? 'Start' : 'Allow'} ${headline(launch)}?  (${index + 1} of ${total})`,
    ),
    '',
    ...findings.map((line, at) => paint(SEVERITY_STYLES[question.findings[at]?.severity ?? 'note'], line)),
    ...(findings.length > 0 ? [''] : []),
    ...aligned(rowsOf(question, os.homedir(), WHOLE)),
    '',
    ...(diff.length > 0 ? [...diff.map(painted), ''] : []),
  );
}
