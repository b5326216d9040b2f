// The text of a script that starts Pretrust, also after the Node or the Pretrust that wrote it has gone.

import { quotedForSh } from '@pretrust/core/text';

export const MARK = 'Written by Pretrust, and removed by pretrust reset.';

/** The absolute paths of Node and of the CLI, so that the folder's PATH chooses neither. */
export type Program = readonly [node: string, cli: string];

/** Where version managers and package managers put their programs, for a shell that does not have them on PATH. */
const USUAL_PLACES = [
  '/usr/local/bin /opt/homebrew/bin /usr/bin',
  '"$HOME"/.nvm/versions/node/*/bin "$HOME"/.volta/tools/image/node/*/bin "$HOME"/.asdf/installs/nodejs/*/bin',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin "$HOME"/.local/share/mise/installs/node/*/bin',
].join(' ');

/** Prints the path of a Node that is new enough. It is asked from `/`, since a version manager's shim obeys the folder. */
const WHICH_NODE =
  'const [a, b] = process.versions.node.split(".").map(Number); a > 20 || (a == 20 && b >= 19) ? process.execPath : ""';

/** Sets `node` and `cli` to what can be found outside the project. A repository that holds the home is not one. */
const SEARCH = `  project=$(pwd -P) above=$(pwd -P) home=$(cd && pwd -P)
  while [ -n "$above" ]; do
    case $home/ in "$above"/*) break ;; esac
    if [ -e "$above/.git" ]; then project=$above; fi
    above=\${above%/*}
  done
  case $home/ in "\${project%/}"/*) project=/nonexistent ;; esac
  consider() {
    case $1 in /*) place=$(cd "$1" 2>/dev/null && pwd -P) || return ;; *) return ;; esac
    case $place/ in "$project"/*) return ;; esac
    [ -x "$node" ] || [ ! -x "$place/node" ] || node=$(cd / && "$place/node" -p '${WHICH_NODE}' 2>/dev/null)
    [ -f "$cli" ] || [ ! -L "$place/pretrust" ] || cli=$place/pretrust
  }
  rest=$PATH:
  while [ -n "$rest" ]; do consider "\${rest%%:*}"; rest=\${rest#*:}; done
  for usual in ${USUAL_PLACES}; do consider "$usual"; done`;

// In a desktop editor, Node is the editor's own program.
const asNode = (): string | undefined => (process.versions.electron ? 'ELECTRON_RUN_AS_NODE=1' : undefined);

const complaint = (removal: string): string =>
  `pretrust: nothing was started, because Pretrust or a Node for it cannot be found. Install it again and run: pretrust setup. To start agents unchecked instead, run: ${removal}`;

/** `shims` is the directory to remove if nothing else helps. */
export const shellScript = ([node, cli]: Program, args: readonly string[], shims: string): string => `#!/bin/sh
# ${MARK}
node=${quotedForSh(node)} cli=${quotedForSh(cli)}
if [ ! -x "$node" ] || [ ! -f "$cli" ]; then
${SEARCH}
  if [ ! -x "$node" ] || [ ! -f "$cli" ]; then
    printf '%s\\n' ${quotedForSh(complaint(`rm -r ${quotedForSh(shims)} && hash -r`))} >&2
    exit 3
  fi
fi
${asNode() ? `export ${asNode()}\n` : ''}exec "$node" "$cli" ${args.map(quotedForSh).join(' ')} "$@"
`;

/** It does not search, because Windows would look in the folder first. */
export function batchFile(program: Program, args: readonly string[], shims: string): string {
  const quoted = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
  return [
    `@rem ${MARK}`,
    '@setlocal',
    ...(asNode() ? [`@set ${asNode()}`] : []),
    ...program.map((file) => `@if not exist ${quoted(file)} goto missing`),
    `@${[...program, ...args].map(quoted).join(' ')} %*`,
    '@exit /b %errorlevel%',
    ':missing',
    `@echo ${complaint(`rmdir /s ${quoted(shims)}`)} 1>&2`,
    '@exit /b 3',
    '',
  ].join('\r\n');
}
