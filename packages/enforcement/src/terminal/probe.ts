// Asks a real shell what each agent's name leads to, and a shim whether it works. No agent is started.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { quotedForSh } from '@pretrust/core/text';
import type { Context } from '@pretrust/system';
import { MARK } from '../agents/launcher.ts';
import { AGENTS, PROBE } from '../agents/shims.ts';
import { fishConfig, type Shell } from './shells.ts';

const TIMEOUT_MS = 30_000;
/** Starts each line of the answer, since a start-up file may print anything. */
const TAG = '@pretrust';

/** How a shell is started. */
const OCCASIONS = { 'a terminal': '-ic', 'a login shell': '-lic', 'a login script': '-lc', 'a script': '-c' } as const;
export type Occasion = keyof typeof OCCASIONS;

/** For a script, bash reads no start-up file, and keeps the PATH that it is given. */
export const occasionsOf = ({ name }: Shell): Occasion[] =>
  (Object.keys(OCCASIONS) as Occasion[]).filter((occasion) => occasion !== 'a script' || name !== 'bash');

export interface Resolution {
  /** An alias that only adds arguments to the name is not one. */
  readonly shadow?: 'an alias' | 'a function' | undefined;
  readonly file?: string | undefined;
  /** What the file answered, if it is a shim. */
  readonly answer?: string | undefined;
  /** Something else has the last word on PATH before a command, and may use it in some folders only. */
  readonly isHookDisplaced?: boolean;
}

/** Each runs what the shell runs before a prompt, and defines `alias_of` and `file_of`. */
const PRELUDES = {
  bash: `unset HISTFILE; set +eu
    case $- in *i*) for hook in "\${PROMPT_COMMAND[@]}"; do eval "$hook"; done >/dev/null 2>&1
      case "\${preexec_functions[*]} \${PROMPT_COMMAND[*]}" in
        *_pretrust_first*) _pretrust_first ;;
        *"$_pretrust_entry") ;;
        *) printf '\\n${TAG} displaced\\n' ;;
      esac ;;
    esac
    alias_of() { shopt -q expand_aliases && text=$(builtin alias "$1") && eval "text=\${text#*=}" && printf %s "\${text//$'\\n'/;}"; }
    file_of() { builtin type -P "$1"; }`,
  zsh: `unset HISTFILE; unsetopt err_return err_exit no_unset
    case $- in *i*) for hook in precmd $precmd_functions \${(M)preexec_functions:#_pretrust_first}; do $hook; done >/dev/null 2>&1 ;; esac
    alias_of() { print -rn -- "\${aliases[$1]//$'\\n'/;}"; }
    file_of() { builtin whence -p "$1"; }`,
};

const scriptFor = ({ name }: Shell): string =>
  name === 'fish'
    ? `status is-interactive; and functions -q _pretrust_new_agents; and _pretrust_new_agents
      status is-interactive; and emit fish_preexec >/dev/null 2>&1
      for name in ${AGENTS.join(' ')}
        functions -q $name; and printf '\\n${TAG} %s function\\n' $name
        abbr -q $name; and printf '\\n${TAG} %s alias %s\\n' $name (abbr --show | string replace -rf "^abbr -a (-U )?-- $name '?" ''; or echo other)
        set -l file (command -s $name); or continue
        printf '\\n${TAG} %s file %s\\n' $name $file
        head -c 200 $file | grep -qF '${MARK}'; and printf '${TAG} %s answer %s\\n' $name ($file ${PROBE} 2>/dev/null | string collect)
      end
      printf '\\n${TAG} done\\n'`
    : `${PRELUDES[name]}
      for name in ${AGENTS.join(' ')}; do
        typeset -f "$name" >/dev/null && printf '\\n${TAG} %s function\\n' "$name"
        builtin alias "$name" >/dev/null 2>&1 && printf '\\n${TAG} %s alias %s\\n' "$name" "$(alias_of "$name")"
        file=$(file_of "$name") || continue
        printf '\\n${TAG} %s file %s\\n' "$name" "$file"
        command head -c 200 "$file" | command grep -qF ${quotedForSh(MARK)} && printf '${TAG} %s answer %s\\n' "$name" "$("$file" ${PROBE} 2>/dev/null)"
      done
      printf '\\n${TAG} done\\n'`;

