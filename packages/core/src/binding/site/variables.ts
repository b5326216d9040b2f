import { MOST_COMBINATIONS } from '../../model/helpers.ts';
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

  get(name: string): ReadonlySet<string> {
    this.read.add(name);
    return this.values.get(name) ?? new Set();
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  add(name: string, value: string): void {
    const known = this.values.get(name) ?? new Set();
    const isTooMuch = known.size >= MOST_COMBINATIONS || this.round >= LAST_ROUND || value.length > LONGEST_VALUE;
    if (!known.has(value)) this.note(name, isTooMuch ? GAP : value);
  }

  /** For a list that the binder keeps for itself, under a name that no script can use. */
  note(name: string, value: string): void {
    const known = this.values.get(name) ?? new Set();
    this.isStale ||= !known.has(value) && this.read.has(name);
    this.values.set(name, known.add(value));
  }

  nextRound(): void {
    this.round++;
    this.isStale = false;
    this.read.clear();
  }
}

/** The directories that a `cd` may have led to, at a point that cannot be told. */
export const MOVED_TO = 'moved to';
export const WRITTEN = 'written files';
export const FUNCTIONS = 'shell functions';
/** The libraries in use that are not known to load nothing. */
export const LIBRARIES = 'unknown libraries';
