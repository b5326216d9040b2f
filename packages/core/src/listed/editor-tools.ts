// Settings that name a program for VS Code or one of its extensions. There are too many extensions for a list, so the
// words of the key and what the value names decide.

import { type Declaration, jsonFiles, type Project, type Tool } from '../clients/shared/client.ts';
import { helper, onStep } from '../clients/shared/helper-launches.ts';
import { lineOrArgv, pairs, word, words } from '../clients/shared/words.ts';
import { DEV_CONTAINER_FILES } from '../clients/vscode/dev-container.ts';
import { settingsNamedBy, vscodeVariables } from '../clients/vscode/settings.ts';
import { inEachFolder } from '../clients/vscode/workspace-file.ts';
import { variableRisk } from '../lookup/environment.ts';
import { disguiseOf, hasShebang, isCompiled, languageOfName } from '../lookup/file-kinds.ts';
import { resolvePath } from '../lookup/paths.ts';
import type { Invocation, Word } from '../model/launch.ts';
import type { Node } from '../model/tree.ts';

const WHEN_NEEDED = onStep('when the editor needs that tool in the trusted folder');
const IN_TERMINAL = onStep('when you open a terminal or run a task in the trusted folder');

/** These name files to show, hide or read as prose, or are gated launches already. */
const RUNS_NOTHING =
  /^(files|search|explorer|workbench|editor|cSpell|chat|mcp|github\.copilot)(\.|$)|(exclu[ds]|ignore|inclu[ds]|pattern|glob|autoApprove|allow|den(y|ied))\w{0,200}(\.|$)/i;
const COMMAND = /(command|cmd|commandLine)s?$/i;
const PROGRAM =
  /(executable|interpreter|binary|program|runtime|launcher|wrapper|shell|\bbin|\bexe)(\.?path)?$|(server|node|python|java|ruby|php)\.?path$/i;
const MAY_BE_PROGRAM = /(path|tool|server|tsdk|home|dir|directory|module|plugin)s?\b/i;
const VARIABLES = /(env|envVars|environment|environmentVariables)(\.(linux|osx|windows))?$/i;

/** Where extensions look in a directory that is given as the place of a tool. */
const entriesOf = (tool: string): string[] => [
  'tsserver.js',
  'package.json',
  'index.js',
  `${tool}.js`,
  `${tool}/package.json`,
  `${tool}/index.js`,
  `node_modules/${tool}/package.json`,
  `node_modules/${tool}/index.js`,
  'bin/java',
  `bin/${tool}`,
];

/** The program of the folder's that a value names, if it names one. */
function ownProgram(name: string, value: Word, { folder, base }: Project): Invocation | undefined {
  const path = resolvePath(value.text.replace(/\$\{workspace(Folder|Root)(:[^}]*)?\}/, '.'), base, folder);
  if (!path || !folder.owns(path)) return undefined;
  const mayBeTool = PROGRAM.test(name) || MAY_BE_PROGRAM.test(name);
  const inside =
    mayBeTool && path !== base
      ? entriesOf(name.replace(/\..*/s, '')).map((entry) => folder.paths.join(path, entry))
      : [];
  const file = (folder.peek(path)?.type === 'directory' ? inside : [path]).find(
    (each) => folder.peek(each)?.type === 'file',
  );
  if (!file) return undefined;
  const command =
    file === path ? value : { ...value, text: folder.relative(file, base).replace(/\/package\.json$/, '') };
  const head = folder.head(file, 64) ?? new Uint8Array();
  if (hasShebang(head) || isCompiled(head)) return { command, loads: 'executable' };
  const language = file !== path ? 'javascript' : languageOfName(file);
  // With no interpreter line, a file that is given as a program is run by the shell, whatever it is called.
  const loads =
    language ??
    (PROGRAM.test(name) || (mayBeTool && !/\.\w+$/.test(file))
      ? disguiseOf(file)
        ? 'shell'
        : 'executable'
      : undefined);
  return loads && { command, loads };
}

