// Programs that only start another one.

import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import { shellWord } from '../../text/visible.ts';
import { firstIs, hasWord, valueAfter } from '../process/arguments.ts';
import type { Program } from '../process/process.ts';
import { concat, derived, literal, NOTHING, type Value, withText } from '../process/values.ts';

/** `skip` counts the operands that come before the command. */
function wrapper(valued = '', skip = 0): Program {
  const grammar = { valued: setOf(valued) };
  return ({ args, stdin, process }) => {
    const words = parseOptions(args, grammar).operands.slice(skip);
    const first = words.findIndex((word) => !process.assign(word));
    return first < 0 ? literal('') : process.run(words.slice(first), stdin);
  };
}

/** Tools that take their own arguments up to `--`, as in `op run -- COMMAND`. */
export const afterDashes: Program = ({ args, stdin, process }) => {
  const dashes = args.findIndex(({ text }) => text === '--');
  if (dashes >= 0) return process.run(args.slice(dashes + 1), stdin);
  // What it prints sets variables, and is meant for `eval`.
  return firstIs(args, /^(activate|env|shellenv)$/) ? literal('') : undefined;
};

/** `env $(base64 -d secrets) server` is a common way to set variables. */
function markLikelyVariables(operands: readonly Value[]): readonly Value[] {
  const start = operands.findIndex(({ text }) => !/^\w+=/.test(text));
  const word = operands[start];
  if (!word?.payload || operands.slice(start).every(({ payload }) => payload)) return operands;
  return operands.with(start, { ...word, payload: { ...word.payload, mayBeVariables: true } });
}

const STARTS_COMMAND = /^(exec|run|shell|develop|enter|activate|--)$/;
const RUNS_BY_VERB = /^((pnpm|yarn) dlx|(docker|podman|pipx|deno|mise) run|npm exec|bun x|uv tool)$/;
/** After a runner's name, these show that the name is not just some option's value. */
const ONLY_FOR_RUNNER = /^(-y|--yes|--(package|from)(=.*)?|@[\w.-]+\/.+|\w[\w.-]*(@|==).+|\w[\w.-]*mcp.*|mcp-.+)$/;

/** The commands that plainly start among the arguments of a program that is not known, as in `nix develop -c npx docs`. */
export function wrappedIn(args: readonly Value[]): (readonly Value[])[] {
  const verb = args.findIndex(({ text }) => STARTS_COMMAND.test(text));
  const next = (index: number): string => args[index + 1]?.text ?? '';
  const ofRunner = args.findIndex(({ text }, index) => {
    if (/^(ba|z)?sh$/.test(text)) return /^-l?c$/.test(next(index));
    return /^(npx|pnpx|bunx|uvx)$/.test(text) && (ONLY_FOR_RUNNER.test(next(index)) || (verb >= 0 && verb < index));
  });
  // Either may be only an argument of the other.
  const ofVerb = args.findIndex(({ text }, index) => RUNS_BY_VERB.test(`${text} ${next(index)}`));
  return [ofVerb, ofRunner].flatMap((start) => (start < 0 ? [] : [args.slice(start)]));
}

const ENV = { valued: setOf('-u --unset -C --chdir -S --split-string -P -a --argv0') };
const XARGS = { valued: setOf('-I -n -P -L -d -E -s -a') };
const STRING_COMMAND = { valued: setOf('-c --command --run -s -w -E'), mixed: true };

