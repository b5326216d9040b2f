// Bounds the work of following a launch. It is counted, never timed, so that every machine gives the same report.
import type { Folder } from '../folder.ts';
import { LIMITS } from '../limits.ts';

export class PastLimit extends Error {}

const CHARACTERS_PER_STEP = 32;
/** Enough for an ordinary launch, whatever the others in its folder have used up. */
const OWN_STEPS = 1000;

const spentIn = new WeakMap<Folder, number>();

export class Budget {
  private commands = 0;
  private depth = 0;
  private steps = 0;

  constructor(private readonly folder: Folder) {}

  command<T>(follow: () => T): T {
    if (++this.commands > LIMITS.commands)
      throw new PastLimit(`it runs more than the limit of ${LIMITS.commands} commands`);
    return this.nested(follow);
  }

  nested<T>(follow: () => T): T {
    if (++this.depth > LIMITS.commandDepth)
      throw new PastLimit(`its commands are nested deeper than the limit of ${LIMITS.commandDepth} levels`);
    const result = follow();
    this.depth--;
    return result;
  }

  /** Loops, functions and variables can multiply the work without running any more commands. */
  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps <= OWN_STEPS) return;
    const inFolder = (spentIn.get(this.folder) ?? 0) + steps;
    spentIn.set(this.folder, inFolder);
    if (this.steps > LIMITS.launchSteps)
      throw new PastLimit(`following it takes more than the limit of ${LIMITS.launchSteps} steps`);
    if (inFolder > LIMITS.scanSteps)
      throw new PastLimit(`following the folder's launches takes more than the limit of ${LIMITS.scanSteps} steps`);
  }

  read(text: string): void {
    this.spend(text.length / CHARACTERS_PER_STEP);
  }
}
