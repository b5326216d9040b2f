import path from 'node:path';
import {
  CannotHold,
  canVeto,
  clientsFor,
  findConfigs,
  findExecutable,
  type GuardResult,
  guard,
  keysInWorktrees,
  NO_WALK,
  type NotAllowed,
  ownLaunchesIn,
  type Place,
  scan,
  userScope,
} from '@pretrust/core';
import {
  Failure,
  type Folder,
  groupBy,
  isLockedByPolicy,
  isUndecided,
  type Outcome,
  unique,
  uniqueBy,
} from '@pretrust/core/model';
import { commandLine, headline, type Question, questionsAbout } from '@pretrust/core/present';
import { brief, listOf, quoted, shellWord, visible } from '@pretrust/core/text';
import {
  type Agent,
  blockStatuses,
  denyListEnforcers,
  type Held,
  hold,
  PROBE,
  pathWithoutFoldersNode,
  probeAnswer,
  realAgents,
} from '@pretrust/enforcement';
import { type Context, fromHome, openContext, openFolder, orUndefined, refreshed } from '@pretrust/system';
import { version } from '../../../../package.json';
import { agentsMark, markAsGuarded, outerGuard, setVariables, thisProgram } from '../terminal/agent-shell.ts';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { handOver, notStarted } from '../terminal/hand-over.ts';
import { stopsInstall } from '../terminal/installs.ts';
import { Dialogue } from '../terminal/questions.ts';

function refusal(command: string, { notAllowed, incomplete }: GuardResult): string[] {
  const from = (directory: string, file = '.'): string =>
    visible(path.relative('.', path.resolve(directory, file)) || '.');
  const reviewable = notAllowed.filter(
    ({ subject, isOwn, isAllowedThere }) =>
      'resolved' in subject && !isLockedByPolicy(subject) && !isOwn && !isAllowedThere,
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
        .map(({ file, line, message }) => `  ${from(root, file)}:${line}: ${message}`),
    ),
    ...(incomplete.length > 0 ? ['Nothing starts until that can be read, so repair it first.'] : []),
    ...(notAllowed.some(({ subject }) => subject.policy?.verdict === 'not-listed')
      ? ['To ask for an exception: pretrust policy suggest']
      : []),
    ...unique(reviewable.map(({ directory }) => directory)).map(
      (directory) => `To decide: pretrust review --all ${shellWord(from(directory))}`,
    ),
    ...unique(notAllowed.flatMap(({ directory, isAllowedThere }) => (isAllowedThere ? directory : []))).map(
      (directory) => `To use what you allowed, start it in ${shellWord(from(directory))}`,
    ),
  ];
}

export interface GuardFlags {
  readonly ask?: boolean;
  readonly skipRefused?: boolean;
  readonly shim?: boolean;
  /** Takes the place of the start, once nothing stands in its way. */
  readonly instead?: (context: Context, checked: GuardResult['checked']) => Promise<number>;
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
  // A work tree inside the main one has its parent's launches twice, and one answer holds for both.
  const keysOf = keysInWorktrees(context.host);
  const idOf = ({ launches }: Question): string =>
    JSON.stringify(launches.map(({ decisionKey, digest }) => [keysOf(decisionKey)[0], digest]));
  const { skipped } = await Dialogue.hold(uniqueBy(questions, idOf), context);
  for (const [{ directory }] of groups) await enforceDecisions(context, directory, () => false);
  const skippedIds = new Set(skipped.map(idOf));
  return questions
    .filter((question) => skippedIds.has(idOf(question)))
    .flatMap(({ launches }) => launches.map(({ decisionKey }) => decisionKey));
}

const nameOf = ({ subject }: NotAllowed): string =>
  'resolved' in subject ? headline(subject) : `setting ${quoted(subject.name)}`;

