import { programName } from './executables.ts';

const RUNNERS = ['node', 'nodejs', 'npx', 'pnpx', 'bunx'];

/** How many words of a command line are `pretrust run ... --`, in any of its spellings. Zero when it is not wrapped. */
export function relayPrefixLength(argv: readonly string[]): number {
  const isRunner = RUNNERS.includes(programName(argv[0] ?? ''));
  const at = isRunner ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const isPretrust = /^pretrust(\.cjs|@[\w.]+)?$/.test(programName(argv[at] ?? ''));
  return isPretrust && argv[at + 1] === 'run' ? argv.indexOf('--', at) + 1 : 0;
}
