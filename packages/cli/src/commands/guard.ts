import path from 'node:path';
import {
  CLIENTS,
  canVeto,
  clientsFor,
  findExecutable,
  type GuardResult,
  guard,
  type NotAllowed,
  type Place,
  userScope,
} from '@pretrust/core';
import { Failure, type Folder, isUndecided, type Outcome, sha256, unique } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';
import { type Held, PROBE, pathWithoutFoldersNode, probeAnswer, realAgents, sessionsIn } from '@pretrust/enforcement';
import { agentsMark, type Context, openContext, openFolder, orUndefined, refreshed } from '@pretrust/system';
import { version } from '../../../../package.json';
import { installRefusal, refusal } from '../formats/refusal.ts';
import { askBeforeStart } from '../terminal/ask-before-start.ts';
import { markAsGuarded, outerGuard, setVariables } from '../terminal/guarded.ts';
import { handOver, notStarted } from '../terminal/hand-over.ts';
import { cannotTell, heldStart } from '../terminal/held-start.ts';
import { stoppedInstall } from '../terminal/installs.ts';

export interface GuardFlags {
  readonly ask?: boolean;
  readonly skipRefused?: boolean;
  readonly shim?: boolean;
  /** Takes the place of the start, once nothing stands in its way. */
  readonly instead?: (context: Context, checked: GuardResult['checked']) => Promise<number>;
}

const ASKS_ABOUT_ITSELF = /^(--version|--help|-h)$/;
const UNKNOWN_COMMAND = 'Pretrust does not know this command, and so cannot start it with a part of a project.';

/** More wrappers than this of one name are a loop. */
const MOST_WRAPPERS = 8;

const hashOf = (place: Place): string => sha256(JSON.stringify(place));

export async function guardCommand(
  earlier: Context,
  command: string,
  typed: readonly string[],
  flags: GuardFlags = {},
): Promise<Outcome | number> {
  const { tried, before, policies: inherited, place: checkedPlace } = outerGuard(command);
  let args = typed;
  const given = earlier.snapshot.policies.flatMap(({ scope, files }) => (scope === 'file' ? files : []));
  const policies = unique([...inherited, ...given]);
  let context = inherited.length > 0 ? openContext({ store: earlier.store.directory, policy: policies }) : earlier;
  const cwd = openFolder(context, '.');
  const isPath = /[\\/]/.test(command);
  const onPath = flags.shim ? realAgents(context, cwd, command) : [];
  const executable = flags.shim
    ? (onPath.find((file) => !tried.includes(file)) ?? onPath.at(-1))
    : findExecutable(cwd, command, isPath || process.platform !== 'win32' ? cwd.root : context.host.home);
  if (flags.shim && args.join() === PROBE) {
    console.log(probeAnswer(version, onPath[0]));
    return 'clean';
  }
  if (tried.length > MOST_WRAPPERS)
    throw new Failure(`${executable} only leads back to Pretrust's shim; is ${command} itself installed?`);
  if (flags.shim) process.env.PATH = pathWithoutFoldersNode(context, cwd);
  // A program in the folder is no known client, whatever it is called.
  const isInFolder = !flags.shim && executable && cwd.owns(executable) && !cwd.isHome(cwd.root);
  const clients = clientsFor(isInFolder ? '' : command);
  const [client] = clients === CLIENTS ? [] : clients;
  const placeFor = (words: readonly string[]): Place =>
    client?.start?.placeOf?.(words, cwd, userScope(client, context.host).directory) ?? {};
  const start = async (held: Partial<Held> = {}): Promise<Outcome | number> => {
    const replaced = Object.fromEntries(Object.keys(held.env ?? {}).map((name) => [name, process.env[name] ?? null]));
    setVariables(held.env ?? {});
    markAsGuarded(command, {
      before: { ...before, ...replaced },
      policies,
      tried: [...tried, executable ?? command],
      place: hashOf(placeFor(held.args ?? args)),
    });
    // Given a bare name, Windows would look for it in the folder first, and a shim would find itself.
    const program =
      process.platform !== 'win32' && !flags.shim ? command : (executable ?? (isPath ? command : undefined));
    return program === undefined ? notStarted(command, 'ENOENT') : handOver(program, held.args ?? args, held.settle);
  };

  // A prompt such as "install dependencies" is one argument, and must not pass for two.
  const line = args.map((word) => word.replace(/\s/g, '\0')).join(' ');
  const isHarmless = client && (ASKS_ABOUT_ITSELF.test(line) || client.start?.startsNothing?.test(line));
  // A wrapper may have added an argument that names another folder or config.
  const isGuardedAlready = tried.length > 0 && client?.start?.hold && checkedPlace === hashOf(placeFor(args));
  if ((flags.shim && !executable) || isHarmless || isGuardedAlready) return flags.instead?.(context, []) ?? start();
  const install = !client && stoppedInstall(context, cwd, command, args);
  if (install) {
    console.error(installRefusal(command, args, install).join('\n'));
    return install.report.complete ? 'findings' : 'incomplete';
  }

  // An outer guard's stand-ins are not the user's own settings, and neither are the files that its arguments name.
  setVariables(before);
  if (tried.length > 0) args = args.filter((word) => !word.includes(`=${sessionsIn(context)}${path.sep}`));
  const place = placeFor(args);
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
    skipped = await askBeforeStart(context, result);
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
  const refuse = (...obstacles: string[]): Outcome => {
    const help = context.snapshot.policies.flatMap(({ helpUrl }) => (helpUrl ? `Help: ${visible(helpUrl)}` : []));
    console.error([...refusal(command, result), ...obstacles, ...help].join('\n'));
    return incomplete.length > 0 ? 'incomplete' : 'findings';
  };
  if (place.unknown) return refuse(cannotTell(place.unknown));
  if (incomplete.length > 0 || !notAllowed.every(isOff)) return refuse();
  if (flags.instead) return flags.instead(context, result.checked);
  if (!client || !executable) return notAllowed.length === 0 ? start() : refuse(UNKNOWN_COMMAND);
  const agent = { client, executable, here, typedRoot: path.resolve(place.directory ?? '.'), args };
  const outcome = await heldStart(context, agent, result, place);
  return 'held' in outcome ? start(outcome.held) : refuse(outcome.obstacle);
}
