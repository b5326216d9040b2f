import { groupsByKey, unique, uniqueBy } from '../../model/collections.ts';
import { type Invocation, invocationKey, type Word } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import type { Declaration } from '../shared/client.ts';
import { firstWord, pairs, word } from '../shared/words.ts';
import { settingsNamedBy, vscodeVariables } from './settings.ts';

const SYSTEMS = ['', 'linux', 'osx', 'windows'];

const generatedLabelOf = (task: Node): string =>
  [task.get('type').text, firstWord(task, 'script', 'task', 'command')?.text].filter(Boolean).join(': ');
const labelOf = (task: Node): string => firstWord(task, 'label', 'taskName')?.text ?? generatedLabelOf(task);
/** All that `dependsOn` can call it. */
const namesOf = (task: Node): string[] =>
  unique([labelOf(task), task.get('identifier').text ?? labelOf(task), generatedLabelOf(task)]);

/** `path` starts at the folder, also with a slash in front. */
function npmTask(script: Word, path: Word | undefined): Invocation {
  const at = (text: string): Word => ({ ...script, text });
  const args = script.text === 'install' ? [script] : [at('run'), script];
  return { command: at('npm'), args, cwd: path && { ...path, text: path.text.replace(/^\/+/, './') } };
}

/** VS Code finds a project's scripts by itself, so a task can depend on one that the file does not declare. */
function detectedTask(need: Node): Invocation[] {
  const [, type = '', name, path] = /^(npm|gulp|grunt|jake): (\S+)(?: - (.+))?$/.exec(need.text ?? labelOf(need)) ?? [];
  const at = (text: string): Word => ({ text, span: need });
  if (!name) return [];
  return [
    type === 'npm'
      ? npmTask(at(name), path ? at(path) : word(need.get('path')))
      : { command: at(type), args: [at(name)] },
  ];
}

/** A command or argument may be `{ "value": ..., "quoting": ... }`, and a command may be a list of words. */
function quotable(node: Node): Word | undefined {
  const parts = (node.isObject ? node.get('value') : node).items.flatMap((part) => part.text ?? []);
  return parts.length > 0 ? { text: parts.join(' '), span: node } : undefined;
}

const valuesIn = (layers: readonly Node[], ...key: string[]): Node[] =>
  layers.map((layer) => layer.get(...key)).filter((node) => node.exists);

/** `own` is the task and `defaults` the file, each with its part for this system first. */
function* invocations(own: readonly Node[], defaults: readonly Node[], system: string): Generator<Invocation> {
  const pick = (...key: string[]): Node[] => valuesIn([...own, ...defaults], ...key);
  const [type, command, script, path] = ['type', 'command', 'script', 'path'].map((key) => pick(key)[0]);
  const [cwd, shell] = ['cwd', 'shell'].map((key) => pick('options', key)[0]);
  const place = { cwd: cwd && word(cwd), env: pick('options', 'env').toReversed().flatMap(pairs) };
  const line = command && quotable(command);
  const rest = (node: Node | undefined): Word[] => node?.items.flatMap((item) => quotable(item) ?? []) ?? [];
  const executable = shell && word(shell.get('executable'));
  const throughShell = (last: Word): Invocation[] =>
    executable ? [{ ...place, command: executable, args: [...rest(shell?.get('args')), last] }] : [];
  const [named] = type?.value === 'npm' ? rest(script) : [];
  if (named) {
    const task = npmTask(named, path && word(path));
    yield { ...place, ...task, ...(valuesIn(own, 'options', 'cwd').length > 0 && { cwd: place.cwd }) };
    yield* throughShell({ ...named, text: `npm run ${named.text}` });
  } else if (line) {
    const language = system === 'windows' ? 'powershell' : 'shell';
    // The file's arguments belong to the file's command, and the task's come after them.
    const args = (valuesIn(own, 'command').length > 0 ? [own] : [defaults, own]).flatMap((layers) =>
      rest(valuesIn(layers, 'args')[0]),
    );
    yield { ...place, command: line, args, shell: type?.value === 'process' ? undefined : language };
    yield* throughShell(line);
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
  const byName = groupsByKey(named, ({ name }) => name);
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
      ...invocations(forSystem(task, system), forSystem(file, system), system),
    ]);
    forms.push(...needsOf(task).flatMap((need) => (byName.has(nameIn(need)) ? [] : detectedTask(need))));
    const defaults = file.entries
      .filter(([name]) => !['tasks', 'version'].includes(name))
      .map(([name, node]) => [name, node.toJson()]);
    const definition = { task: task.toJson(), defaults };
    const filledIn = settingsNamedBy(definition, settings);
    for (const invocation of uniqueBy(forms, invocationKey)) {
      yield {
        kind: 'task',
        key: [...key, 'tasks', labelOf(task)],
        name: labelOf(task),
        node: task,
        definition,
        filledIn,
        ...OCCASIONS[runOn],
        invocation,
        expansion: vscodeVariables(settings),
      };
    }
  }
}
