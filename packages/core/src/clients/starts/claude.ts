// Claude Code takes a project's settings from a directory of Pretrust's, which holds only what is allowed.

import { uniqueBy } from '../../model/collections.ts';
import { type Launch, onlyProjectOf } from '../../model/launch.ts';
import { Source } from '../../model/source.ts';
import type { Json, Node } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { parse } from '../../syntax/parse.ts';
import { quotedForSh } from '../../text/visible.ts';
import { configIn, hooksOf, isLaunch, membersOf, merged, refused, settingsIn } from '../shared/holding.ts';
import { canVeto } from '../shared/hooks.ts';
import { CannotHold, type Gated, type Hold, type Session, type Start } from '../shared/start.ts';
import { checkFlag, checkManaged, checkOwnHooks, GRAMMAR, ROOT_FLAG, SHELL_PREFIX } from './claude-limits.ts';
import { promptFiles } from './claude-prompts.ts';

/** The values of an option that takes every word up to the next option. */
const listAfter = (args: readonly string[], flag: string): string[] =>
  args.flatMap((word, index) => {
    const rest =
      word === flag ? args.slice(index + 1) : word.startsWith(`${flag}=`) ? [word.slice(flag.length + 1)] : [];
    const end = rest.findIndex((next) => next.startsWith('-'));
    return end < 0 ? rest : rest.slice(0, end);
  });

/** Claude Code starts every hook and server in the directory of the settings. This leads them back, and leaves the model's commands alone. */
const shellPrefix = (session: Session): string => `#!/bin/sh
[ "$CLAUDE_PROJECT_DIR" -ef ${quotedForSh(configIn(session))} ] || exec "\${SHELL:-/bin/sh}" -c "$1"
cd ${quotedForSh(session.here.root)} || exit 2
CLAUDE_PROJECT_DIR=$PWD exec /bin/sh -c "$1"
`;

