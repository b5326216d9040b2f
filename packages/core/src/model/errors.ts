/** How a command ends. The CLI has an exit code for each. */
export type Outcome = 'clean' | 'findings' | 'usage' | 'incomplete';

/** An expected failure, with a message for the user and no stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly outcome: Outcome = 'usage',
  ) {
    super(message);
  }
}

/** Refuses to edit one of the user's files. */
export const leftAlone = (file: string, why: string): Failure =>
  new Failure(`${file} was left alone, because ${why}.`, 'incomplete');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
