// Kilo Code is built on opencode and keeps its formats.

import { resolvePath } from '../../lookup/paths.ts';
import { ownTree } from '../../lookup/project.ts';
import { type Word, wordsOf } from '../../model/launch.ts';
import { Source } from '../../model/source.ts';
import { type Node, textsBelow } from '../../model/tree.ts';
import { parse } from '../../syntax/parse.ts';
import { isBareToken } from '../../text/secrets.ts';
import { admitsAnyCode, isRuntime } from './approvals.ts';
import {
  type ConfigFile,
  type Declaration,
  type Expansion,
  jsonFiles,
  type LooseSetting,
  type Project,
} from './client.ts';
import { codeFiles, helper, onAction, pluginModule, programs } from './helper-launches.ts';
import { inlineCommands, inlineCommandsIn } from './prompts.ts';
import { type Protection, STRENGTH } from './protections.ts';
import { type Dialect, servers, whenDisabled } from './servers.ts';
import { approvesAll, eachEntry, modelEndpoint } from './settings.ts';
import { pairs, word } from './words.ts';

const USUAL_SHELL = /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?((ba|z|da|fi)?sh|nu|pwsh|powershell|cmd)(\.exe)?$/;
const BANG_BACKTICKS = /!`([^`]+)`/g;
const FILE = /\{file:([^}]{1,4096})\}/g;

/** `{file:}` paths start at the config's own directory. */
const placed = ({ source }: Node, path: string): string =>
  /^([~/]|[A-Za-z]:)/.test(path) ? path : `${source.path}/../${path}`;

/** A file of the user's, or one with a key in it, is not opened up. */
const withFiles = (config: Node, text: string, { folder, base }: Project): string =>
  text.replace(FILE, (whole, path: string) => {
    const file = resolvePath(placed(config, path), base, folder) ?? '';
    const content = folder.owns(folder.realPath(file) ?? '/') ? folder.readUtf8(file)?.text : undefined;
    return content === undefined || isBareToken(content) ? whole : content.trim();
  });

const dialect: Dialect = (entry, invocation) => {
  const expansion: Expansion = (text, variables) =>
    withFiles(
      entry,
      text.replace(/\{env:([^{}]+)\}/g, (_, name: string) => variables.get(name) ?? ''),
      variables,
    );
  const declared = { ...invocation, env: [...(invocation.env ?? []), ...pairs(entry.get('environment'))] };
  const inlines = wordsOf(declared).flatMap(({ text, span }) =>
    Array.from(text.matchAll(FILE), ([, path = '']): Word => ({ text: placed(entry, path), span })),
  );
  return { invocation: { ...declared, inlines }, expansion, ignored: whenDisabled(entry, 'enabled') };
};

/** A package or a file that it imports. */
function module(root: Node, key: readonly string[], node: Node, project: Project, named = word(node)): Declaration[] {
  const beside = project.folder.paths.dirname(root.source.path);
  if (!named) return [];
  const text = withFiles(root, named.text, project);
  // A package's entry for the server or the terminal comes before its main one.
  const directory = resolvePath(/^[./]/.test(text) ? text : '', beside, project.folder);
  const exported =
    directory && ownTree(project.folder, project.folder.paths.join(directory, 'package.json'))?.get('exports');
  const entries = ['./server', './tui'].flatMap((name) => (exported ? textsBelow(exported.get(name)) : []));
  return [text, ...entries.flatMap(([, entry]) => (entry ? `${text}/${entry}` : []))].flatMap((each) =>
    helper(key, node, pluginModule({ ...named, text: each }, beside, project)),
  );
}

const plugins = (root: Node, project: Project): Declaration[] =>
  [['plugin'], ['plugins'], ['tui', 'plugin']].flatMap((key) =>
    root.get(...key).items.flatMap((plugin) => {
      const named = word(plugin.get('package')) ?? word(plugin.items[0] ?? plugin);
      return module(root, [...key, named?.text ?? ''], plugin, project, named);
    }),
  );

/** It comes with the adapters of these makers, and installs any other. */
const BUNDLED = /^(@ai-sdk\/[\w/-]+|@openrouter\/ai-sdk-provider)$/;

function* adapters(root: Node, project: Project): Generator<Declaration> {
  for (const [name, provider] of root.get('provider').entries)
    for (const steps of [[], ...provider.get('models').entries.map(([model]) => ['models', model, 'provider'])]) {
      const node = provider.get(...steps, 'npm');
      if (!BUNDLED.test(node.text ?? '')) yield* module(root, ['provider', name, ...steps, 'npm'], node, project);
    }
}

/** A pattern of paths or commands, or the name of a model. */
const FREE_KEY =
  /(?<=^(\.agent\.[\w-]{1,99})?\.permission\.\w{1,99}\.).*|(?<=^\.provider\.[\w-]{1,99}\.models\.)\{env:\w+\}/s;

/** It fills variables into the file's text before it parses that, so one can stand in a key or reach across several. */
function checkVariables(root: Node, { folder }: Project): void {
  const { source } = root;
  const end = source.text.lastIndexOf('}') + 1;
  const filled = source.text.slice(0, end).replace(/\{(env|file):[^}]+\}/g, '') + source.text.slice(end);
  const keysOf = (node: Node): string => JSON.stringify(textsBelow(node).map(([keys]) => keys.replace(FREE_KEY, '')));
  if (filled !== source.text && keysOf(parse(new Source(source.path, filled), 'json').root) !== keysOf(root))
    folder.report(source.path, 'ambiguous', 'a variable in it changes which keys it has');
}

function* config(root: Node, project: Project): Generator<Declaration | LooseSetting> {
  checkVariables(root, project);
  const isNested = root
    .get('mcp', 'servers')
    .entries.some(([, entry]) => entry.get('command').exists || entry.get('url').exists);
  for (const found of [
    ...servers(root, ['mcp'], dialect).filter(({ name, ignored }) => !(isNested && name === 'servers' && ignored)),
    ...(isNested ? servers(root, ['mcp', 'servers'], dialect) : []),
  ]) {
    const { command } = found.invocation;
    yield found;
    // It starts its own program as the Bun that it is built on.
    if (command?.text === 'opencode')
      yield { ...found, invocation: { ...found.invocation, command: { ...command, text: 'bun' } } };
  }
  yield* adapters(root, project);
  const shell = root.get('shell');
  if (!USUAL_SHELL.test(shell.text ?? ''))
    yield* helper(['shell'], shell, { command: word(shell) }, onAction('when the agent runs any command'));
  for (const [, command] of root.get('command').entries)
    yield* inlineCommandsIn(command.get('template'), BANG_BACKTICKS);
  for (const found of [
    ...programs(root, ['formatter'], onAction('when the agent edits a matching file')),
    ...programs(root, ['lsp'], onAction('when the agent opens a matching file')),
  ])
    yield { ...found, ...dialect(found.node, found.invocation), ignored: undefined };
  yield* plugins(root, project);
  for (const scope of [[], ...root.get('agent').entries.map(([name]) => ['agent', name])]) {
    const patterns = root.get(...scope, 'permission', 'bash').entries.map(([pattern]) => pattern);
    const open = patterns.filter((pattern) => pattern.endsWith('*') && admitsAnyCode(pattern.slice(0, -1)));
    for (const key of [[], ['*'], ['bash'], ...['*', ...open].map((pattern) => ['bash', pattern])])
      yield* approvesAll(
        root,
        [...scope, 'permission', ...key],
        ['allow'],
        'lets the agent run any command without asking',
      ).map((found) => ({ ...found, isIdle: isRuntime(key[1]?.slice(0, -1) ?? '') }));
  }
  yield* eachEntry(root, ['provider'], (key) => modelEndpoint(root, [...key, 'options', 'baseURL'], key.at(-1)));
}

/** The last rule that matches counts, so each later and weaker one is an exception. */
function protections(root: Node): Protection[] {
  const tableOf = (node: Node): [string, Node][] => (node.isObject ? node.entries : [['*', node]]);
  return [[], ...root.get('agent').entries.map(([name]) => ['agent', name])].flatMap((scope) => {
    const rules = tableOf(root.get(...scope, 'permission')).flatMap(([tool, table]) =>
      tableOf(table).map(([text, node]) => ({ tool, text, node, strength: STRENGTH[node.text ?? ''] ?? 0 })),
    );
    return rules.flatMap(({ tool, text, node, strength }, index) => {
      if (strength === 0) return [];
      const exceptions = (): string[] =>
        rules.slice(index + 1).flatMap((rule) => (rule.strength < strength ? `${rule.tool}/${rule.text}` : []));
      const [kind, pattern, noun] = [scope.join('.'), `${tool}/${text}`, `the ${node.text} rule for ${tool}`];
      return { kind, pattern, strength, exceptions, noun, text, node };
    });
  });
}

export function opencodeFiles(name: string): ConfigFile[] {
  const inDirectories = (directories: string[], files: string[]): string[] =>
    directories.flatMap((directory) => files.map((file) => `.${name}/${directory}/${file}`));
  return [
    {
      paths: ['json', 'jsonc'].flatMap((extension) => [`${name}.${extension}`, `.${name}/${name}.${extension}`]),
      syntax: 'json',
      read: config,
      protections,
    },
    jsonFiles(
      ['tui.json', 'tui.jsonc'].flatMap((file) => [`.${name}/${file}`, file]),
      plugins,
    ),
    codeFiles(inDirectories(['plugin', 'plugins', 'tool', 'tools'], ['*.js', '*.ts']), 'javascript'),
    {
      paths: inDirectories(['command', 'commands'], ['**/*.md']),
      syntax: 'text',
      read: (root) => inlineCommands(root.source, BANG_BACKTICKS),
    },
  ];
}

/** The user's directory is laid out like a project's dot directory. */
export function inUserDirectory(name: string): Record<string, string> {
  const paths = opencodeFiles(name)
    .flatMap((file) => file.paths)
    .filter((path) => path.startsWith(`.${name}/`));
  return Object.fromEntries(paths.map((path) => [path.slice(name.length + 2), path]));
}
