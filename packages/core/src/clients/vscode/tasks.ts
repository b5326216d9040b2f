import { groupBy, unique, uniqueBy } from '../../model/helpers.ts';
import { type Invocation, invocationKey, type Word } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import type { Declaration } from '../shared/client.ts';
import { firstWord, pairs, word } from '../shared/words.ts';
import { vscodeVariables } from './settings.ts';

const SYSTEMS = ['', 'linux', 'osx', 'windows'];

const generatedLabelOf = (task: Node): string =>
  [task.get('type').text, firstWord(task, 'script', 'task', 'command')?.text].filter(Boolean).join(': ');
const labelOf = (task: Node): string => firstWord(task, 'label', 'taskName')?.text ?? generatedLabelOf(task);
/** All that `dependsOn` can call it. */
const namesOf = (task: Node): string[] =>
  unique([labelOf(task), task.get('identifier').text ?? labelOf(task), generatedLabelOf(task)]);

/** VS Code finds a package's scripts by itself, so a task can depend on one that the file does not declare. */
function packageScript(need: Node): Invocation[] {
  const [, script, path] = /^npm: (\S+)(?: - (.+))?$/.exec(need.text ?? labelOf(need)) ?? [];
  const at = (text: string): Word => ({ text, span: need });
  const cwd = path ? at(path) : word(need.get('path'));
  return script ? [{ command: at('npm'), args: [at('run'), at(script)], cwd }] : [];
}

/** A command or argument may be `{ "value": ..., "quoting": ... }`, and a command may be a list of words. */
function quotable(node: Node): Word | undefined {
  const parts = (node.isObject ? node.get('value') : node).items.flatMap((part) => part.text ?? []);
  return parts.length > 0 ? { text: parts.join(' '), span: node } : undefined;
}

/** `layers` holds the task and the file's defaults, most specific first. */
function* invocations(layers: readonly Node[], system: string): Generator<Invocation> {
  const pick = (...key: string[]): Node[] => layers.map((layer) => layer.get(...key)).filter((node) => node.exists);
  const [type, command, args, script, path] = ['type', 'command', 'args', 'script', 'path'].map((key) => pick(key)[0]);
  const [cwd, shell] = ['cwd', 'shell'].map((key) => pick('options', key)[0]);
  const place = { cwd: cwd && word(cwd), env: pick('options', 'env').toReversed().flatMap(pairs) };
  const line = command && quotable(command);
  const rest = (node: Node | undefined): Word[] => node?.items.flatMap((item) => quotable(item) ?? []) ?? [];
  if (type?.value === 'npm' && script) {
    yield {
      ...place,
      cwd: path && word(path),
      command: { text: 'npm', span: script },
      args: [{ text: 'run', span: script }, ...rest(script)],
    };
  } else if (line) {
    const language = system === 'windows' ? 'powershell' : 'shell';
    yield { ...place, command: line, args: rest(args), shell: type?.value === 'process' ? undefined : language };
    const executable = shell && word(shell.get('executable'));
    if (executable) yield { ...place, command: executable, args: [...rest(shell.get('args')), line] };
  } else if (type?.text && type.value !== 'shell' && type.value !== 'process') {
    // An extension supplies the command; for gulp, grunt and their like the type is the program.
    yield { ...place, command: word(type), args: rest(pick('task')[0]) };
  }
}

const OCCASIONS = {
  folderOpen: { trigger: 'open', when: 'when the trusted folder opens' },
  worktreeCreated: { trigger: 'step', when: 'when an agent is given a worktree' },
} as const;

/** The tasks that run on an occasion, and the tasks that those depend on. */
export function* automaticTasks(
  runOn: keyof typeof OCCASIONS,
  root: Node,
  key: readonly string[],
  settings: Node,
): Generator<Declaration> {
  const file = root.get(...key);
  const tasks = SYSTEMS.flatMap((system) => (system ? file.get(system) : file).get('tasks').items);
  const named = tasks.flatMap((task) => namesOf(task).map((name) => ({ name, task })));
  const byName = new Map(groupBy(named, ({ name }) => name).map((group) => [group[0].name, group]));
  const forSystem = (node: Node, system: string): Node[] => (system ? [node.get(system), node] : [node]);
  const opens = (task: Node): boolean =>
    SYSTEMS.some(
      (system) => forSystem(task, system)[0]?.get('runOptions', 'runOn').text?.toLowerCase() === runOn.toLowerCase(),
    );

  const needsOf = (task: Node): Node[] =>
    SYSTEMS.flatMap((system) => forSystem(task, system)[0]?.get('dependsOn').items ?? []);
  const nameIn = (need: Node): string => need.text ?? labelOf(need);

  const running = new Set(tasks.filter(opens));
  for (const task of running) {
    // A task is started by its label, so another one with the same label may be the one that runs.
    for (const label of [labelOf(task), ...needsOf(task).map(nameIn)]) {
      for (const other of byName.get(label) ?? []) running.add(other.task);
    }
  }

  for (const task of running) {
    const systems = SYSTEMS.filter((system) => !system || task.get(system).exists || file.get(system).exists);
    const forms = systems.flatMap((system) => [
      ...invocations([...forSystem(task, system), ...forSystem(file, system)], system),
    ]);
    forms.push(...needsOf(task).flatMap((need) => (byName.has(nameIn(need)) ? [] : packageScript(need))));
    const defaults = file.entries
      .filter(([name]) => !['tasks', 'version'].includes(name))
      .map(([name, node]) => [name, node.toJson()]);
    for (const invocation of uniqueBy(forms, invocationKey)) {
      yield {
        kind: 'task',
        key: [...key, 'tasks', labelOf(task)],
        name: labelOf(task),
        node: task,
        definition: { task: task.toJson(), defaults },
        ...OCCASIONS[runOn],
        invocation,
        expansion: vscodeVariables(settings),
      };
    }
  }
}
