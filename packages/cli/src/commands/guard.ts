import path from 'node:path';
import {
  type Client,
  clientsFor,
  findConfigs,
  findExecutable,
  type GuardResult,
  guard,
  NO_WALK,
  type NotAllowed,
  scan,
} from '@pretrust/core';
import { groupBy, isLockedByPolicy, isUndecided, type Outcome, unique } from '@pretrust/core/model';
import { commandLine, headline, questionsAbout } from '@pretrust/core/present';
import { brief, listOf, quoted, shellWord, visible } from '@pretrust/core/text';
import { pathWithoutFoldersNode, realAgent, skipRefused } from '@pretrust/enforcement';
import { type Context, openFolder, refreshed } from '@pretrust/system';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { handOver, notStarted } from '../terminal/hand-over.ts';
import { Dialogue } from '../terminal/questions.ts';

function refusal(command: string, { notAllowed, incomplete }: GuardResult): string[] {
  const from = (directory: string, file = '.'): string =>
    visible(path.relative('.', path.resolve(directory, file)) || '.');
  const reviewable = notAllowed.filter(
    ({ subject, isOwn }) => 'resolved' in subject && !isLockedByPolicy(subject) && !isOwn,
  );
  return [
    `pretrust: ${brief(command)} was not started.`,
    ...notAllowed.flatMap(({ directory, subject, why }) => {
      const where = `in ${from(directory, subject.file)}:${subject.line}: ${why}`;
      if ('resolved' in subject) return [`  ${headline(subject)} ${where}`, `    ${commandLine(subject.resolved)}`];
      const there = from(directory) === '.' ? '' : `cd ${shellWord(from(directory))} && `;
      const allow = `pretrust allow ${visible(shellWord(subject.name))} --digest ${subject.digest}`;
      return [
        `  setting ${quoted(subject.name)} ${where}`,
        ...(isLockedByPolicy(subject) ? [] : [`    To allow it: ${there}${allow}`]),
      ];
    }),
    ...incomplete.flatMap(({ root, findings }) =>
      findings
        .filter(({ rule }) => rule === 'unreadable')
        .map(({ file, message }) => `  ${from(root, file)}: ${message}`),
    ),
    ...(notAllowed.some(({ subject }) => subject.policy?.verdict === 'not-listed')
      ? ['To ask for an exception: pretrust policy suggest']
      : []),
    ...unique(reviewable.map(({ directory }) => directory)).map(
      (directory) => `To decide: pretrust review --all ${shellWord(from(directory))}`,
    ),
  ];
}

export interface GuardFlags {
  readonly ask?: boolean;
  readonly skipRefused?: boolean;
  readonly shim?: boolean;
}

const ASKS_ABOUT_ITSELF = /^(--version|--help|-h)$/;

/** Asks about what is undecided, and gives the keys of what the user skipped. An answer covers other clients' files too. */
async function review(context: Context, { notAllowed }: GuardResult): Promise<string[]> {
  const open = notAllowed.filter(({ subject, isOwn }) => isUndecided(subject) && !subject.cutShort && !isOwn);
  const groups = groupBy(open, ({ directory }) => directory);
  const questions = groups.flatMap((group) => {
    const [{ directory, report }] = group;
    const folder = openFolder(context, directory);
    const others = scan(folder, {
      snapshot: context.snapshot,
      configs: findConfigs(folder, directory),
      inventory: NO_WALK,
    });
    const launches = group.flatMap(({ subject }) => ('resolved' in subject ? subject : []));
    return questionsAbout({ ...others, findings: [...report.findings, ...others.findings] }, launches);
  });
  if (questions.length === 0) return [];
  const { skipped } = await Dialogue.hold(questions, context);
  for (const [{ directory }] of groups) await enforceDecisions(context, directory, () => false);
  return skipped.flatMap(({ launches }) => launches.map(({ decisionKey }) => decisionKey));
}

/** The flags that start the agent without what was refused, or else the lines that say why there are none. */
function withoutRefused(
  context: Context,
  client: Client | undefined,
  result: GuardResult,
  args: readonly string[],
  skipped: readonly string[],
): { flags?: readonly string[]; lines: string[] } {
  const { notAllowed, incomplete } = result;
  const isOff = ({ subject, isOwn }: NotAllowed): boolean =>
    !isOwn && (subject.decision === 'denied' || skipped.includes(subject.decisionKey));
  if (incomplete.length > 0 || !notAllowed.every(isOff)) return { lines: [] };
  const nameOf = ({ subject }: NotAllowed): string =>
    'resolved' in subject ? headline(subject) : `setting ${quoted(subject.name)}`;
  const skipping = skipRefused(context, client, notAllowed, args);
  if ('stuck' in skipping)
    return { lines: [`It cannot start without ${nameOf(skipping.stuck)}, because ${visible(skipping.because)}.`] };
  const also = skipping.also ? ` That also switches off ${skipping.also}.` : '';
  return {
    flags: skipping.flags,
    lines: [`pretrust: starting without ${listOf(unique(notAllowed.map(nameOf)))}.${also}`],
  };
}

export async function guardCommand(
  earlier: Context,
  command: string,
  args: readonly string[],
  flags: GuardFlags = {},
): Promise<Outcome | number> {
  let context = earlier;
  const folder = openFolder(context, '.');
  const isPath = /[\\/]/.test(command);
  const executable = flags.shim
    ? realAgent(context, folder, command)
    : findExecutable(folder, command, isPath ? folder.root : context.host.home);
  if (flags.shim) process.env.PATH = pathWithoutFoldersNode(context, folder);
  const start = (first: readonly string[] = []): Promise<Outcome | number> | number => {
    if (process.platform !== 'win32' && !flags.shim) return handOver(command, [...first, ...args]);
    // Given a bare name, Windows would look for it in the folder first, and a shim would find itself.
    return executable || isPath ? handOver(executable ?? command, [...first, ...args]) : notStarted(command, 'ENOENT');
  };
  if (flags.shim && (!executable || (args.length === 1 && ASKS_ABOUT_ITSELF.test(args[0] ?? '')))) return start();

  // A program in the folder is no known client, whatever it is called.
  const isInFolder = !flags.shim && executable && folder.owns(executable) && folder.root !== context.host.home;
  const clients = clientsFor(isInFolder ? '' : command);
  let result = guard(folder, clients, context.snapshot);
  let skipped: string[] = [];
  if (
    flags.ask &&
    result.notAllowed.some(({ subject }) => isUndecided(subject)) &&
    process.stdin.isTTY &&
    process.stdout.isTTY
  ) {
    skipped = await review(context, result);
    context = refreshed(context);
    result = guard(openFolder(context, '.'), clients, context.snapshot);
  }
  if (result.notAllowed.length + result.incomplete.length === 0) return start();

  const skipping = flags.skipRefused
    ? withoutRefused(context, clients.length === 1 ? clients[0] : undefined, result, args, skipped)
    : { lines: [] };
  if (skipping.flags) {
    console.error(skipping.lines.join('\n'));
    return start(skipping.flags);
  }
  const help = context.snapshot.policies.flatMap(({ helpUrl }) => (helpUrl ? `Help: ${visible(helpUrl)}` : []));
  console.error([...refusal(command, result), ...skipping.lines, ...help].join('\n'));
  return result.incomplete.length > 0 ? 'incomplete' : 'findings';
}
