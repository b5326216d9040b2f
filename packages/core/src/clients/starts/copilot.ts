// Copilot CLI has a flag for a server. It switches a hook off by a hash in the user's settings, which it is asked for.

import { setOf, unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { Source } from '../../model/source.ts';
import type { Json } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { parse } from '../../syntax/parse.ts';
import {
  alone,
  configIn,
  type GatedHook,
  hooksOf,
  merged,
  namedServers,
  refused,
  settingsIn,
} from '../shared/holding.ts';
import { CannotHold, type Hold, type Session, type Start } from '../shared/start.ts';

const GRAMMAR = {
  valued: setOf('-C -p -i -n --add-dir --additional-mcp-config --plugin-dir --session-id --resume -r'),
  mixed: true,
};

/** The answer among the messages that it has printed, as far as that has arrived. */
const replyIn = (output: string) =>
  parse(new Source('', /\{"jsonrpc":"2.0","id":1,.*\}/.exec(output)?.[0] ?? ''), 'json');

/** Each hook is shown to it in a file of its own, among the settings of an empty home. */
async function keysOf(session: Session, hooks: readonly GatedHook[]): Promise<string[]> {
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'hooks.discover', params: {} });
  const files = hooks.map((each, index) => [`hooks/${index}.json`, JSON.stringify({ version: 1, hooks: alone(each) })]);
  const keysIn = (answer: string): string[] => {
    const found = replyIn(answer).root.get('result', 'hooks').items;
    const keyAt = (index: number) =>
      found.find((each) => `/${each.get('source').string}`.endsWith(`/hooks/${index}.json`))?.get('disableKey').string;
    return hooks.flatMap((_, index) => keyAt(index) ?? []);
  };
  const isAnswered = (output: string): boolean => {
    const { root, problems } = replyIn(output);
    return root.exists && problems.length === 0;
  };
  const isGood = (answer: string): boolean => keysIn(answer).length === hooks.length;
  const answer = await session.ask({
    args: ['--headless', '--stdio', '--no-auto-update'],
    request: { text: `Content-Length: ${request.length}\r\n\r\n${request}`, isAnswered },
    home: ['COPILOT_HOME', Object.fromEntries(files)],
    isGood,
  });
  if (!isGood(answer)) throw new CannotHold('Copilot CLI did not say how to switch each of these hooks off');
  return keysIn(answer);
}

async function hold(session: Session): Promise<Hold> {
  const { here, userDirectory } = session;
  const servers = refused(namedServers(session));
  const args = [...servers.map(({ subject }) => `--disable-mcp-server=${subject.name}`), ...session.args];
  const linesIn = ({ handler }: GatedHook): string[] => ['bash', 'command'].filter((key) => handler.get(key).string);
  // A copy among the user's hooks runs in any folder, trusted or not.
  const hooks = hooksOf(session, /(\.github\/(hooks|copilot)|\.claude)\/[^/]+\.json$/).filter(
    (each) => !each.isAllowed || (linesIn(each).length > 0 && !each.handler.get('args').exists && session.isTrusted()),
  );
  if (hooks.length === 0) return { without: servers, args };
  const keys = await keysOf(session, hooks);
  const own = settingsIn(session, here.paths.join(userDirectory, 'settings.json'));
  const switchedOff = own.get('disabledHooks').items.map(({ text }) => text);
  const copies = hooks
    .filter(({ isAllowed }, index) => isAllowed && !switchedOff.includes(keys[index]))
    .map((each) =>
      alone(
        each,
        Object.fromEntries(
          linesIn(each).map((key) => [key, session.checkedLine(each.subject, each.handler.get(key).string ?? '')]),
        ),
      ),
    );
  const settings: Json = { disabledHooks: unique(keys), hooks: copies.reduce(merged, {}) };
  return {
    without: [...servers, ...refused(hooks).map(({ gated }) => gated)],
    args,
    env: { COPILOT_HOME: configIn(session, '.copilot') },
    home: { at: '.copilot', settings, savesPathsIn: 'config.json' },
  };
}

/** The folders of the stored sessions that an id, the start of one or a name can mean. */
function foldersOfSessions(here: Folder, userDirectory: string, wanted: string): string[] {
  const top = here.paths.join(userDirectory, 'session-state');
  const folders = (here.peek(top) ? here.list(top) : []).flatMap(({ name }) => {
    const text = here.read(here.paths.join(top, name, 'workspace.yaml'));
    const fields = text && parse(text, 'yaml').root;
    const fits = name.startsWith(wanted) || fields?.get('name').text?.toLowerCase() === wanted.toLowerCase();
    return (fits && fields?.get('cwd').string) || [];
  });
  return unique(folders);
}

export const copilotStart: Start = {
  hasStandIn: true,
  startsNothing: /^(-v|help( \w+)?)$/,
  marks: ['COPILOT_CLI', 'COPILOT_AGENT_SESSION_ID'],
  undoes: /^(mcp$|--additional-mcp-config|--enable-mcp-server)/,
  placeOf: (args, here, userDirectory) => {
    const flags = parseOptions(args, GRAMMAR);
    // A session goes on in the folder where it began. Without a value, it may be any of them.
    const resumed = flags.has('--continue') ? '' : flags.last('--resume', '-r', '--session-id')?.replace(/^-.*/s, '');
    const [folder, other] = resumed === undefined ? [] : foldersOfSessions(here, userDirectory, resumed);
    const swallowed = flags.all('--resume', '-r').find((value) => value.startsWith('-'));
    return {
      directory: other ? undefined : (folder ?? flags.last('-C')),
      promptsFrom: flags.all('--add-dir'),
      files: [
        ...flags.all('--additional-mcp-config').map((file) => [file.replace(/^@/, ''), '.mcp.json'] as const),
        ...flags
          .all('--plugin-dir')
          .flatMap((plugin) => [
            [`${plugin}/.mcp.json`, '.mcp.json'] as const,
            ...['hooks.json', 'hooks/hooks.json'].map((file) => [`${plugin}/${file}`, '.github/hooks/*.json'] as const),
          ]),
      ],
      unknown:
        ['-w', '--worktree'].find((flag) => flags.has(flag)) ??
        (other || swallowed || (folder && flags.has('-C'))
          ? '--resume or --continue without the id of a session'
          : undefined),
    };
  },
  hold,
};
