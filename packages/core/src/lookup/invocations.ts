// The ways in which the clients could start a launch.

import { unique, uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { distinctResolutions, type Invocation, invocationKey, type Launch, type Resolution } from '../model/launch.ts';
import { shellWord } from '../text/visible.ts';
import { resolvePath } from './paths.ts';

/** Each distinct invocation, with a resolution that has it. */
export function formsOf(launch: Launch): { resolution: Resolution; invocation: Invocation }[] {
  const forms = distinctResolutions(launch).flatMap((resolution) =>
    unique([resolution.invocation, resolution.fallback ?? resolution.invocation]).map((invocation) => ({
      resolution,
      invocation,
    })),
  );
  return uniqueBy(forms, ({ resolution: { cwd, borrowed, searched }, invocation }) =>
    [cwd, ...[borrowed, searched].map((env) => env?.length && invocationKey({ env })), invocationKey(invocation)].join(
      '\0',
    ),
  );
}

/** The line that a shell would be given, where some client hands the command to one. */
export function shellLineOf(
  folder: Folder,
  { command, args = [], shell }: Invocation,
  cwd: string,
): string | undefined {
  // Clients that hand arguments to a shell quote only those with white space.
  const rest = args.map(({ text }) => (/\s/.test(text) ? shellWord(text) : text));
  const needsShell = shell && (args.length === 0 || rest.some((text) => /^[^'].*[|;&<>`$]|^[|;&<>`$]/.test(text)));
  return command && (needsShell || isWholeLine(folder, command.text, cwd))
    ? [command.text, ...rest].join(' ')
    : undefined;
}

/** A Windows program, or a path whose spaces are all inside a directory's name, as in `/Applications/My App.app/run`. */
const PATH_WITH_SPACES =
  /^[A-Za-z]:[\\/][^"]*\.(?:exe|cmd|bat|EXE|CMD|BAT)$|^~?\/(?!(?:usr\/)?bin\/)(?:[^ ]| (?=[A-Z(]))*\/[^ /]+$/;

/** A command line where a program's name belongs. Some clients give it to a shell; a path with spaces is no such line. */
function isWholeLine(folder: Folder, command: string, cwd: string): boolean {
  const withoutVariables = command.replace(/\$\{[\w:]+\}/g, '');
  if (/[|;&`<>]|\$\(/.test(withoutVariables)) return true;
  // Only the folder is looked at, so that the verdict does not depend on what this machine has installed.
  return (
    /\s/.test(command) && !PATH_WITH_SPACES.test(command) && !folder.isOwnFile(resolvePath(command, cwd, folder) ?? '')
  );
}