/** How to start the agent with only what is allowed, or else the line that says why it cannot be. */
function heldStart(context: Context, agent: Agent, { checked, notAllowed }: GuardResult, place: Place): Held | string {
  const { client, here, args } = agent;
  const names = notAllowed.map((each) => (each.isAllowedThere ? `${nameOf(each)} (${each.why})` : nameOf(each)));
  const notice = names.length > 0 ? `Pretrust: starting without ${listOf(unique(names))}.` : undefined;
  let held: Held = { args, env: {}, without: [] };
  let because: string | undefined;
  try {
    held = hold(context, agent, checked, thisProgram(), notice);
  } catch (error) {
    if (!(error instanceof CannotHold)) throw error;
    because = error.message;
  }
  const refuse = (why: string): string => {
    held.settle?.();
    return why;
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
    !checked.some(({ decisionKey, isExtra }) => isExtra && decisionKey === subject.decisionKey) &&
    blockStatuses(
      denyListEnforcers(context).filter(({ target }) => target === client.name),
      directory,
    )(subject).some(({ target, state }) => target === client.name && state === 'blocked');
  for (const each of notAllowed) {
    const isUndone = undoing !== undefined && 'resolved' in each.subject && each.subject.kind === 'mcp-server';
    if (
      !isUndone &&
      (held.without.some(({ decisionKey }) => decisionKey === each.subject.decisionKey) || isListed(each))
    )
      continue;
    const why = isUndone
      ? `with your argument "${undoing}" it could start that all the same`
      : (because ?? `${client.name} has no way to switch that off`);
    return refuse(
      `It cannot start without ${nameOf(each)}, because ${visible(why)}. You can allow that, take it out of ${visible(each.subject.file)}, or use another agent here.`,
    );
  }
  if (notice) console.error(notice);
  if (because && runsSome && client.start?.hold)
    console.error(`Pretrust: nothing is checked again during this session, because ${visible(because)}.`);
  return held;
}

function cannotTell(argument: string, more = ''): string {
  const advice = /^(serve|web)$/.test(argument)
    ? 'To serve folders unchecked, start the agent by its full path.'
    : 'Make or open that folder yourself, and start the agent in it.';
  return `With ${visible(argument)}, it would use a folder that Pretrust cannot check beforehand${more}. ${advice}`;
}

/** More wrappers than this of one name are a loop. */
const MOST_WRAPPERS = 8;

export async function guardCommand(
  earlier: Context,
  command: string,
  args: readonly string[],
  flags: GuardFlags = {},
): Promise<Outcome | number> {
  const { tried, before, policies: inherited } = outerGuard(command);
  const given = earlier.snapshot.policies.flatMap(({ scope, files }) => (scope === 'file' ? files : []));
  const policies = unique([...inherited, ...given]);
  let context = inherited.length > 0 ? openContext({ store: earlier.store.directory, policy: policies }) : earlier;
  const cwd = openFolder(context, '.');
  const isPath = /[\\/]/.test(command);
  const onPath = flags.shim ? realAgents(context, cwd, command) : [];
  const executable = flags.shim
    ? (onPath.find((file) => !tried.includes(file)) ?? onPath.at(-1))
    : findExecutable(cwd, command, isPath ? cwd.root : context.host.home);
  if (flags.shim && args.join() === PROBE) {
    console.log(probeAnswer(version, onPath[0]));
    return 'clean';
  }
  if (tried.length > MOST_WRAPPERS)
    throw new Failure(`${executable} only leads back to Pretrust's shim; is ${command} itself installed?`);
  if (flags.shim) process.env.PATH = pathWithoutFoldersNode(context, cwd);
  const start = async (held: Partial<Held> = {}): Promise<Outcome | number> => {
    const replaced = Object.fromEntries(Object.keys(held.env ?? {}).map((name) => [name, process.env[name] ?? null]));
    markAsGuarded(command, { before: { ...before, ...replaced }, policies, tried: [...tried, executable ?? command] });
    setVariables(held.env ?? {});
    // Given a bare name, Windows would look for it in the folder first, and a shim would find itself.
    const program =
      process.platform !== 'win32' && !flags.shim ? command : (executable ?? (isPath ? command : undefined));
    return program === undefined ? notStarted(command, 'ENOENT') : handOver(program, held.args ?? args, held.settle);
  };

  // A program in the folder is no known client, whatever it is called.
  const isInFolder = !flags.shim && executable && cwd.owns(executable) && cwd.root !== context.host.home;
  const clients = clientsFor(isInFolder ? '' : command);
  const [client] = clients.length === 1 ? clients : [];
  const line = args.join(' ');
  const isHarmless = client && (ASKS_ABOUT_ITSELF.test(line) || client.start?.startsNothing?.test(line));
  const isGuardedAlready = tried.length > 0 && client?.start?.hold;
  if ((flags.shim && !executable) || isHarmless || isGuardedAlready) return flags.instead?.(context, []) ?? start();
  if (!client && stopsInstall(context, cwd, command, args)) return 'findings';

  // An outer agent's stand-ins are not the user's own settings.
  setVariables(before);
  const place = client?.start?.placeOf?.(args, cwd, userScope(client, context.host).directory) ?? {};
  const check = (): [Folder, GuardResult] => {
    const here = openFolder(context, place.directory ?? '.');
    // An agent goes by the real path of its folder.
    const real = here.root === here.realRoot ? here : openFolder(context, here.realRoot);
    return [real, guard(real, clients, context.snapshot, place)];
  };
  let [here, result] = check();
  let skipped: string[] = [];
  const hasQuestion =
    !place.unknown && result.incomplete.length === 0 && result.notAllowed.some(({ subject }) => isUndecided(subject));
  if (hasQuestion && flags.ask && !agentsMark() && process.stdin.isTTY && process.stdout.isTTY) {
    skipped = await review(context, result);
    context = refreshed(context);
    [here, result] = check();
  }

  const { notAllowed, incomplete } = result;
  // To leave out a hook that the user has allowed to veto would leave the agent less protected.
  const isOff = ({ subject, isOwn, isAllowedThere }: NotAllowed): boolean =>
    flags.skipRefused === true &&
    !isOwn &&
    (isAllowedThere
      ? 'resolved' in subject && !canVeto(subject)
      : subject.decision === 'denied' || skipped.includes(subject.decisionKey));
  for (const each of notAllowed)
    orUndefined(() =>
      context.store.log.add({ event: 'refused', folder: each.directory, name: each.subject.name, reason: each.why }),
    );
  let obstacle = place.unknown && cannotTell(place.unknown);
  if (!obstacle && incomplete.length === 0 && notAllowed.every(isOff)) {
    if (flags.instead) return flags.instead(context, result.checked);
    const held =
      client && executable ? heldStart(context, { client, executable, here, args }, result, place) : undefined;
    if (typeof held === 'object' || notAllowed.length + (held?.length ?? 0) === 0)
      return start(typeof held === 'object' ? held : {});
    obstacle = held ?? 'Pretrust does not know this command, and so cannot start it with a part of a project.';
  }
  const help = context.snapshot.policies.flatMap(({ helpUrl }) => (helpUrl ? `Help: ${visible(helpUrl)}` : []));
  console.error([...refusal(command, result), ...(obstacle ? [obstacle] : []), ...help].join('\n'));
  return incomplete.length > 0 ? 'incomplete' : 'findings';
}
