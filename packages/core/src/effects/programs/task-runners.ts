// Tools that run the shell recipes in a file of the folder's.

import type { Node } from '../../model/tree.ts';
import { textsOf, valueAfter } from '../process/arguments.ts';
import type { Process, Program } from '../process/process.ts';
import { literal } from '../process/values.ts';
import { nameProject } from './build-tools.ts';
import { runRecipes } from './recipes.ts';

function runNode(process: Process, node: Node): void {
  if (node.string) process.at(undefined, node).runCode('shell', literal(node.string));
}

function recipes(...files: readonly string[]): Program {
  return (call) => {
    const { name, args, process } = call;
    process.chdir(valueAfter(args, /^-C$/));
    const named = [/^-f$/, /^--(just)?file$/].flatMap((flag) => valueAfter(args, flag)?.text ?? []);
    const source = [...named, ...files].map((file) => process.source(file)).find(Boolean);
    if (source) runRecipes(process, name, source, textsOf(args));
    return nameProject(call);
  };
}

const config = (process: Process, ...names: readonly string[]): Node[] =>
  names.flatMap((name) => process.tree(name, 'yaml') ?? []);

/** Every `run` at any depth, as lefthook nests jobs in groups. */
const runsIn = (node: Node): Node[] =>
  node.entries.flatMap(([key, member]) => (key === 'run' ? member : runsIn(member)));

export const taskRunners: Record<string, Program> = {
  make: recipes('GNUmakefile', 'makefile', 'Makefile'),
  just: recipes('justfile', 'Justfile', '.justfile'),

  task: (call) => {
    const roots = config(call.process, 'Taskfile.yml', 'Taskfile.yaml');
    const names = new Set(call.args.length > 0 ? textsOf(call.args) : ['default']);
    for (const name of names)
      for (const task of roots.map((root) => root.get('tasks', name))) {
        const steps = task.isObject ? [task.get('cmd'), ...task.get('cmds').items] : task.items;
        for (const step of steps) runNode(call.process, step.isObject ? step.get('cmd') : step);
        for (const other of [...task.get('deps').items, ...steps.filter(({ isObject }) => isObject)])
          names.add(other.string ?? other.get('task').string ?? name);
      }
    return nameProject(call);
  },

  lefthook: ({ args: [verb, hook], process }) => {
    if (verb?.text !== 'run' || !hook) return;
    const names = ['lefthook', '.lefthook', 'lefthook-local'].flatMap((name) => [`${name}.yml`, `${name}.yaml`]);
    for (const root of config(process, ...names))
      for (const line of runsIn(root.get(hook.text))) runNode(process, line);
  },

  'pre-commit pre_commit prek': ({ args, process }) => {
    const stage = args.map(({ text }) => /^--hook-type=(.*)/.exec(text)?.[1]).find(Boolean) ?? 'pre-commit';
    for (const root of config(process, '.pre-commit-config.yaml')) {
      for (const hook of root.get('repos').items.flatMap((repository) => repository.get('hooks').items)) {
        const stages = [hook.get('stages'), root.get('default_stages')].find(({ exists }) => exists);
        if (!stages || stages.items.some(({ text = '' }) => stage.endsWith(text))) runNode(process, hook.get('entry'));
      }
    }
  },
};
