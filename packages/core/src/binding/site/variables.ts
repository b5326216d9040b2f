import { MOST_COMBINATIONS } from '../../model/collections.ts';
import { GAP } from './words.ts';

/** From this round on a new value is a gap, so that a variable which feeds itself comes to rest. */
const LAST_ROUND = 4;
const LONGEST_VALUE = 64 * 1024;

/**
 * Every value that any step of a launch gives a name. Order and scope are ignored, so a name stands for all of its
 * values everywhere. A value that arrives after its name was read calls for another round over the launch.
 */
export class Variables {
  isStale = false;
  private round = 1;
  private readonly values = new Map<string, Set<string>>();
  private readonly read = new Set<string>();
  private readonly waiting = new Map<string, ((value: string) => void)[]>();

  get(name: string): ReadonlySet<string> {
    this.read.add(name);
    return this.values.get(name) ?? new Set();
  }

  /** Acts on each value, now or when it arrives. Unlike `get`, this never calls for another round. */
  each(name: string, action: (value: string) => void): void {
    const actions = this.waiting.get(name) ?? [];
    actions.push(action);
    this.waiting.set(name, actions);
    for (const value of this.values.get(name) ?? []) action(value);
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  /** False for a value that came as one too many, and so became a gap. */
  holds(name: string, value: string): boolean {
    return this.values.get(name)?.has(value) === true;
  }

  add(name: string, value: string): void {
    const known = this.values.get(name) ?? new Set();
    const isTooMuch = known.size >= MOST_COMBINATIONS || this.round >= LAST_ROUND || value.length > LONGEST_VALUE;
    if (!known.has(value)) this.note(name, isTooMuch ? GAP : value);
  }

  /** For a list that the binder keeps for itself, under a name that no script can use. */
  note(name: string, value = ''): void {
    const known = this.values.get(name) ?? new Set();
    if (known.has(value)) return;
    this.isStale ||= this.read.has(name);
    this.values.set(name, known.add(value));
    for (const action of this.waiting.get(name) ?? []) action(value);
  }

  nextRound(): void {
    this.round++;
    this.isStale = false;
    this.read.clear();
    this.waiting.clear();
  }
}

/** The directories that a `cd` may have led to, at a point that cannot be told. */
export const MOVED_TO = 'moved to';
export const written = (nameOrPath: string): string => `written ${nameOrPath}`;
/** Its values are the `$0` of each script that is sure to have the function. */
export const shellFunction = (name: string): string => `function ${name}`;
/** A command is run that may be any of those which the launch's code hands around. */
export const COMPUTED_COMMAND = 'computed command';
/** A shell sets a variable whose name is computed. */
export const COMPUTED_NAME = 'computed name';
/** A library is in use that is not known to load nothing. */
export const LIBRARIES = 'unknown libraries';