/** At its first run fish makes its directories, which to ask it a question must not leave in the home. */
function scratchHomes(context: Context, scratch: string): Record<string, string> {
  const { home, env } = context.host;
  const hasRun = fs.existsSync(path.join(env.XDG_DATA_HOME || path.join(home, '.local/share'), 'fish'));
  if (hasRun) return {};
  const config = fishConfig(context);
  fs.mkdirSync(path.join(scratch, 'fish'));
  for (const name of fs.existsSync(config) ? fs.readdirSync(config) : [])
    fs.symlinkSync(path.join(config, name), path.join(scratch, 'fish', name));
  return {
    XDG_CONFIG_HOME: scratch,
    XDG_DATA_HOME: path.join(scratch, 'data'),
    XDG_CACHE_HOME: path.join(scratch, 'cache'),
  };
}

type Command = readonly [program: string, ...args: string[]];

/** A start-up file can test for a terminal, which `script` gives the shell wherever it is installed. */
function inTerminal(command: Command, SHELL = ''): Command {
  const through = (words: readonly string[]): Command =>
    process.platform === 'linux'
      ? [
          '/usr/bin/env',
          'SHELL=/bin/sh',
          '/usr/bin/script',
          '-qec',
          `exec ${words.map(quotedForSh).join(' ')}`,
          '/dev/null',
        ]
      : ['/usr/bin/script', '-q', '/dev/null', ...words];
  const [program, ...args] = through(['/bin/sh', '-c', ':']);
  // TMUX keeps a start-up file from opening a session that would outlive the question.
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0
    ? through(['/usr/bin/env', `SHELL=${SHELL}`, 'TMUX=/dev/null', ...command])
    : command;
}

/** By the agent's name. Undefined if the shell did not get to the end of the question. */
export async function askShell(
  context: Context,
  shell: Shell,
  occasion: Occasion,
  PATH: string,
): Promise<Map<string, Resolution> | undefined> {
  const { home, env } = context.host;
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-shell-'));
  try {
    // To a file, because what a start-up file leaves running, such as ssh-agent, would keep a pipe open.
    const output = fs.openSync(path.join(scratch, 'output'), 'w');
    const command: Command = [shell.program, OCCASIONS[occasion], scriptFor(shell)];
    const [program, ...args] = occasion.endsWith('script') ? command : inTerminal(command, env.SHELL);
    const child = spawn(program, args, {
      cwd: home,
      env: { ...env, PATH, ...(shell.name === 'fish' && scratchHomes(context, scratch)) },
      stdio: ['ignore', output, 'ignore'],
      // In a session of its own, an interactive shell cannot take over the terminal.
      detached: process.platform !== 'win32',
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    fs.closeSync(output);
    await once(child, 'exit');
    return resolutionsIn(fs.readFileSync(path.join(scratch, 'output'), 'utf8').replaceAll('\r', ''));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function resolutionsIn(output: string): Map<string, Resolution> | undefined {
  const found = new Map<string, Resolution>();
  for (const [, name = '', part, text = ''] of output.matchAll(new RegExp(`^${TAG} (\\S+) (\\w+) ?(.*)$`, 'gm'))) {
    // Anything but words could run the agent a second time, by its path.
    const addsArguments = text === '' || new RegExp(`^(command )?${name}( [^;&|()\`\\\\]*)?$`).test(text);
    const shadow = part === 'function' ? 'a function' : part === 'alias' && !addsArguments ? 'an alias' : undefined;
    found.set(name, {
      ...found.get(name),
      isHookDisplaced: output.includes(`\n${TAG} displaced\n`),
      ...(shadow && { shadow }),
      ...((part === 'file' || part === 'answer') && { [part]: text }),
    });
  }
  return output.includes(`\n${TAG} done\n`) ? found : undefined;
}
