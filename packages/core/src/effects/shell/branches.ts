// What a shell knows after a piece of it that may or may not have run.

import type { Budget } from '../../model/budget.ts';
import { unique } from '../../model/collections.ts';
import { CopyOnWriteMap } from '../process/copy-on-write-map.ts';
import type { Process, Written } from '../process/process.ts';
import { concat, either, isEmpty, literal, type Value } from '../process/values.ts';

export interface State {
  readonly variables: CopyOnWriteMap<Value>;
  readonly written: CopyOnWriteMap<Written>;
  readonly cwd: string;
}

export function stateOf({ variables, cwd, trace }: Process): State {
  trace.budget.spend(variables.size + trace.written.size, 'variables');
  return { variables: variables.copy(), written: trace.written.copy(), cwd };
}

const MANY_STATES = 256;

function merged<T>(
  all: readonly CopyOnWriteMap<T>[],
  budget: Budget,
  merge: (values: T[], isEverywhere: boolean) => T,
): CopyOnWriteMap<T> {
  const [first = new CopyOnWriteMap<T>()] = all;
  const result = first.copy();
  const differing = new Set(all.flatMap((table) => first.differences(table)));
  // Making the states has paid for looking at each once. Hundreds of them that all differ cost more.
  if (all.length > MANY_STATES) budget.spend(all.length * (1 + differing.size / 16), 'syntax');
  for (const key of differing) {
    const values = all.map((table) => table.get(key)).filter((value) => value !== undefined);
    result.set(key, merge(unique(values), values.length === all.length));
  }
  return result;
}

/** Continues from any one of these states. Where only one can be kept, that is the last. */
export function resume(process: Process, states: readonly State[]): void {
  const last = states.at(-1);
  if (!last) return;
  const { trace } = process;
  process.cwd = last.cwd;
  process.variables = merged(states.map(({ variables }) => variables).reverse(), trace.budget, either);
  trace.written = merged(states.map(({ written }) => written).reverse(), trace.budget, (contents, isEverywhere) => ({
    ...either(contents),
    isPartial: !isEverywhere || contents.some(({ isPartial }) => isPartial),
  }));
}

/** One way through. It gives its output, and says whether the script goes on after it. */
export interface Branch {
  run(): Value;
  readonly leaves?: boolean;
}

export const SKIPPED: Branch = { run: () => literal('') };

/** Follows each branch from the same state, and goes on from all of them. */
export function oneOf(process: Process, branches: readonly Branch[]): Value {
  if (branches.length === 1 && branches[0]) return branches[0].run();
  const start = stateOf(process);
  const ends: State[] = [];
  const outputs = branches.map((branch) => {
    const output = branch.run();
    if (!branch.leaves) ends.push(stateOf(process));
    resume(process, [start]);
    return output;
  });
  resume(process, ends);
  return anyOutput(outputs);
}

export function anyOutput(outputs: readonly Value[]): Value {
  const given = outputs.filter((output) => !isEmpty(output));
  return given.length > 1 ? either(given) : concat(given);
}

/** Whether another round of a loop would start with something else than the last one did. */
export function hasMovedOn(process: Process, before: State): boolean {
  const differs = ([name, { text, payload }]: readonly [string, Value]): boolean =>
    process.variables.get(name)?.text !== text || process.variables.get(name)?.payload !== payload;
  return process.cwd !== before.cwd || [...before.variables].some(differs);
}
