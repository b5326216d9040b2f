import { createInterface } from 'node:readline';
import { styleText } from 'node:util';
import { Failure, type Severity } from '@pretrust/core/model';

type Style = Parameters<typeof styleText>[0];

export const SEVERITY_STYLES: Record<Severity, Style> = {
  error: ['red', 'bold'],
  warning: ['yellow', 'bold'],
  note: 'cyan',
};

let hasProgressLine = false;

export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export function print(...lines: readonly string[]): void {
  if (hasProgressLine) showProgress('');
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** One line that is written over by the next. The editor, which forks the CLI, gets it as a message. */
export function showProgress(text: string): void {
  hasProgressLine = process.stderr.isTTY && text !== '';
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  else if (process.connected) process.send?.(text);
}

const PROGRESS_MS = { first: 1000, between: 100 };

/** For a terminal, once a command has worked for a second. A scan never yields, so the line goes at the next turn. */
export function slowProgress(): (doing: () => string) => void {
  let due: number | undefined;
  return (doing) => {
    if (due === undefined) {
      due = performance.now() + PROGRESS_MS.first;
      process.nextTick(() => {
        due = undefined;
        if (hasProgressLine) showProgress('');
      });
    }
    if (performance.now() < due) return;
    due = performance.now() + PROGRESS_MS.between;
    showProgress(doing());
  };
}

/** Asks on the terminal. The answer is undefined once the input has ended. */
export type Ask = (prompt: string) => Promise<string | undefined>;

export async function prompting<T>(dialogue: (ask: Ask) => Promise<T>): Promise<T> {
  const input = createInterface({ input: process.stdin, terminal: false });
  const lines = input[Symbol.asyncIterator]();
  try {
    return await dialogue(async (prompt) => {
      // Nobody should answer a question that they cannot see.
      if (await new Promise((resolve) => process.stdout.write(prompt, resolve)))
        throw new Failure('a question could not be shown, because standard output is closed', 'incomplete');
      const line = await lines.next();
      if (!process.stdin.isTTY || line.done) print('');
      return line.done ? undefined : line.value.trim().toLowerCase();
    });
  } finally {
    input.close();
  }
}

export async function confirm(question: string): Promise<boolean> {
  return isYes(await prompting((ask) => ask(`${question} [y/N] `)));
}

export const isYes = (answer: string | undefined): boolean => answer === 'y' || answer === 'yes';
