import { Failure, type Outcome } from '@pretrust/core/model';
import { quotedForSh } from '@pretrust/core/text';
import { isFoldersOwn, shimFolder, writeShims } from '@pretrust/enforcement';
import { type Context, openFolder } from '@pretrust/system';
import { thisProgram } from '../terminal/agent-shell.ts';
import { print } from '../terminal/terminal.ts';

const posix = (directory: string): string => `export PATH=${quotedForSh(directory)}:"$PATH"`;

/** The line that puts a directory first on PATH. */
export const PATH_LINES = {
  bash: posix,
  zsh: posix,
  fish: (directory: string): string => `set -gx PATH '${directory.replace(/['\\]/g, '\\$&')}' $PATH`,
  powershell: (directory: string): string =>
    `$env:PATH = '${directory.replace(/['\u2018-\u201b]/g, '$&$&')}' + [IO.Path]::PathSeparator + $env:PATH`,
};

export const SHELL_SET_UP = `Put the line for your shell last in its start-up file:
  bash, zsh    eval "$(pretrust shell-init bash)"
  fish         pretrust shell-init fish | source
  PowerShell   pretrust shell-init powershell | Invoke-Expression`;

export async function shellInitCommand(context: Context, shell: keyof typeof PATH_LINES): Promise<Outcome> {
  const here = openFolder(context, '.');
  const cli = thisProgram();
  const isInRepository = here.peek(here.paths.join(here.boundary, '.git')) !== undefined;
  const borrowed = cli.find((file) => isInRepository && isFoldersOwn(here, file));
  if (borrowed)
    throw new Failure(
      `${borrowed} belongs to this repository, so no shim may rely on it; run "pretrust shell-init" from another folder`,
    );
  await writeShims(context, shimFolder(context), cli);
  print(PATH_LINES[shell](shimFolder(context)));
  return 'clean';
}
