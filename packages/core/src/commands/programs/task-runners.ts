// Tools that run the shell recipes in a file of the folder's. Recipes that those depend on are not followed.

import type { Source } from '../../model/source.ts';
import type { Node } from '../../model/tree.ts';
import { parse } from '../../syntax/parse.ts';
import { literal, type Value } from '../process/effects.ts';
import type { Call, Process, Program } from '../process/process.ts';
import { buildProject } from './build-tools.ts';

function firstOf(process: Process, names: readonly string[]): Source | undefined {
  return names.map((name) => process.source(process.path(name) ?? '')).find(Boolean);
}

function runNode(process: Process, node: Node): void {
  if (node.string) process.at(undefined, node).runCode('shell', literal(node.string));
}

const valueAfter = ({ args }: Call, flag: string): Value | undefined =>
  args.find((_, index) => args[index - 1]?.text === flag);

/** Make and just: a name and a colon, then indented lines or a `;`. With no name asked for, the first recipe runs. */
function recipes(...files: readonly string[]): Program {
  return (call) => {
    const { process } = call;
    process.chdir(valueAfter(call, '-C'));
    const names = [valueAfter(call, '-f')?.text ?? '', ...files];
    const source = firstOf(process, names);
    const all = [
      ...(source?.text.matchAll(
        /^@?(\w[\w.-]*)(?: [^:=\n]{0,200})?:(?!=)[^;\n]*(?:;|\n(?=[ \t]))(.*\n?(?:[ \t].*\n?){0,200})/gm,
      ) ?? []),
    ];
    const asked = all.filter(([, name]) => call.args.some(({ text }) => text === name));
    for (const { 0: whole, 2: body = '', index } of asked.length > 0 ? asked : all.slice(0, 1)) {
      const lines = body.replace(/^[ \t]+[@+-]*/gm, '');
      const code =
        call.name === 'make'
          ? lines.replace(/\$\$|\$\((\w+)\)/g, (_, name?: string) => (name ? `\${${name}}` : '$'))
          : lines;
      process.at(undefined, source?.span(index, whole.length)).runCode('shell', literal(code));
    }
    return buildProject(call, ...names);
  };
}

/** Binds a YAML config and gives its tree. */
function config(process: Process, ...names: readonly string[]): Node[] {
  const sources = names.flatMap((name) => firstOf(process, [name]) ?? []);
  for (const { path } of sources) process.bind(path);
  return sources.map((source) => parse(source, 'yaml').root);
}

/** Every `run` at any depth, as lefthook nests jobs in groups. */
const runsIn = (node: Node): Node[] =>
  node.entries.flatMap(([key, member]) => (key === 'run' ? member : runsIn(member)));

export const taskRunners: Record<string, Program> = {
  make: recipes('GNUmakefile', 'makefile', 'Makefile'),
  just: recipes('justfile', 'Justfile', '.justfile'),

  task: (call) => {
    const asked = call.args.length > 0 ? call.args.map(({ text }) => text) : ['default'];
    const tasks = config(call.process, 'Taskfile.yml', 'Taskfile.yaml').flatMap((root) =>
      asked.map((name) => root.get('tasks', name)),
    );
    const steps = tasks.flatMap((task) => (task.isObject ? [task.get('cmd'), ...task.get('cmds').items] : task.items));
    for (const step of steps) runNode(call.process, step.isObject ? step.get('cmd') : step);
    return buildProject(call);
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
