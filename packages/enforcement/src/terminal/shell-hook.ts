// What a shell reads at its start to keep the shims first on PATH. It starts Node only for the hint about a folder.

import path from 'node:path';
import { CLIENTS } from '@pretrust/core';
import { unique } from '@pretrust/core/model';
import { quotedForSh } from '@pretrust/core/text';
import type { Context } from '@pretrust/system';
import { MARK, type Program, shellScript } from '../agents/launcher.ts';
import { AGENTS, guardArguments, shimFiles, shimFolder } from '../agents/shims.ts';

export type Dialect = 'sh' | 'fish';

/** Below the shims, so that to remove those is to remove all of it. */
const partOf = (context: Context, ...steps: readonly string[]): string =>
  path.join(shimFolder(context), 'shell', ...steps);

const quotedForFish = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

/** Git Bash writes `C:\a` as `/c/a`, and a colon would split its PATH. */
const forShell = (file: string): string =>
  process.platform === 'win32'
    ? file.replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`).replaceAll('\\', '/')
    : file;

/** The agents' configs, as far as their paths are fixed. An env file is in too many projects to be a sign of one. */
const SIGNS = unique(
  CLIENTS.filter(({ programs }) => programs.length > 0).flatMap(({ files }) =>
    files.flatMap(({ paths }) => paths.map((each) => each.replace(/\/?[^/]*\*.*/, ''))),
  ),
).filter((sign) => sign !== '' && sign !== '.env');

/** A program in one of these belongs to a project, and is not an agent that the user has installed. */
const OF_A_PROJECT = ['*/node_modules/.bin/*', '*/.venv/*', '*/venv/*'];

const forSh = (shims: string): string => `# ${MARK}
_pretrust_shims=${quotedForSh(shims)}

_pretrust_first() {
  case $PATH in "$_pretrust_shims":*) return 0 ;; esac
  _pretrust_rest=:$PATH:
  case $_pretrust_rest in *:"$_pretrust_shims":*)
    _pretrust_rest=\${_pretrust_rest%%:"$_pretrust_shims":*}:\${_pretrust_rest#*:"$_pretrust_shims":} ;;
  esac
  export PATH="$_pretrust_shims\${_pretrust_rest%:}"
}

# Under WSL, each search of PATH goes through Windows' directories, which is too slow for a prompt.
_pretrust_new_agents() {
  [ -z "\${WSL_DISTRO_NAME-}" ] && [ -d "$_pretrust_shims" ] || return 0
  for _pretrust_name in ${AGENTS.join(' ')}; do
    [ ! -e "$_pretrust_shims/$_pretrust_name" ] && command -v "$_pretrust_name" >/dev/null || continue
    case $(command -v "$_pretrust_name") in ${OF_A_PROJECT.join(' | ')} | [!/]*) continue ;; esac
    /bin/cp -p "$_pretrust_shims/shell/spare/$_pretrust_name" "$_pretrust_shims/" && hash -r
  done
}

_pretrust_hint() {
  [ "$PWD" != "$_pretrust_was_in" ] || return 0
  _pretrust_was_in=$PWD
  case $_pretrust_hinted in *:"$PWD":*) return ;; esac
  for _pretrust_name in ${SIGNS.join(' ')}; do
    [ -e "$_pretrust_name" ] && [ -x "$_pretrust_shims/shell/hint" ] || continue
    _pretrust_hinted=$_pretrust_hinted$PWD:
    "$_pretrust_shims/shell/hint" 2>/dev/null
    return
  done
}

_pretrust_prompt() {
  set -- "$?"
  _pretrust_first
  _pretrust_new_agents
  _pretrust_hint
  return "$1"
}

