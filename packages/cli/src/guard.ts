// The way in for `guard` with nothing but switches before its `--`.
import { openContext } from '@pretrust/system';
import { guardCommand } from './commands/guard.ts';
import { exitWith, fail } from './exit.ts';

export async function main(args: readonly string[]): Promise<void> {
  const has = (flag: string): boolean => args.slice(0, args.indexOf('--')).includes(flag);
  const [command = '', ...rest] = args.slice(args.indexOf('--') + 1);
  const flags = { ask: has('--ask'), skipRefused: has('--skip-refused'), shim: has('--shim') };
  try {
    exitWith(await guardCommand(openContext(), command, rest, flags));
  } catch (error) {
    fail(error);
  }
}
