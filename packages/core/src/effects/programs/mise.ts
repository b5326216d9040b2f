// mise's tasks, and the tools that it fetches for a command.

import { languageOf } from '../../lookup/file-kinds.ts';
import { entriesOf } from '../../lookup/project.ts';
import { groupsByKey } from '../../model/collections.ts';
import type { Node } from '../../model/tree.ts';
import { firstIs, textsOf } from '../process/arguments.ts';
import type { Process, Program } from '../process/process.ts';
import { literal } from '../process/values.ts';
import { usePackage } from './node-packages.ts';
import { textsAt, treesOf } from './task-runners.ts';
import { afterDashes } from './wrappers.ts';

const CONFIGS = ['mise', '.mise', '.config/mise'].flatMap((at) => [
  `${at}.toml`,
  `${at}.local.toml`,
  `${at}/config.toml`,
]);
const TASK_DIRECTORIES = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];
const INSTALLS = /^(x|exec|u|use|i|install)$/;

/** From the directory that it is for. */
const OWN_CONFIG = /^(?=.*(mise|rtx))(\.config\/)?(\.?mise\/(conf\.d\/)?)?[^/]+\.toml$/;

/** A task can also be a file of its name, with any ending. */
function runFileTask(process: Process, directory: string, name: string): void {
  const { folder } = process;
  const path = folder.paths.join(directory, name.replaceAll(':', '/'));
  if (!folder.owns(path)) return;
  const [dir, base] = [folder.paths.dirname(path), folder.paths.basename(path)];
  const entries = entriesOf(folder, dir);
  process.trace.budget.spend(1 + entries.length, 'syntax');
  for (const entry of entries)
    if (entry.type !== 'directory' && [entry.name, folder.paths.parse(entry.name).name, '*'].includes(base))
      process.runFile(literal(folder.paths.join(dir, entry.name)));
}

/** The tasks of the configs in one directory, which is where `process` is. Each adds to `names` what it depends on. */
function tasksAt(process: Process, cwd: string, names: Set<string>): (name: string) => void {
  const { folder, trace } = process;
  // A hook's own file may have any of many names.
  const { path } = process.origin.at.source;
  const isOwn = OWN_CONFIG.test(folder.relative(path, process.cwd));
  const roots = [...new Set(treesOf(process, ...CONFIGS, ...(isOwn ? [path] : [])))];
  const included = roots.flatMap((root) => textsAt(root, 'task_config', 'includes'));
  const tasks = [...roots.map((root) => root.get('tasks')), ...treesOf(process, ...included)]
    .flatMap(({ entries }) => entries)
    .flatMap(([key, task]) => [key, ...textsAt(task, 'alias')].map((name) => ({ name, task })));
  trace.budget.spend(tasks.length + included.length, 'syntax');
  const byName = groupsByKey(tasks, ({ name }) => name);
  const directories = [...TASK_DIRECTORIES, ...included]
    .flatMap((directory) => process.path(directory) ?? [])
    .filter((directory) => folder.owns(directory) && folder.isDirectory(directory));
  const filled = (text = ''): string =>
    text.replace(/\{\{\s*(config_root|cwd)\s*\}\}/g, (_, name) => (name === 'cwd' ? cwd : process.cwd));
  process.variables.set('MISE_PROJECT_ROOT', literal(process.cwd));
  const runTask = (task: Node): void => {
    const child = process.at(undefined, task);
    for (const directory of textsAt(task, 'dir')) child.chdir(literal(filled(directory)));
    const steps = task.isObject ? ['run', 'run_windows', 'file'].flatMap((key) => task.get(key).items) : task.items;
    for (const step of steps) {
      const code = filled(step.string).trimStart();
      if (code) child.at(undefined, step).runCode(languageOf('', code), literal(code));
    }
    for (const each of [task, ...steps])
      for (const other of ['depends', 'depends_post', 'task', 'tasks'].flatMap((key) => textsAt(each, key)))
        names.add(other.replace(/ .*/s, ''));
  };
  return (name) => {
    if (!trace.isNew('mise', process.cwd, name)) return;
    const [start = '', end] = name.split('*');
    if (end !== undefined) trace.budget.spend(tasks.length, 'syntax');
    for (const other of end === undefined ? [] : byName.keys()) if (other.startsWith(start)) names.add(other);
    for (const { task } of byName.get(name) ?? []) runTask(task);
    for (const directory of directories) runFileTask(process, directory, name);
  };
}

/** mise also has the tasks of each directory above, and runs them there. */
function runTasks(process: Process, wanted: readonly string[]): void {
  const names = new Set(wanted);
  const levels = process.upwards('.').map((directory) => {
    const there = process.fork();
    there.cwd = directory;
    return tasksAt(there, process.cwd, names);
  });
  for (const name of names) for (const run of levels) run(name);
}

export const mise: Program = (call) => {
  const dashes = call.args.findIndex(({ text }) => text === '--');
  const own = call.args.slice(0, dashes < 0 ? undefined : dashes).filter(({ text }) => !text.startsWith('-'));
  // With no verb, the first word is a task. Which of the others are its arguments only the task knows.
  if (!firstIs(own, INSTALLS)) runTasks(call.process, textsOf(own).slice(0, firstIs(own, /^r(un)?$/) ? undefined : 1));
  for (const tool of firstIs(own, INSTALLS) ? own : []) {
    const [, backend, text] = /^(npm|pipx):(.+)/.exec(tool.text) ?? [];
    if (text) usePackage(call.process, { ...tool, text }, backend === 'npm' ? 'npm' : 'pypi', true);
  }
  return afterDashes(call);
};
