// What the hook that `setup` installs adds to opening a shell, and to each of its prompts.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { fish, zsh } from '../scripts/tools/programs.mjs';
import { CLI, ENV, folderWith, medians, printTable } from './support.mjs';

const PROMPTS = 100;
/** What each shell runs between two commands. */
const SHELLS = [
  { program: '/bin/bash', prompt: 'eval "$PROMPT_COMMAND"' },
  { program: zsh(), prompt: 'for hook in $precmd_functions $preexec_functions; do $hook; done' },
  { program: fish(), prompt: 'functions -q _pretrust_first; and _pretrust_new_agents; emit fish_preexec' },
];

// A developer's PATH is long, and each prompt searches it for agents that have been installed since.
const directories = [
  ...SHELLS.map(({ program }) => path.dirname(program)),
  ...Array.from({ length: 12 }, () => folderWith()),
];
const PATH = [...directories, ENV.PATH].join(path.delimiter);
const [plain, hooked] = [
  { PATH, HOME: folderWith() },
  { PATH, HOME: folderWith() },
];
execFileSync(process.execPath, [CLI, 'setup', '--yes'], { cwd: hooked.HOME, env: hooked });

const runs = SHELLS.flatMap(({ program, prompt }) =>
  [1, 1 + PROMPTS].flatMap((count) =>
    [plain, hooked].map((env) => ({
      argv: [program, '-ic', `${`${prompt}\n`.repeat(count)}true`],
      cwd: env.HOME,
      env,
    })),
  ),
);
const [bare = 0, ...times] = medians([{ argv: [process.execPath, '-e', '0'] }, ...runs], 21);
printTable([
  ['Shell', 'Opening it, with its first prompt', `Times \`node -e 0\` (${bare.toFixed(0)} ms)`, 'Each prompt', 'Times'],
  ...SHELLS.map(({ program }, index) => {
    const [once = 0, onceHooked = 0, many = 0, manyHooked = 0] = times.slice(4 * index);
    const opening = onceHooked - once;
    const added = [opening, (manyHooked - many - opening) / PROMPTS];
    return [
      path.basename(program),
      ...added.flatMap((time) => [
        `${time.toFixed(1)} ms`,
        `${(time / bare).toFixed(2)}${time < bare / 4 ? '' : ', **missed**'}`,
      ]),
    ];
  }),
]);
