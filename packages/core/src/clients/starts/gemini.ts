// Gemini CLI and Qwen Code obey lists in their settings that a project cannot shorten.

import { setOf } from '../../model/collections.ts';
import { Folder } from '../../model/folder.ts';
import type { Json, Node } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { alone, configIn, hooksOf, merged, namedServers, refused, settingsIn } from '../shared/holding.ts';
import { handlersIn } from '../shared/hooks.ts';
import { CannotHold, type Hold, type Place, type Session, type Start } from '../shared/start.ts';

/** Both also take their long options in camel case. */
function placeOf(args: readonly string[]): Place {
  const spelled = args.map((word) => word.replace(/^--mcpConfig/, '--mcp-config'));
  const flags = parseOptions(spelled, { valued: setOf('--mcp-config -m -p -i -e -r -o'), mixed: true });
  return {
    files: flags.all('--mcp-config').map((file) => [file, '.mcp.json']),
    unknown: ['-w', '--w', '--worktree'].find((flag) => flags.has(flag)),
  };
}

export const nameOf = (handler: Node): string => handler.get('name').string || (handler.get('command').string ?? '');

/** Gemini CLI quotes these as it fills them in, which it cannot do in the script that checks the hook. */
const withQuotedPlaces = (line: string): string =>
  line.replace(
    /\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?!(?<=")\$\w+")\$(?:GEMINI_(?:PROJECT_DIR|CWD|PLANS_DIR)|CLAUDE_PROJECT_DIR)\b/gs,
    (found) => (found.startsWith('$') ? `"${found}"` : found),
  );

/** It skips system settings that root does not own, so it gets a stand-in for the user's directory. */
function holdGemini(session: Session): Hold {
  const { here, userDirectory } = session;
  const [servers, hooks] = [
    refused(namedServers(session)),
    hooksOf(session, /\.gemini\/settings\.json$/).filter(({ handler }) => nameOf(handler)),
  ];
  if (servers.length + hooks.length === 0) return { without: [] };
  const own = settingsIn(session, here.paths.join(userDirectory, 'settings.json'));
  const project = settingsIn(session, here.paths.join(here.root, '.gemini/settings.json'));
  const names = hooks.map(({ handler }) => nameOf(handler));
  if ([...handlersIn(own.get('hooks'))].some(({ handler }) => names.includes(nameOf(handler))))
    throw new CannotHold("it switches hooks off by name, and one of the project's has the name of one of yours");
  const switchedOff = [own, project].flatMap((root) =>
    root.get('hooksConfig', 'disabled').items.map(({ text }) => text),
  );
  const copies = hooks
    .filter(({ isAllowed, handler }) => isAllowed && !switchedOff.includes(nameOf(handler)))
    .map((each) =>
      alone(each, {
        name: `${nameOf(each.handler)} (checked)`,
        command: session.checkedLine(each.subject, withQuotedPlaces(each.handler.get('command').string ?? '')),
      }),
    );
  const settings: Json = {
    mcp: { excluded: servers.map(({ subject }) => subject.name) },
    hooksConfig: { disabled: names },
    hooks: copies.reduce(merged, {}),
  };
  const home = new Folder(here.host, here.paths.dirname(userDirectory));
  const beside = ['.agents', '.env', ...home.list(home.root).flatMap(({ name }) => (name === '.gemini' ? [] : name))];
  return {
    without: [...servers, ...refused(hooks).map(({ gated }) => gated)],
    env: { GEMINI_CLI_HOME: configIn(session) },
    home: {
      at: '.gemini',
      settings,
      savesPathsIn: 'extensions/extension-enablement.json',
    },
    // The variable stands for the whole home, as in a setting that starts with `~`.
    files: new Map(beside.map((name) => [name, { linkTo: here.paths.join(home.root, name) }])),
  };
}

export const geminiStart: Start = {
  startsNothing: /^(-v|--list-sessions|extensions (list|(uninstall|disable) \w[\w.-]*))$/,
  marks: ['GEMINI_CLI', 'GEMINI_CLI_IN_SHELL'],
  undoes: /^(mcp$|--allowed-?mcp)/i,
  placeOf,
  hasStandIn: true,
  hold: holdGemini,
};

/** It has no switch for one hook. */
export const qwenStart: Start = {
  startsNothing: /^-v$/,
  marks: ['QWEN_CODE'],
  undoes: /^(mcp$|--allowed-?mcp|--mcp-?config)/i,
  placeOf,
  hold: (session) => {
    const { env, platform, paths } = session.here.host;
    const without = refused(namedServers(session));
    if (without.length === 0) return { without };
    const usual = platform === 'darwin' ? '/Library/Application Support/QwenCode' : '/etc/qwen-code';
    const system = env.QWEN_CODE_SYSTEM_SETTINGS_PATH || `${usual}/settings.json`;
    const added = { mcp: { excluded: without.map(({ subject }) => subject.name) } };
    return {
      without,
      files: new Map([['system.json', JSON.stringify(merged(settingsIn(session, system).toJson(), added))]]),
      env: {
        QWEN_CODE_SYSTEM_SETTINGS_PATH: configIn(session, 'system.json'),
        QWEN_CODE_SYSTEM_DEFAULTS_PATH:
          env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || paths.join(system, '../system-defaults.json'),
      },
    };
  },
};
