// What the user is told about a server.
import path from 'node:path';
import { Failure, isLockedByPolicy, messageOf } from '@pretrust/core/model';
import { commandLine, type Question } from '@pretrust/core/present';
import { clip, MASK, maskAll, pastedWord, quoted, visible } from '@pretrust/core/text';
import { COMMAND_LINE_FILE, ProtocolFault, type Server } from '@pretrust/proxy';
import { type RelayFlags, sandboxWords } from './options.ts';

const SHOWN_LENGTH = 600;

/** The command that shows a server's tools. For one of the user's own it also asks for the approval. */
export function inspectCommandFor({ launches: [launch] }: Question, server: Server, flags: RelayFlags): string {
  const line = commandLine(launch.declared);
  // The first start must not be the one outside the sandbox.
  const options = server.start.wrapper.length > 0 ? [] : sandboxWords(flags);
  const command = ['pretrust inspect', ...options.map(pastedWord)].join(' ');
  if (path.basename(server.launch.file) !== COMMAND_LINE_FILE)
    return visible(`${command} ${pastedWord(server.isOwn ? launch.id : launch.name)}`);
  return visible(`${command} -- ${line.replaceAll(MASK, '<the credential>')}`);
}

/** `howToDecide` is left out where the user's decision is not what is missing. */
export function notStarted({ launches: [launch] }: Question, objection: string, howToDecide: string): Failure {
  const advice = isLockedByPolicy(launch) || launch.decision === 'allowed' ? '' : `. To decide, run ${howToDecide}`;
  return new Failure(`the server ${quoted(launch.name)} was not started, because ${objection}${advice}`, 'findings');
}

export const reviewCommandFor = ({ root }: Question): string => `pretrust review --all ${pastedWord(root)}`;

const safe = (text: string, secrets: readonly string[]): string => visible(maskAll(text, secrets));

/** Gives the function that puts a server's stray output on standard error. */
export function bannerLog(name: string, server: Server): (line: string) => void {
  // A key of several lines arrives one line at a time.
  const secrets = server.secrets().flatMap((secret) => [secret, ...(secret.match(/^.{16,}$/gm) ?? [])]);
  return (line) => {
    // Where nobody reads the log, a line is dropped: keeping it would fill the memory, and waiting would stop the server.
    if (!process.stderr.writableNeedDrain)
      console.error(`pretrust: the server ${quoted(name)} printed: ${clip(safe(line, secrets), SHOWN_LENGTH)}`);
  };
}

export function faultSentence(
  fault: unknown,
  { launches: [{ name }] }: Question,
  server: Server,
  { sandbox }: Partial<RelayFlags>,
): string {
  const { message, said } =
    fault instanceof ProtocolFault
      ? fault
      : new ProtocolFault('sent something that could not be judged', messageOf(fault));
  const shown = (text: string): string => safe(text, server.secrets());
  const hint =
    sandbox && message.startsWith('exited') ? '. In the sandbox it sees only the folder and what --read grants' : '';
  return `the server ${quoted(name)} ${shown(message)}${said && `: "${clip(shown(said), SHOWN_LENGTH)}"`}${hint}`;
}
