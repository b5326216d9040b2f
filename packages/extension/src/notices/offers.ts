// Suggestions that can wait. They come one at a time, so that a review ends in one notification and not in a stack.

import { count } from '@pretrust/core/text';
import type { Actions, notify } from '../ui/notify.ts';

export interface Offer {
  /** Once shown, an offer with this topic is not shown again, unless it `repeats`. */
  readonly topic: string;
  /** It comes back after a review in another window, for as long as it applies. */
  readonly repeats?: boolean;
  /** The label of the button that opens it from a review's summary. */
  readonly button?: string;
  readonly level: 'info' | 'warning';
  readonly text: string;
  readonly actions: Actions;
}

/** The part of VS Code's `globalState` that is needed. */
export interface Memory {
  get(key: string): unknown;
  update(key: string, value: unknown): unknown;
}

export interface ReviewSummary {
  readonly refused: number;
  readonly unasked: number;
  /** VS Code's deny list holds a server that was refused. */
  readonly isBlocked: boolean;
  readonly reviewAgain: () => unknown;
  readonly reviewAll: () => unknown;
}

const BLOCK_EXPLAINED = 'block explained';
/** More do not fit a notification. */
const BUTTONS = 3;

export class Offers {
  private readonly shownHere = new Set<string>();
  private hasSpoken = false;

  /** `applicable` gives the offers that apply now, the most important first. */
  constructor(
    private readonly memory: Memory,
    private readonly applicable: () => readonly Offer[],
    private readonly show: typeof notify,
  ) {}

  /** A window that had nothing to ask makes one offer that the user has never seen. */
  whenQuiet(): void {
    if (!this.hasSpoken) this.offer(this.due(false)[0]);
  }

  afterReview({ refused, unasked, isBlocked, reviewAgain, reviewAll }: ReviewSummary): void {
    const offers = this.due(true);
    if (refused + unasked === 0) return this.offer(offers[0]);
    const sentences: string[] = [];
    const buttons: [string, () => unknown][] = [];
    if (refused > 0) {
      sentences.push(`You refused ${count(refused, 'MCP server')}.`);
      buttons.push(['Review Again', reviewAgain]);
    }
    if (refused > 0 && isBlocked && !this.memory.get(BLOCK_EXPLAINED)) {
      this.memory.update(BLOCK_EXPLAINED, true);
      sentences.push(
        `VS Code will say "blocked by your organization's policy". That is Pretrust's block, and allowing the server lifts it.`,
      );
    }
    if (unasked > 0) {
      sentences.push(
        `Not asked about: ${count(unasked, 'MCP server')} in subfolders or for clients that you have not installed.`,
      );
      buttons.push(['Review All', reviewAll]);
    }
    for (const offer of offers) if (offer.button) buttons.push([offer.button, () => this.offer(offer)]);
    this.hasSpoken = true;
    this.show('info', sentences.join(' '), Object.fromEntries(buttons.slice(0, BUTTONS)));
  }

  private due(afterReview: boolean): Offer[] {
    return this.applicable().filter(
      ({ topic, repeats }) => !this.shownHere.has(topic) && (!this.memory.get(topic) || (repeats && afterReview)),
    );
  }

  /** An answer brings the next offer. Closing or ignoring one leaves the rest for another time. */
  private offer(offer: Offer | undefined): void {
    if (!offer) return;
    const { topic, level, text, actions } = offer;
    this.hasSpoken = true;
    this.shownHere.add(topic);
    this.memory.update(topic, true);
    const thenNext = (action: () => unknown) => async (): Promise<void> => {
      await action();
      this.offer(this.due(true)[0]);
    };
    this.show(
      level,
      text,
      Object.fromEntries(Object.entries(actions).map(([label, action]) => [label, thenNext(action)])),
    );
  }
}
