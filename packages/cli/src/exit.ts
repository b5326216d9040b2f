export const EXIT = { clean: 0, findings: 1, usage: 2, incomplete: 3 } as const;

/** Ends a command with a message for the user and no stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.usage,
  ) {
    super(message);
  }
}
