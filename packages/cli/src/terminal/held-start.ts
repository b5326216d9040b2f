// Whether an agent can be started without what is not allowed.

import { CannotHold, type GuardResult, type NotAllowed, ownLaunchesIn, type Place } from '@pretrust/core';
import { unique } from '@pretrust/core/model';
import { headline } from '@pretrust/core/present';
import { listOf, quoted, visible } from '@pretrust/core/text';
import { type Agent, blockStatuses, denyListEnforcers, type Held, hold } from '@pretrust/enforcement';
import { type Context, fromHome } from '@pretrust/system';
import { thisProgram } from './guarded.ts';

const nameOf = ({ subject }: NotAllowed): string =>
  'resolved' in subject ? headline(subject) : `setting ${quoted(subject.name)}`;

/** How to start the agent with only what is allowed, or else the line that says why it cannot be. */
export async function heldStart(
  context: Context,
  agent: Agent,
  { checked, notAllowed }: GuardResult,
  place: Place,
): Promise<{ held: Held } | { obstacle: string }> {
  const { client, here, args } = agent;
  const names = notAllowed.map((each) => (each.isAllowedThere ? `${nameOf(each)} (${each.why})` : nameOf(each)));
  const notice = names.length > 0 ? `Pretrust: starting without ${listOf(unique(names))}.` : undefined;
  let held: Held = { args, env: {}, without: [] };
  let because: string | undefined;
  try {
    held = await hold(context, agent, checked, thisProgram(), notice);
  } catch (error) {
    if (!(error instanceof CannotHold)) throw error;
    because = error.message;
  }
  const refuse = (obstacle: string): { obstacle: string } => {
    held.settle?.();
    return { obstacle };
  };
  const runsSome = checked.some(({ isAllowed, subject }) => isAllowed && subject.kind !== 'git');
  if (place.worktree) {
    // A held agent's programs run in the folder that was checked, and not in the new work tree.
    const [program] = [
      ...checked.flatMap(({ isAllowed, subject }) => (isAllowed && subject.kind !== 'git' ? subject : [])),
      ...ownLaunchesIn(here, [client]).filter(({ kind }) => kind === 'hook'),
    ].filter((subject) => subject.kind === 'setting' || subject.declared.command || subject.declared.url === undefined);
    const cause = because ?? (program && `${quoted(program.name)} in ${fromHome(program.file)} would not run there`);
    if (cause) return refuse(cannotTell(place.worktree, `, and ${visible(cause)}`));
  }

  const undoing = args.find((word) => client.start?.undoes?.test(word));
  const isListed = ({ directory, subject }: NotAllowed): boolean =>
    'resolved' in subject &&
    subject.kind === 'mcp-server' &&
    blockStatuses(
      denyListEnforcers(context).filter(({ target }) => target === client.name),
      directory,
    )(subject).some(({ target, state }) => target === client.name && state === 'blocked');
  for (const each of notAllowed) {
    const isUndone = undoing !== undefined && 'resolved' in each.subject && each.subject.kind === 'mcp-server';
    if (
      !isUndone &&
      (held.without.some(({ decisionKey }) => decisionKey === each.subject.decisionKey) ||
        (!each.isExtra && isListed(each)))
    )
      continue;
    if (each.subject.kind === 'git')
      return refuse(
        `It cannot start without ${nameOf(each)}, because an agent runs git. You can allow that, or switch it off with "pretrust disarm".`,
      );
    const why = isUndone
      ? `with your argument "${undoing}" it could start that all the same`
      : each.isExtra
        ? `an argument or a variable of yours makes ${client.name} load it`
        : (because ?? `${client.name} has no way to switch that off`);
    return refuse(
      `It cannot start without ${nameOf(each)}, because ${visible(why)}. You can allow that, take it out of ${visible(each.subject.file)}, or use another agent here.`,
    );
  }
  if (notice) console.error(notice);
  if (because && runsSome && client.start?.hold)
    console.error(`Pretrust: nothing is checked again during this session, because ${visible(because)}.`);
  return { held };
}

export function cannotTell(argument: string, more = ''): string {
  const advice = /^(serve|web)$/.test(argument)
    ? 'To serve folders unchecked, start the agent by its full path.'
    : 'Make or open that folder yourself, and start the agent in it.';
  return `With ${visible(argument)}, it would use a folder that Pretrust cannot check beforehand${more}. ${advice}`;
}