/** A terminal profile, or any other object with a program and its arguments. */
function withArguments(node: Node): Invocation[] {
  const args = words(node.get('args'));
  const programs =
    ['path', 'command', 'source'].map((key) => words(node.get(key))).find(({ length }) => length > 0) ?? [];
  const named = programs.map((program) =>
    node.get('source').exists ? { ...program, text: /power/i.test(program.text) ? 'pwsh' : 'bash' } : program,
  );
  return named.map((command) => ({
    command,
    args,
    env: pairs(node.get('env')),
    isUnsplit: node.get('args').string !== undefined,
  }));
}

function invocationsOf(name: string, node: Node, project: Project): Invocation[] {
  if (node.isObject) {
    const isProfile = /^terminal\.integrated\.(profiles\.\w+\.|automationProfile\.)/.test(name);
    if (isProfile || (node.get('args').exists && (node.get('command').string ?? node.get('path').string)))
      return withArguments(node);
    const env = VARIABLES.test(name) ? pairs(node).filter((pair) => variableRisk(pair.name, pair.text)) : [];
    return env.length > 0 ? [{ env }] : [];
  }
  const values = node.items.filter(({ string }) => string).flatMap((item) => word(item) ?? []);
  if (values.length === 0) return [];
  if (name.startsWith('terminal.integrated.shellArgs.')) return [{ command: { text: 'sh', span: node }, args: values }];
  // A list under a plural holds lines, and any other holds the words of one command.
  if (COMMAND.test(name)) return /s$/i.test(name) ? node.items.map(lineOrArgv) : [lineOrArgv(node)];
  const [command, ...args] = values;
  const isCommand = PROGRAM.test(name) || (MAY_BE_PROGRAM.test(name) && args[0]?.text.startsWith('-'));
  if (isCommand && args.length > 0) return [{ command, args }];
  const own = values.flatMap((value) => ownProgram(name, value, project) ?? []);
  const isLine = MAY_BE_PROGRAM.test(name) && /\s(\||&&|-c )|\$\(/.test(command?.text ?? '');
  return own.length === 0 && (PROGRAM.test(name) || isLine) ? [{ command, args }] : own;
}

function* toolsIn(settings: Node, above: readonly string[], project: Project): Generator<Declaration> {
  const expansion = vscodeVariables(settings);
  function* descend(node: Node, key: readonly string[]): Generator<Declaration> {
    const name = key.filter((step) => !/^(\[.*\]|\d+|__proto__)$/.test(step)).join('.');
    if (RUNS_NOTHING.test(name) && !name.startsWith('terminal.')) return;
    const invocations = invocationsOf(name, node, project);
    const filledIn = invocations.length > 0 ? settingsNamedBy(node.toJson(), settings) : [];
    const timing = name.startsWith('terminal.') ? IN_TERMINAL : WHEN_NEEDED;
    for (const invocation of invocations)
      yield {
        kind: 'editor-tool',
        key: [...above, ...key],
        name,
        node,
        filledIn,
        invocation,
        expansion,
        ...timing,
      };
    for (const [step, member] of invocations.length > 0 ? [] : node.entries)
      if (!node.isArray || member.isObject) yield* descend(member, [...key, step]);
  }
  yield* descend(settings, []);
}

const settingsAt =
  (...key: string[]) =>
  (root: Node, project: Project): Iterable<Declaration> =>
    toolsIn(root.get(...key), key, project);

/** An extension that lies in the folder is offered for installing. */
function localExtension(root: Node, { folder, base }: Project): Declaration[] {
  const timing = onStep('once you install the extension that the folder recommends');
  return ['main', 'browser'].flatMap((key) => {
    const entry = word(root.get(key));
    const command = entry && {
      ...entry,
      text: folder.relative(folder.paths.join(root.source.path, '..', entry.text), base),
    };
    return helper([key], root.get(key), { command, loads: 'javascript' }, timing, 'editor-tool');
  });
}

export const editorTools: Tool = {
  id: 'vscode',
  name: 'VS Code',
  evidence: 'source',
  files: [
    jsonFiles(['.vscode/settings.json'], settingsAt()),
    jsonFiles(['*.code-workspace'], (root, project) =>
      inEachFolder(root, project, (each) => settingsAt('settings')(root, each)),
    ),
    jsonFiles(DEV_CONTAINER_FILES, settingsAt('customizations', 'vscode', 'settings')),
    jsonFiles(['.vscode/extensions/*/package.json'], localExtension),
  ],
};