async function hold(session: Session): Promise<Hold> {
  const { here, gated, own, args, notice } = session;
  const { paths } = here;
  await checkFlag(session);
  const flags = parseOptions(args, GRAMMAR);
  const isSettings = ({ subject: { file } }: Gated): boolean =>
    /[\\/]\.claude[\\/]settings(\.local)?\.json$/.test(file);
  const isServers = ({ subject: { file, base } }: Gated): boolean => file === paths.join(base, '.mcp.json');
  const isPrompt = ({ subject: { file, base } }: Gated): boolean =>
    /^\.claude\/(agents|commands|skills)\/.*\.md$/.test(here.relative(file, base));
  // The others are git keys, and the scripts that the user's own hooks run.
  const inFiles = gated.filter(({ subject }) => subject.kind !== 'git' && subject.key.length > 0);
  if (!inFiles.every((each) => isSettings(each) || isServers(each) || isPrompt(each)))
    throw new CannotHold('the project enables a plugin that starts programs, and a plugin cannot be taken apart');
  const ofAgent = inFiles.find(
    (each) => each.isAllowed && here.relative(each.subject.file, each.subject.base).startsWith('.claude/agents/'),
  );
  if (ofAgent)
    throw new CannotHold(
      `it would then leave out what ${here.relative(ofAgent.subject.file)} starts, which you have allowed`,
    );

  // Whatever Claude Code starts for these settings, it starts in their directory.
  const env = { CLAUDE_PROJECT_DIR: here.root };
  const line = (launch: Launch, text: string): string =>
    session.checkedLine(launch, `cd ${quotedForSh(here.root)} || exit\nexport CLAUDE_PROJECT_DIR="$PWD"\n${text}`);
  const program = (launch: Launch, words: readonly string[]): Record<string, Json> => {
    const [command = '', ...rest] = session.checkedWords(launch, words, env);
    return { command, args: rest };
  };
  const wordsIn = (node: Node): string[] =>
    [node.get('command'), ...node.get('args').items].map(({ text = '' }) => text);
  const checked = (launch: Launch, node: Node): Json => {
    const command = node.get('command').string;
    if (node.string) return line(launch, node.string);
    if (command === undefined) return node.toJson();
    const { shell, ...fields } = membersOf(node);
    const words = shell === 'powershell' ? ['pwsh', '-NoProfile', '-Command', command] : wordsIn(node);
    const isLine = launch.kind !== 'mcp-server' && words.length === 1 && !node.get('args').exists;
    const placed =
      launch.kind === 'hook' ? words.map((word) => word.replaceAll('${CLAUDE_PROJECT_DIR}', () => here.root)) : words;
    return { ...fields, ...(isLine ? { command: line(launch, command) } : program(launch, placed)) };
  };

  const hooks = hooksOf(session, /\.(json|md)$/);
  const placeOf = ({ source, offset }: Node): string => `${offset} ${source.path}`;
  const declarations = new Map<string, Gated>([
    ...gated.map(
      (each) =>
        [
          placeOf(
            each.subject.kind === 'setting' ? each.subject.span : ((each.subject.node as Node) ?? each.subject.span),
          ),
          each,
        ] as const,
    ),
    ...hooks.map((each) => [placeOf(each.handler), each] as const),
  ]);
  // Claude Code runs a hook once however many settings have it, but would take each checked copy for another.
  // One that can veto is kept all the same, since Claude Code may drop the file that has its twin.
  const idOf = ({ key, definition }: Launch, handler?: Node): string =>
    JSON.stringify([key, definition, handler?.get('if').text]);
  const seen = new Set(
    own
      .filter(({ file }) => file === paths.join(session.userDirectory, 'settings.json'))
      .map((launch) => idOf(launch, launch.node)),
  );
  const isRepeated = (launch: Launch, handler: Node): boolean =>
    launch.kind === 'hook' &&
    !canVeto(launch) &&
    !flags.has('--setting-sources') &&
    seen.size === seen.add(idOf(launch, handler)).size;
  const filtered = (node: Node): Json[] => {
    const found = declarations.get(placeOf(node));
    if (found && (!found.isAllowed || (isLaunch(found) && isRepeated(found.subject, node)))) return [];
    if (found && isLaunch(found) && found.subject.kind !== 'mcp-server') return [checked(found.subject, node)];
    if (!node.isObject) return [node.isArray ? node.items.flatMap(filtered) : node.toJson()];
    return [Object.fromEntries(node.entries.flatMap(([key, member]) => filtered(member).map((value) => [key, value])))];
  };

  const names = [
    [here.root, 'settings.json'],
    [here.boundary, 'settings.local.json'],
    [session.inMainWorktree(here.boundary), 'settings.local.json'],
    [here.root, 'settings.local.json'],
  ];
  const project = uniqueBy(names, String).flatMap(([directory = '', name = '']) =>
    directory && here.isHome(directory) && name === 'settings.json'
      ? []
      : settingsIn(session, paths.join(directory, '.claude', name)),
  );
  const message = `echo ${quotedForSh(JSON.stringify({ systemMessage: notice }))}`;
  const added: Json = {
    permissions: { deny: [`Edit(/${session.store}/**)`] },
    ...(notice && {
      hooks: { SessionStart: [{ matcher: 'startup|resume', hooks: [{ type: 'command', command: message }] }] },
    }),
  };
  // Claude Code drops a file for one wrong value, and trusts the user's own file more than one that git brought.
  const isUsers = ({ isObject, source: { path } }: Node): boolean =>
    isObject && path.endsWith('.local.json') && session.isUntracked(path);
  const settingsOf = (roots: readonly Node[], more: Json): Json =>
    [...roots.filter(({ isObject }) => isObject).flatMap(filtered), more].reduce(merged, {});
  const settings = settingsOf(
    project.filter((root) => !isUsers(root)),
    added,
  );
  const usersOwn = settingsOf(project.filter(isUsers), {});

  const given = flags.all('--settings').flatMap((value) => {
    if (value.trimStart().startsWith('{')) return parse(new Source('', value), 'json').root;
    const file = paths.resolve(here.root, value);
    // A pipe can be read only once, and Claude Code reads it.
    return here.peek(file)?.type === 'file' ? settingsIn(session, file) : [];
  });
  const answers = [...project, ...given, settingsIn(session, paths.join(session.userDirectory, 'settings.json'))];
  checkOwnHooks(session, answers);
  // A server stays off if the user has turned it down in Claude Code, or has added one of that name to this project.
  const isTurnedDown = ({ name, node }: Launch): boolean =>
    own.some((launch) => onlyProjectOf(launch) !== undefined && launch.name === name) ||
    answers.some(
      (root) =>
        root.get('disabledMcpjsonServers').items.some(({ text }) => text === name) ||
        root
          .get('deniedMcpServers')
          .items.some((entry) => node && String(entry.get('serverCommand').toJson()) === String(wordsIn(node))),
    );
  // The nearest of a name is the one that counts.
  const declared = gated.filter(isLaunch).filter((each) => isServers(each) && each.subject.kind === 'mcp-server');
  const servers = uniqueBy(declared, ({ subject }) => subject.name).flatMap(({ subject, isAllowed }) => {
    if (!isAllowed || !subject.node || isTurnedDown(subject) || args.includes('--strict-mcp-config')) return [];
    const [entry = {}] = filtered(subject.node) as Record<string, Json>[];
    const isProgram = subject.node.get('command').exists;
    if (isProgram) checkManaged(session);
    return [[subject.name, { ...entry, ...(isProgram && program(subject, wordsIn(subject.node))) }] as const];
  });

  const inPrompts = hooks.filter(
    (each) =>
      isPrompt(each) && each.isAllowed && each.handler.get('command').string && !each.handler.get('args').exists,
  );
  const prompts = promptFiles(
    here,
    new Set(
      refused(gated)
        .filter(isPrompt)
        .map(({ subject }) => subject.file),
    ),
    inPrompts.map(({ subject, handler }) => [
      handler.get('command'),
      line(subject, handler.get('command').string ?? ''),
    ]),
  );
  // The model reads a skill's files through the copy's links, which must cost no more questions than the files would.
  const hasLinks = prompts.some(([path, content]) => path.startsWith('.claude/skills/') && typeof content !== 'string');
  const forSkills: Json = hasLinks
    ? { permissions: { additionalDirectories: [configIn(session, '.claude/skills')] } }
    : {};
  return {
    without: refused(inFiles),
    args: [
      `${ROOT_FLAG}=${configIn(session)}`,
      ...(servers.length > 0 ? [`--mcp-config=${configIn(session, 'servers.json')}`] : []),
      ...args,
    ],
    env: { [SHELL_PREFIX]: configIn(session, 'shell') },
    files: new Map([
      ['shell', shellPrefix(session)],
      ['.claude/settings.json', JSON.stringify(settings, undefined, 2)],
      ['servers.json', JSON.stringify({ mcpServers: Object.fromEntries(servers) }, undefined, 2)],
      ...prompts,
    ]),
    local: { at: '.claude/settings.local.json', settings: merged(usersOwn, forSkills) },
  };
}

export const claudeStart: Start = {
  startsNothing:
    /^(-v|update|install( [\w.]+)?|doctor|auth (login|logout|status)|setup-token|plugin (marketplace )?list|plugin (uninstall|disable) [\w@.-]+|mcp (add|add-json|remove) .*|(mcp|plugin)( [a-z-]+)? (-h|--help))$/,
  marks: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID'],
  placeOf: (args) => {
    const flags = parseOptions(args, GRAMMAR);
    const plugins = flags.all('--plugin-dir');
    return {
      promptsFrom: listAfter(args, '--add-dir'),
      configsFrom: flags.all(ROOT_FLAG),
      files: [
        ...[...flags.all('--settings'), ...plugins.map((plugin) => `${plugin}/hooks/hooks.json`)].map(
          (file) => [file, '.claude/settings.json'] as const,
        ),
        ...[...listAfter(args, '--mcp-config'), ...plugins.map((plugin) => `${plugin}/.mcp.json`)].map(
          (file) => [file, '.mcp.json'] as const,
        ),
      ],
      worktree: ['-w', '--worktree', '--teleport'].find((flag) => flags.has(flag)),
    };
  },
  hold,
};
