// Codex takes overrides on its command line, which no layer of a project's can undo.

import { groupBy, setOf } from '../../model/collections.ts';
import { sha256 } from '../../model/sha256.ts';
import type { Json } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { OUR_LINE } from '../shared/client.ts';
import { type GatedHook, hooksOf, membersOf, namedServers, refused, settingsIn } from '../shared/holding.ts';
import { CannotHold, type DeclaredHook, type Hold, type Session, type Start } from '../shared/start.ts';

const GRAMMAR = { valued: setOf('-C --cd -c --config -m -p -s -a -i -o'), mixed: true };
/** The events on which Codex was seen to hash a hook as it is given. */
const TAKES_MATCHER = /^(SessionStart|PreToolUse|PostToolUse)$/;
const TAKES_NONE = /^(UserPromptSubmit|Stop)$/;
const PLAIN_FIELDS = setOf('type command timeout statusMessage');

/** Inline tables, because a dotted key would split at a path's dots. */
function toml(value: Json): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toml).join()}]`;
  return `{${Object.entries(value)
    .map(([key, member]) => `${JSON.stringify(key)}=${toml(member)}`)
    .join()}}`;
}

const snakeCase = (event: string): string => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** What Codex calls a hook in its settings. */
export const keyOf = ({ subject, event, indexes }: DeclaredHook): string =>
  [subject.file, snakeCase(event), ...indexes].join(':');

/** Codex names a hook after the folder as it was typed, so through a link the hook has a second key. */
function keysOf({ here, typedRoot }: Session, hook: GatedHook): string[] {
  const { subject } = hook;
  const typed = here
    .ancestors(typedRoot)
    .filter((directory) => directory !== subject.base && here.realDirectory(directory) === subject.base)
    .map((directory) => here.paths.join(directory, here.relative(subject.file, subject.base)));
  return [subject.file, ...typed].map((file) => keyOf({ ...hook, subject: { ...subject, file } }));
}

/** A hook's group in the form that Codex hashes, with its keys in order. */
function withCommand({ event, matcher, handler }: GatedHook, command: string): { copy: Json; hash: string } {
  const { timeout = 600, statusMessage } = membersOf(handler);
  const hooks = [{ async: false, command, ...(statusMessage && { statusMessage }), timeout, type: 'command' }];
  const copy = { hooks, ...(matcher && TAKES_MATCHER.test(event) && { matcher }) };
  return { copy, hash: `sha256:${sha256(JSON.stringify({ event_name: snakeCase(event), ...copy }))}` };
}

function hookOverrides(session: Session, hooks: readonly GatedHook[]): Record<string, Json> {
  const { here, userDirectory } = session;
  if (hooks.length === 0) return {};
  const answers = settingsIn(session, here.paths.join(userDirectory, 'config.toml'), 'toml').get('hooks', 'state');
  // A linked work tree's own hooks give way to those of the main one.
  const isLoaded = ({ subject: { file, base } }: GatedHook): boolean =>
    here.paths.dirname(file) === here.paths.join(session.inMainWorktree(base), '.codex');
  const isSwitchedOff = (key: string): boolean => {
    const { value, source, offset, length } = answers.get(key, 'enabled');
    // Pretrust's own switch is for a position, which may hold an allowed hook by now.
    return value === false && !source.text.startsWith(OUR_LINE, offset + length);
  };
  // A copy runs only with the hash that Codex computes for it, so one of any other form is left as it is.
  const copied = hooks.filter(
    (each) =>
      each.isAllowed &&
      (TAKES_MATCHER.test(each.event) || TAKES_NONE.test(each.event)) &&
      each.group !== each.handler &&
      // Codex would end before an asynchronous hook had got past its check.
      each.handler.entries.every(([key, { value }]) => PLAIN_FIELDS.has(key) || (key === 'async' && value === false)) &&
      isLoaded(each) &&
      !keysOf(session, each).some(isSwitchedOff) &&
      session.isTrusted(),
  );
  // With its hash, Codex does not ask about a hook that is off, and so offers no "Trust all" that would outlast this start.
  const state = [...refused(hooks), ...copied].flatMap((each) => {
    const { hash } = withCommand(each, each.handler.get('command').string ?? '');
    return keysOf(session, each).map((key): [string, Json] => [key, { enabled: false, trusted_hash: hash }]);
  });
  const events = groupBy(copied, ({ event }) => event).map((group) => {
    const [{ event }] = group;
    const groups = group.map((each, index) => {
      const { copy, hash } = withCommand(
        each,
        session.checkedLine(each.subject, each.handler.get('command').string ?? ''),
      );
      state.push([`/<session-flags>/config.toml:${snakeCase(event)}:${index}:0`, { trusted_hash: hash }]);
      return copy;
    });
    return [`hooks.${event}`, groups] as const;
  });
  return Object.fromEntries([
    ...events,
    ...(state.length > 0 ? [['hooks.state', Object.fromEntries(state)] as const] : []),
  ]);
}

function hold(session: Session): Hold {
  const { args } = session;
  const [servers, hooks] = [namedServers(session), hooksOf(session, /\.codex\/(hooks\.json|config\.toml)$/)];
  const own = parseOptions(args, GRAMMAR).all('-c', '--config');
  const overrides = Object.entries(hookOverrides(session, hooks));
  for (const layers of groupBy(servers, ({ subject }) => subject.name)) {
    const [{ subject }, other] = layers;
    const key = `mcp_servers.${subject.name}`;
    const { command, args: words = [] } = subject.declared;
    const isOverridden = own.some((setting) => /^\W*mcp_servers\b/.test(setting) && setting.includes(subject.name));
    const isRemote = layers.some((layer) => layer.subject.declared.url);
    // The terminal interface fails on an entry without these, and on a remote one with a command.
    if (refused(layers).length > 0)
      overrides.push(
        [`${key}.enabled`, false],
        isRemote ? [`${key}.url`, 'http://localhost'] : [`${key}.command`, 'false'],
      );
    else if (command && !other && !isOverridden && !subject.declared.cwd && session.isTrusted()) {
      const [program = '', ...rest] = session.checkedWords(
        subject,
        [command, ...words].map(({ text }) => text),
      );
      overrides.push([`${key}.command`, program], [`${key}.args`, rest]);
    }
  }
  const clash = own.find((setting) =>
    overrides.some(([key]) => /^\s*["']?(\w+)/.exec(setting)?.[1] === 'hooks' && key.startsWith('hooks.')),
  );
  if (clash) throw new CannotHold('your own -c sets its hooks');
  // Of the overrides before and after a subcommand only the latter count, so these go right after the user's last.
  const options = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const last = options.findLastIndex((word) => /^(-c|--config($|=))/.test(word));
  const at = last < 0 ? 0 : last + (/^(-c|--config)$/.test(options[last] ?? '') ? 2 : 1);
  return {
    without: [...refused(servers), ...refused(hooks).map(({ gated }) => gated)],
    args: args.toSpliced(at, 0, ...overrides.flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`])),
  };
}

export const codexStart: Start = {
  // `doctor` and `mcp list` contact a project's remote servers.
  startsNothing: /^(-V|login status|logout|update|completion( \w+)?|features list)$/,
  marks: ['CODEX_THREAD_ID', 'CODEX_CI'],
  placeOf: (args) => {
    const flags = parseOptions(args, GRAMMAR);
    // A session that is resumed from the list of all of them may move to its own folder.
    const mayMove =
      flags.has('--all') && !flags.has('-C', '--cd') && flags.operands.some((word) => /^(resume|fork)$/.test(word));
    return {
      directory: flags.last('-C', '--cd'),
      unknown: flags.has('--worktree') ? '--worktree' : mayMove ? '--all' : undefined,
    };
  },
  hold,
};
