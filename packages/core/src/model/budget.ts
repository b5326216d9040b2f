// Bounds the work of following a launch. It is counted, never timed, so that every machine gives the same report.
import { LIMITS } from './limits.ts';
import type { Source } from './source.ts';

export class PastLimit extends Error {}

/** How much of each kind of work makes a step. They take about the same time. */
const PER_STEP = { syntax: 1, characters: 32, tokens: 32, variables: 64, 'copied characters': 4096 };
/** What a launch may use whatever the others in its folder have used up. */
const OWN_STEPS = 1000;

/** Each name, number and operator counts as a word. */
function wordCount(text: string): number {
  const word = /\w+|\S/g;
  let count = 0;
  while (word.test(text)) count++;
  return count;
}

/** The steps that the launches of one pass over a folder have taken together. */
export class SharedBudget {
  steps = 0;
  /** The programs whose trees have been paid for. */
  readonly programs = new Set<Source>();
}

/** The binder and the rules each have their own, so that no rule can change a digest. */
export class ScanBudgets {
  readonly binding = new SharedBudget();
  readonly rules = new SharedBudget();
}

export class Budget {
  private commands = 0;
  private depth = 0;
  private steps = 0;
  private allSteps = 0;
  private readonly sources = new Set<Source>();

  constructor(private readonly shared: SharedBudget) {}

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
  spend(amount: number, kind: keyof typeof PER_STEP): void {
    this.steps += amount / PER_STEP[kind];
    if (this.steps > LIMITS.launchSteps)
      throw new PastLimit(`it takes more than the limit of ${LIMITS.launchSteps} steps`);
    this.share(amount / PER_STEP[kind]);
  }

  /** Reading each of a project's files once is no multiplication, however large the project. */
  parse(text: string, source: Source | undefined): void {
    if (!source || this.sources.has(source)) return this.spend(text.length, 'characters');
    this.sources.add(source);
    this.share(text.length / PER_STEP.characters);
  }

  /** A program's tree takes far more memory than its text, and is kept for the other launches. */
  buildTree(source: Source): void {
    if (this.shared.programs.has(source)) return;
    const words = wordCount(source.text);
    if (words > LIMITS.programWords)
      throw new PastLimit(`a program is longer than the limit of ${LIMITS.programWords} words`);
    this.share(words);
    this.shared.programs.add(source);
  }

  private share(steps: number): void {
    this.allSteps += steps;
    if (this.allSteps <= OWN_STEPS) return;
    this.shared.steps += steps;
    if (this.shared.steps > LIMITS.scanSteps)
      throw new PastLimit(`the folder's launches together take more than the limit of ${LIMITS.scanSteps} steps`);
  }
}
