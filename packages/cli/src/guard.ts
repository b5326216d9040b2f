// The way in for `guard` with nothing but switches before its `--`, and for the `check` that it puts before each hook.
import { openContext } from '@pretrust/system';
import { checkCommand } from './commands/check.ts';
import { guardCommand } from './commands/guard.ts';
import { exitWith, fail } from './exit.ts';

export async function main(args: readonly string[]): Promise<void> {
  const has = (flag: string): boolean => args.slice(0, args.indexOf('--')).includes(flag);
  const [command = '', ...rest] = args.slice(args.indexOf('--') + 1);
  const flags = { ask: has('--ask'), skipRefused: has('--skip-refused'), shim: has('--shim') };
  try {
    exitWith(
      await (args[0] === 'check'
        ? checkCommand(args[1] ?? '', args.slice(3))
        : guardCommand(openContext(), command, rest, flags)),
    );
  } catch (error) {
    fail(error);
  }
}