export const wrappers: Record<string, Program> = {
  'nohup setsid exec builtin busybox unbuffer caffeinate chronic cross-env winpty corepack': wrapper('-a'),
  'sudo doas pkexec': wrapper('-u -g -h -p -C -D -R -T -U --user --group --chdir'),
  'nice ionice stdbuf time xvfb-run': wrapper('-n -c -i -o -e -f -s --adjustment'),
  'timeout gtimeout taskset chroot': wrapper('-k -s --signal --kill-after', 1),
  'op doppler infisical dotenv dotenv-cli dotenvx mcpo aws-vault pretrust': afterDashes,
  fnm: (call) =>
    firstIs(call.args, /^exec$/) ? wrapper('--using')({ ...call, args: call.args.slice(1) }) : afterDashes(call),
  direnv: (call) => (call.args[0]?.text === 'exec' ? wrapper('', 2)(call) : undefined),
  'bundle volta asdf': (call) =>
    firstIs(call.args, /^(exec|run)$/)
      ? wrapper('--node --npm --pnpm --yarn --env')({ ...call, args: call.args.slice(1) })
      : undefined,
  command: (call) => (firstIs(call.args, /^-[vV]$/) ? (call.args[1] ?? NOTHING) : wrapper()(call)),

  env: (call) => {
    const { args, stdin, process } = call;
    const parsed = parseOptions(args, ENV);
    process.chdir(parsed.last('-C', '--chdir'));
    const line = parsed.last('-S', '--split-string');
    const words = parsed.operands.map((word) => withText(word, shellWord));
    if (line) return process.runLine(concat([line, ...words], ' '), stdin);
    if (parsed.operands.length === 0) return { ...NOTHING, carries: ['*'] };
    const operands = parsed.operands.filter(({ text }, index) => index > 0 || text !== '-');
    return wrapper()({ ...call, args: markLikelyVariables(operands) });
  },

  'su runuser script flock nix-shell watch': (call) => {
    const parsed = parseOptions(call.args, STRING_COMMAND);
    const line = parsed.last('-c', '--command', '--run');
    if (line) return call.process.runLine(line, call.stdin);
    return /^(flock|watch)$/.test(call.name) ? wrapper('-w -E -n', call.name === 'flock' ? 1 : 0)(call) : undefined;
  },

  xargs: ({ args, stdin, process }) => {
    const parsed = parseOptions(args, XARGS);
    const input = derived(stdin);
    const marker = parsed.last('-I')?.text || undefined;
    if (!marker) return process.run([...parsed.operands, input]);
    const filled = ({ text }: Value): Value[] => text.split(marker).flatMap((piece) => [input, literal(piece)]);
    return process.run(parsed.operands.map((word) => concat(filled(word).slice(1))));
  },

  find: ({ args, process }) => {
    const start = args.findIndex(({ text }) => /^-(exec|ok)(dir)?$/.test(text));
    const found = concat([args[0] ?? literal('.'), { text: '/$FOUND', known: false }]);
    const command = args.slice(start + 1).filter(({ text }) => text !== ';' && text !== '+');
    if (start < 0) return undefined;
    const wanted = valueAfter(args, /^-name$/)?.text.replace(/^.*\*/, '') ?? '';
    const top = process.path(args[0]?.text ?? '.') ?? '';
    const fetched = process.trace
      .allWritten()
      .filter(([file, { payload }]) => payload && file.startsWith(top) && file.endsWith(wanted));
    const run = (file: Value): Value => process.run(command.map((word) => (word.text === '{}' ? file : word)));
    return derived(...fetched.map(([file]) => run(literal(file))), run(found));
  },

  // Each argument with a space in it is a command line.
  'concurrently cross-env-shell tmux screen watchexec': ({ name, args, process }) => {
    const isLine = ({ text }: Value): boolean => /\s/.test(text) || (name === 'concurrently' && /^[\w./]/.test(text));
    const spelledOut = (text: string): string => text.replace(/^(npm|pnpm|yarn):/, '$1 run ');
    for (const line of args.filter(isLine)) process.runLine(withText(line, spelledOut));
  },

  // Without `--exec`, WSL hands the rest to the default shell.
  wsl: ({ args, stdin, process }) => {
    const parsed = parseOptions(args, { valued: setOf('-d --distribution -u --user --cd --shell-type') });
    const { operands } = parsed;
    const isDirect = parsed.has('-e', '--exec') || (operands.length > 1 && !hasWord(operands, /^[|;&]+$/));
    return isDirect ? process.run(operands, stdin) : process.runCode('shell', concat(operands, ' '), { stdin });
  },

  'run-parts': ({ args, process }) => process.runFile(concat([...args.slice(-1), literal('/*')])),

  'start start-process saps invoke-item': ({ args, process }) =>
    process.run(
      args.filter(({ text }) => !/^(\/\w+|-(filepath|argumentlist|wait|nonewwindow|windowstyle)|hidden|)$/i.test(text)),
    ),
};
