import type { Declaration, Expansion, Project, Tool } from '../clients/shared/client.ts';
import { helper, onStep, type Timing } from '../clients/shared/helper-launches.ts';
import { keyOfText } from '../clients/shared/prompts.ts';
import { pairs, word } from '../clients/shared/words.ts';
import { variableRisk } from '../lookup/environment.ts';
import type { Invocation } from '../model/launch.ts';
import { Node } from '../model/tree.ts';

const ON_ENTERING = onStep('when you enter the directory or install its tools');
const TASK_DIRECTORIES = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];
const EXEC = /\bexec\(\s*command\s*=\s*(?:'([^']*)'|"([^"]*)"|`([^`]*)`)/g;

const expansion: Expansion = (text, { base }) => text.replace(/\{\{\s*(config_root|cwd)\s*\}\}/g, () => base);

function launch(
  key: readonly string[],
  node: Node,
  invocation: Invocation,
  timing: Timing = ON_ENTERING,
): Declaration[] {
  const found = helper([...key, keyOfText(invocation.command?.text ?? '')], node, invocation, timing, 'shell-hook');
  return found.map((each) => ({ ...each, name: key.join('.'), expansion }));
}

/** A hook is a line, a table with a line or a task, or a list of either. A task brings those that it depends on. */
function hook(root: Node, key: readonly string[], value: Node, { folder, base }: Project): Declaration[] {
  const steps = new Set(value.items);
  const lines: Node[] = [];
  for (const step of steps) {
    if (step.string) lines.push(step);
    const called = Array.from(step.string?.matchAll(/\bmise (?:run|r) ([\w:.-]+)/g) ?? [], ([, name = '']) => name);
    const named = ['task', 'depends'].flatMap((field) => step.get(field).items.map(({ text = '' }) => text));
    for (const name of [...called, ...named]) {
      for (const task of root.get('tasks', name).items) steps.add(task);
      // A task can also be a file of its name.
      const files = TASK_DIRECTORIES.map((directory) => `${directory}/${name.replaceAll(':', '/')}`);
      for (const file of files.filter((path) => folder.isFile(folder.paths.join(base, path))))
        lines.push(new Node(step, `./${file}`));
    }
    for (const field of ['run', 'run_windows', 'script', 'scripts', 'file'])
      for (const item of step.get(field).items) steps.add(item);
  }
  return lines.flatMap((line) => launch(key, line, { command: word(line), shell: 'shell' }));
}

/** Any string is a template, and can run a command as the file is read. */
function templates(node: Node, key: readonly string[]): Declaration[] {
  if (node.string === undefined)
    return node.entries.flatMap(([name, member]) => templates(member, node.isArray ? key : [...key, name]));
  return Array.from(node.string.matchAll(EXEC)).flatMap(([, ...quoted]) =>
    launch(key, node, { command: { text: quoted.find(Boolean) ?? '', span: node }, shell: 'shell' }),
  );
}

function* config(root: Node, project: Project): Generator<Declaration> {
  for (const [name, value] of root.get('hooks').entries) yield* hook(root, ['hooks', name], value, project);
  yield* hook(root, ['watch_files'], root.get('watch_files'), project);
  for (const [name, versions] of root.get('tools').entries)
    for (const version of versions.items)
      yield* hook(root, ['tools', name, 'postinstall'], version.get('postinstall'), project);
  for (const env of root.get('env').items) {
    for (const entry of env.get('_', 'source').items)
      for (const path of (entry.isObject ? entry.get('path') : entry).items)
        yield* launch(['env', '_', 'source'], path, { command: word(path), loads: 'shell' });
    for (const variable of pairs(env).filter(({ name, text }) => variableRisk(name, text))) {
      const { name } = variable;
      yield {
        kind: 'shell-hook',
        key: ['env', name],
        name: `env.${name}`,
        node: env.get(name),
        invocation: { env: [variable] },
        expansion,
        ...ON_ENTERING,
      };
    }
  }
  yield* templates(root, []);
}

export const mise: Tool = {
  id: 'mise',
  name: 'mise',
  evidence: 'docs',
  files: [
    {
      paths: [
        ...['mise', '.mise', '.rtx', '.config/mise'].flatMap((stem) => [`${stem}.toml`, `${stem}.*.toml`]),
        ...['mise', '.mise', '.config/mise'].flatMap((directory) => [
          `${directory}/config*.toml`,
          `${directory}/conf.d/*.toml`,
        ]),
        '.config/mise/mise*.toml',
      ],
      syntax: 'toml',
      read: config,
    },
    { paths: ['.tool-versions'], syntax: 'text', onlyWith: /exec\(/, read: (root) => templates(root, ['template']) },
  ],
};
