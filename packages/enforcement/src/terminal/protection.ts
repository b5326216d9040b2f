// The one answer to "is this agent guarded when its name is typed?".

import path from 'node:path';
import { CLIENTS, findExecutable, programName } from '@pretrust/core';
import { environmentValue, unique } from '@pretrust/core/model';
import { type Context, fromHome, openFolder } from '@pretrust/system';
import { denyListEnforcers } from '../agents/enforcer.ts';
import { AGENTS, installedAgents, isShim, shimFolder } from '../agents/shims.ts';
import type { Protection } from '../model/protection.ts';
import { askShell, type Occasion, occasionsOf, type Resolution } from './probe.ts';
import { loginShell, type Shell, shellsOf } from './shells.ts';

type Fault = Pick<Protection, 'reason' | 'fix'>;

const SET_UP = 'Run "pretrust setup".';

/** What a shim prints for the probe: its version, and whether there is an agent behind it. */
const ANSWER = /^pretrust \S+ guards (.*)$/;
export const probeAnswer = (version: string, agent = ''): string => `pretrust ${version} guards ${agent}`;

function faultIn(
  name: string,
  where: string,
  isSetUp: boolean,
  { shadow, file, answer, isHookDisplaced }: Resolution,
): Fault | undefined {
  if (shadow)
    return {
      reason: `in ${where} its name is ${shadow}, which can start it without the shim`,
      fix: `Remove that, or make it ${where.endsWith('fish') ? 'an abbreviation' : 'an alias'} that starts with "${name}".`,
    };
  if (file === undefined) return undefined;
  if (answer === undefined)
    return {
      reason: `in ${where} PATH leads to ${fromHome(file)} and not to a shim`,
      fix: isSetUp ? `${SET_UP} If that changes nothing, a start-up file returns before Pretrust's block.` : SET_UP,
    };
  if (!ANSWER.test(answer))
    return { reason: `in ${where} its shim cannot start Pretrust, and so starts nothing`, fix: SET_UP };
  return isHookDisplaced
    ? { reason: `in ${where} Pretrust's hook is not last in PROMPT_COMMAND, so the shim can be displaced`, fix: SET_UP }
    : undefined;
}

/** What the shell that started this process would find, apart from its aliases and functions. */
function faultHere(context: Context, name: string): Fault | undefined {
  const here = openFolder(context, '.');
  const file = findExecutable(here, name, here.root);
  return file === undefined || (isShim(here, file) && (file.startsWith(shimFolder(context)) || !here.supplies(file)))
    ? undefined
    : { reason: `in this shell PATH leads to ${fromHome(file)} and not to a shim`, fix: 'Open a new terminal.' };
}

/**
 * `new shells` are all of the user's, started without the shims that this process may have inherited. `this shell` is
 * the login shell with this process's PATH, and `both` adds that PATH to the first.
 */
export async function agentProtections(
  context: Context,
  scope: 'new shells' | 'this shell' | 'both',
): Promise<Protection[]> {
  const folder = openFolder(context, '.');
  // The shells must run nothing of the folder's. A program of its that hides a shim is a fault of this shell alone.
  const inherited = (environmentValue(context.host, 'PATH') ?? '')
    .split(path.delimiter)
    .filter(
      (directory) =>
        directory.startsWith(shimFolder(context)) || !folder.supplies(path.resolve(context.host.home, directory)),
    );
  const fresh = inherited.filter((directory) => !directory.startsWith(shimFolder(context)));
  const shells = shellsOf(context);
  const starts = (scope === 'this shell' ? shells.slice(0, 1) : shells).flatMap((shell) =>
    (scope === 'this shell' ? (['a terminal'] as const) : occasionsOf(shell)).map((occasion): [Shell, Occasion] => [
      shell,
      occasion,
    ]),
  );
  const answers = await Promise.all(
    starts.map(async ([shell, occasion]) => ({
      where: `${occasion} with ${shell.name}`,
      found: await askShell(
        context,
        shell,
        occasion,
        (scope === 'this shell' ? inherited : fresh).join(path.delimiter),
      ),
    })),
  );
  const isAgent = ({ file, answer = `pretrust - guards ${file}` }: Resolution): boolean =>
    file === undefined || ANSWER.exec(answer)?.[1] !== '';
  const seen = answers.flatMap(({ found = [] }) =>
    [...found].flatMap(([name, resolution]) => (isAgent(resolution) && (resolution.file || isKnown(name)) ? name : [])),
  );
  const names = unique([...installedAgents(context), ...seen]);
  const login = loginShell(context);
  const isAsked = context.host.platform !== 'win32' && shells.some(({ name }) => name === programName(login));
  const lists = denyListEnforcers(context);
  const isSetUp = context.host.stat(shimFolder(context)) !== undefined;

  function isKnown(name: string): boolean {
    // An alias can be all that leads to an agent, but `q` or `agent` is more often someone's own shorthand.
    const { homes = [] } = CLIENTS.find(({ programs }) => programs.includes(name)) ?? {};
    return homes.some((home) => context.host.stat(path.join(context.host.home, home)));
  }

  return AGENTS.filter((name) => names.includes(name)).map((name) => {
    const inShells = answers.map(({ where, found }) =>
      found
        ? faultIn(name, where, isSetUp, found.get(name) ?? {})
        : {
            reason: `${where} did not answer`,
            fix: 'See that its start-up files neither wait for input nor "exec" another program.',
          },
    );
    const inLists = lists
      .filter(({ client }) => client.programs.includes(name))
      .map((list) => list.fault())
      .map((reason) =>
        reason ? { reason, fix: 'Repair the file if need be, and run "pretrust enforce".' } : undefined,
      );
    const here = scope !== 'new shells' || !isAsked ? faultHere(context, name) : undefined;
    const fault = [...inShells, here, ...inLists].find(Boolean);
    return { name, protected: !fault, reason: fault?.reason ?? 'its name leads to a working shim', fix: fault?.fix };
  });
}
