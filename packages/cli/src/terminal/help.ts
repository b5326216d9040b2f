// The top-level help, grouped by job, and the shells' completions. Both are made from the commands themselves.
import { type Command, Help } from 'commander';

const JOBS = {
  'Protect this machine': 'setup doctor reset',
  'Look before you trust': 'scan preview sandbox status explain audit inspect',
  Decide: 'review allow deny revoke decisions log mute unmute',
  'Make decisions hold': 'pin shell-init guard enforce disarm run wrap',
  'Roll it out': 'policy fleet advisories codeowners',
};

const EXAMPLES = `Examples:
  pretrust scan ~/Downloads/task.zip    see what an archive would run
  pretrust preview URL                  see what a repository would run, without checking it out
  pretrust sandbox -- npm install       run it where it cannot reach your home or the network
  pretrust review --all                 decide on each server, hook and task here
  pretrust setup                        make agents and editors obey those decisions

Exit codes: 0 nothing at the threshold, 1 findings, 2 wrong usage or no such path, 3 incomplete.`;

const shownCommands = (command: Command): Command[] =>
  new Help().visibleCommands(command).filter((each) => each.name() !== 'help');

export function groupedHelp(command: Command, helper: Help): string {
  if (command.parent) return Help.prototype.formatHelp.call(helper, command, helper);
  const jobOf = (name: string): string =>
    Object.entries(JOBS).find(([, names]) => names.split(' ').includes(name))?.[0] ?? 'Other';
  const groups = [...Object.keys(JOBS), 'Other'].map((job) => [
    `${job}:`,
    ...shownCommands(command)
      .filter((each) => jobOf(each.name()) === job)
      .map((each) => `  ${each.name().padEnd(12)} ${each.description()}`),
  ]);
  const usage = 'Usage: pretrust <command> [options], and --help after a command for its options, or --version';
  return `${[usage, command.description(), ...groups.map((lines) => lines.join('\n')), EXAMPLES].join('\n\n')}\n`;
}

/** For each command, and for none, the words that can follow it. */
function wordsAfter(root: Command): [string, string][] {
  const wordsOf = (command: Command): string =>
    [
      ...shownCommands(command).map((each) => each.name()),
      ...command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices),
      ...command.options.flatMap(({ long, hidden }) => (long && !hidden ? long : [])),
    ].join(' ');
  return [...root.commands.map((command): [string, string] => [command.name(), wordsOf(command)]), ['', wordsOf(root)]];
}

function bash(root: Command): string {
  const cases = wordsAfter(root).map(([name, words]) => `    ${name ? `?*:${name}` : ':*'}) words='${words}' ;;`);
  return [
    '_pretrust() {',
    '  local words=',
    '  case "$([ "$COMP_CWORD" -gt 1 ] && echo after):${COMP_WORDS[1]}" in',
    ...cases,
    '  esac',
    '  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))',
    '}',
    'complete -o default -F _pretrust pretrust',
  ].join('\n');
}

export const COMPLETIONS = {
  bash,
  zsh: (root: Command): string =>
    [
      // A zsh that nobody has configured has not started its completion system.
      '(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i -D }',
      'autoload -U +X bashcompinit && bashcompinit',
      bash(root),
    ].join('\n'),
  fish: (root: Command): string =>
    wordsAfter(root)
      .map(
        ([name, words]) =>
          `complete -c pretrust -n '${name ? `__fish_seen_subcommand_from ${name}` : '__fish_use_subcommand'}' -a '${words}'`,
      )
      .join('\n'),
  powershell: (root: Command): string =>
    [
      'Register-ArgumentCompleter -Native -CommandName pretrust -ScriptBlock {',
      '  param($typed, $line)',
      `  $words = @{ ${wordsAfter(root)
        .map(([name, words]) => `'${name}' = '${words}'`)
        .join('; ')} }`,
      '  $command = if ($line.CommandElements.Count -gt 1 + [bool]$typed) { "$($line.CommandElements[1])" } else { \'\' }',
      '  -split $words[$command] | Where-Object { $_.StartsWith($typed) }',
      '}',
    ].join('\n'),
};
