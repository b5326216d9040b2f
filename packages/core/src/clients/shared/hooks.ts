import type { Invocation, Language, Trigger } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import { brief } from '../../text/visible.ts';
import type { Declaration, Project } from './client.ts';
import { keyOfText } from './key-of-text.ts';
import type { Handler } from './start.ts';
import { dollarVariables } from './variables.ts';
import { firstWord, lineOrArgv, pairs, word, words } from './words.ts';

/** A handler may give one line for each system. */
const LINES: Readonly<Record<string, Language>> = {
  bash: 'shell',
  linux: 'shell',
  osx: 'shell',
  powershell: 'powershell',
  windows: 'powershell',
  commandWindows: 'powershell',
  command_windows: 'powershell',
};

/** Clients read each other's hook files, and set each other's variables to make them work. */
export function projectVariables({ base }: Project): Record<string, string> {
  const names = ['CLAUDE', 'GEMINI', 'QWEN', 'CURSOR', 'COPILOT', 'FACTORY', 'CRUSH'].map(
    (name) => `${name}_PROJECT_DIR`,
  );
  return Object.fromEntries(names.map((name) => [name, base]));
}

/** The project's directory, for the hooks in one client's own directory. */
const OWN_VARIABLES = new Map([
  ...['augment', 'codebuddy', 'devin', 'qoder'].map((name) => [name, `${name.toUpperCase()}_PROJECT_DIR`] as const),
  ['gemini', 'GEMINI_CWD'],
  ['grok', 'GROK_WORKSPACE_ROOT'],
  ['letta', 'LETTA_WORKING_DIR'],
  ['windsurf', 'ROOT_WORKSPACE_PATH'],
]);

/** The files of Copilot and Windsurf. */
const TAKES_DIRECTORY =
  /^\.(github\/((hooks|copilot)\/[^/]+|agents\/.+\.md)|(copilot|codeium)\/.+|(windsurf|devin)\/hooks\.json)$/;

function timing(event: string): { trigger: Trigger; when: string } {
  const name = event.toLowerCase().replaceAll('_', '');
  if (name === 'workspaceopen') return { trigger: 'open', when: 'when the folder opens' };
  if (['sessionstart', 'setup', 'agentspawn', 'instructionsloaded'].includes(name)) {
    return { trigger: 'agent-start', when: 'when the agent starts' };
  }
  return { trigger: 'agent-action', when: `on the agent's ${brief(event)} event` };
}

function* invocations(handler: Node): Generator<Invocation> {
  if (handler.string) yield lineOrArgv(handler);
  const place = { cwd: firstWord(handler, 'cwd', 'working_directory'), env: pairs(handler.get('env')) };
  const command = handler.get('command');
  const args = handler.get('args');
  const exec = word(handler.get('exec')) ?? (args.exists ? word(command) : undefined);
  if (exec) yield { ...place, command: exec, args: words(args) };
  if (command.exists && exec?.span !== command) {
    yield {
      ...place,
      ...lineOrArgv(command),
      ...(handler.get('shell').value === 'powershell' && { shell: 'powershell' }),
    };
  }
  for (const [key, shell] of Object.entries(LINES)) {
    if (handler.get(key).string) yield { ...place, command: word(handler.get(key)), shell };
  }
  if (handler.get('url').string) yield { url: word(handler.get('url')), headers: pairs(handler.get('headers')) };
}

/** One handler. It is known by its event, matcher and command, so reordering a list changes no id. */
export function hook(
  key: readonly string[],
  event: string,
  matcher: string,
  handler: Node,
  project: Project,
): Declaration[] {
  const forms = [...invocations(handler)].filter(({ command, url }) => command ?? url);
  const text = forms
    .flatMap(({ command, args = [], url }) => [command ?? url, ...args].map((part) => part?.text))
    .join('\0');
  const file = project.folder.relative(handler.source.path, project.base);
  const own = OWN_VARIABLES.get(/^\.(\w+)\//.exec(file)?.[1] ?? '');
  // Where a client passes over a handler's directory, the key would only point at a decoy.
  const unmoved = TAKES_DIRECTORY.test(file) ? [] : forms.filter(({ cwd }) => cwd);
  return [...forms, ...unmoved.map((form) => ({ ...form, cwd: undefined }))].map((invocation) => ({
    kind: 'hook',
    key: [...key, event, matcher, keyOfText(text)],
    name: matcher === '' || matcher === '*' ? event : `${event}(${matcher})`,
    node: handler,
    ...timing(event),
    invocation,
    // A shell expands a line's variables itself, and quoting matters there.
    expansion: invocation.shell ? undefined : dollarVariables({ bare: true }),
    provided: { ...projectVariables(project), ...(own && { [own]: project.base }) },
  }));
}

/** By event or in one list, flat or in matcher groups. Any event name is accepted. */
export function* handlersIn(table: Node): Generator<Handler> {
  for (const [name, groups] of table.entries) {
    for (const [index, group] of groups.items.entries()) {
      const event = table.isArray ? (firstWord(group, 'event', 'trigger', 'name')?.text ?? 'hook') : name;
      const matcher = group.get('matcher').text ?? '';
      for (const [at, handler] of [group, group.get('action'), ...group.get('hooks').items].entries())
        yield { event, matcher, group, handler, indexes: [index, at - 2] };
    }
  }
}

export const hooks = (root: Node, project: Project, key: readonly string[] = ['hooks']): Declaration[] =>
  [...handlersIn(root.get(...key))].flatMap(({ event, matcher, handler }) =>
    hook(key, event, matcher, handler, project),
  );

const VETOING =
  /(^|^[^(]*hooks\/)(pre_?tool_?use|pre_(run|read|write|mcp|user)_|permission_?request|user_?prompt_?submit|ConfigChange|before(?!ToolSelection))/i;

/** Whether a hook is asked before an action, and can stop it. Its name starts with its event, or is a file named after that. */
export const canVeto = ({ kind, name }: { kind: string; name: string }): boolean =>
  kind === 'hook' && VETOING.test(name);

/** For a file that has its events either under `hooks` or at the top. */
export function hooksAtAnyLevel(root: Node, project: Project): Iterable<Declaration> {
  return hooks(root, project, root.get('hooks').exists || /settings[^\\/]*$/.test(root.source.path) ? ['hooks'] : []);
}
