import type { Declaration, Expansion, Tool } from '../clients/shared/client.ts';
import { helper, onStep, type Timing, withRoot } from '../clients/shared/helper-launches.ts';
import { keyOfText } from '../clients/shared/key-of-text.ts';
import { pairs, word } from '../clients/shared/words.ts';
import { variableRisk } from '../lookup/environment.ts';
import type { Invocation } from '../model/launch.ts';
import { Node } from '../model/tree.ts';
import { shellWord } from '../text/visible.ts';

const ON_ENTERING = onStep('when you enter the directory or install its tools');
const EXEC = /\bexec\((?:\s*cache_\w{1,20}\s*=[^,()]{1,200},){0,2}\s*command\s*=\s*(?:'([^']*)'|"([^"]*)"|`([^`]*)`)/g;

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

/** A hook is a line, a table with a line or a task, or a list of either. */
function hook(key: readonly string[], value: Node): Declaration[] {
  return value.items.flatMap((step) => {
    const lines = [
      step,
      ...['run', 'run_windows', 'script', 'scripts', 'file'].flatMap((field) => step.get(field).items),
    ];
    const tasks = step.get('task').items.map((task) => new Node(task, `mise run ${shellWord(task.text ?? '')}`));
    return [...lines, ...tasks].flatMap((line) =>
      line.string ? launch(key, line, { command: word(line), shell: 'shell' }) : [],
    );
  });
}

/** Any string is a template, and can run a command as the file is read. */
function templates(node: Node, key: readonly string[]): Declaration[] {
  if (node.string === undefined)
    return node.entries.flatMap(([name, member]) => templates(member, node.isArray ? key : [...key, name]));
  return Array.from(node.string.matchAll(EXEC)).flatMap(([, ...quoted]) =>
    launch(key, node, { command: { text: quoted.find(Boolean) ?? '', span: node }, shell: 'shell' }),
  );
}

function* declarationsIn(root: Node): Generator<Declaration> {
  for (const [name, value] of root.get('hooks').entries) yield* hook(['hooks', name], value);
  yield* hook(['watch_files'], root.get('watch_files'));
  for (const [name, versions] of root.get('tools').entries)
    for (const version of versions.items) yield* hook(['tools', name, 'postinstall'], version.get('postinstall'));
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
      read: (root, { base }) => withRoot([...declarationsIn(root)], base, 'MISE_PROJECT_ROOT', 'MISE_CONFIG_ROOT'),
    },
    { paths: ['.tool-versions'], syntax: 'text', onlyWith: /exec\(/, read: (root) => templates(root, ['template']) },
  ],
};