_pretrust_first
case $- in *i*)
  _pretrust_was_in=$PWD _pretrust_hinted=:$HOME:
  if [ -n "\${ZSH_VERSION-}" ]; then
    # Also just before each command, because another tool's hook may come after this one.
    autoload -Uz add-zsh-hook
    add-zsh-hook precmd _pretrust_prompt
    add-zsh-hook preexec _pretrust_first
  elif [ -n "\${bash_preexec_imported-}\${__bp_imported-}" ]; then
    # bash-preexec must be last in PROMPT_COMMAND itself.
    eval 'precmd_functions+=(_pretrust_prompt) preexec_functions+=(_pretrust_first)'
  elif [ -n "\${BASH_VERSION-}" ]; then
    # It expands to nothing in a shell that has only inherited PROMPT_COMMAND.
    _pretrust_entry='\${_pretrust_shims:+_pretrust_prompt}'
    eval 'case \${PROMPT_COMMAND[*]-} in
      *"$_pretrust_entry") ;;
      *) case \${PROMPT_COMMAND[1]+list} in
        list) PROMPT_COMMAND+=("$_pretrust_entry") ;;
        *) PROMPT_COMMAND=\${PROMPT_COMMAND:+$PROMPT_COMMAND
}$_pretrust_entry ;;
      esac ;;
    esac'
  fi ;;
esac
`;

const forFish = (shims: string): string => `# ${MARK}
set -g _pretrust_shims ${quotedForFish(shims)}
set -g _pretrust_hinted $HOME

# Just before each command, because another tool's hook may come after the one for the prompt.
function _pretrust_first --on-event fish_preexec
  test "$PATH[1]" = $_pretrust_shims; and return
  while set -l at (contains -i -- $_pretrust_shims $PATH); set -e PATH[$at]; end
  set -gx PATH $_pretrust_shims $PATH
end

function _pretrust_new_agents --on-event fish_prompt
  test -z "$WSL_DISTRO_NAME" -a -d $_pretrust_shims; or return
  for found in (command -s ${AGENTS.join(' ')} | string match -r '^/.*')
    switch $found
      case $_pretrust_shims'/*' ${OF_A_PROJECT.map(quotedForFish).join(' ')}
      case '*'
        set -l name (string replace -r '.*/' '' $found)
        test -e $_pretrust_shims/$name; or /bin/cp -p $_pretrust_shims/shell/spare/$name $_pretrust_shims/
    end
  end
end

function _pretrust_hint --on-variable PWD
  status is-interactive; and not status is-command-substitution; and not contains -- $PWD $_pretrust_hinted; or return
  for name in ${SIGNS.join(' ')}
    test -e $name -a -x $_pretrust_shims/shell/hint; or continue
    set -a _pretrust_hinted $PWD
    $_pretrust_shims/shell/hint 2>/dev/null
    return
  end
end

_pretrust_first
`;

/** The shims, the hooks, and a spare shim for each agent, which a hook puts in place once that agent is installed. */
export function terminalFiles(context: Context, program: Program): Map<string, string> {
  const shims = shimFolder(context);
  return new Map([
    ...AGENTS.map((name): [string, string] => [
      partOf(context, 'spare', name),
      shellScript(program, guardArguments('--shim', '--', name), shims),
    ]),
    ...shimFiles(context, shims, program),
    [partOf(context, 'hint'), shellScript(program, ['hint'], shims)],
    [partOf(context, 'hook.sh'), forSh(forShell(shims))],
    [partOf(context, 'hook.fish'), forFish(forShell(shims))],
  ]);
}

/** The line for a start-up file. It does nothing once the shims are gone, and serves each machine that shares the file. */
export function hookLine(context: Context, dialect: Dialect): string {
  const file = forShell(partOf(context, `hook.${dialect}`));
  const quoted = dialect === 'sh' ? quotedForSh : quotedForFish;
  const { home } = context.host;
  const word = file.startsWith(`${home}/`) ? `"$HOME"${quoted(file.slice(home.length))}` : quoted(file);
  return dialect === 'sh' ? `if [ -r ${word} ]; then . ${word}; fi` : `if test -r ${word}; source ${word}; end`;
}
