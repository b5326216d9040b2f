// What Pretrust suggests after a review: one notification that leads to one list, and the offer about autostart.

import type { Question } from '@pretrust/core/present';
import { capitalized, count } from '@pretrust/core/text';
import { countOf } from '../reports/questions.ts';
import type { Actions, notify } from '../ui/notify.ts';
import type { Protection } from '../ui/pickers.ts';

/** A notification of its own. It is made once in a quiet window, and again after a review for as long as it applies. */
export interface Offer {
  readonly topic: string;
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
  readonly refused: readonly Question[];
  readonly undecided: readonly Question[];
  /** How many of those got no question. */
  readonly unasked: number;
  /** VS Code's deny list holds a server that was refused. */
  readonly isBlocked: boolean;
  readonly reviewAgain: () => unknown;
  readonly reviewAll: () => unknown;
}

interface Parts {
  readonly memory: Memory;
  /** Those that apply now and are not on yet, the most important first. */
  readonly protections: () => readonly Protection[];
  readonly autostart: () => Offer | undefined;
  readonly notify: typeof notify;
  readonly pick: (protections: readonly Protection[]) => Promise<readonly Protection[] | undefined>;
}

const BLOCK_EXPLAINED = 'block explained';

export class Offers {
  private hasSpoken = false;
  private hasOfferedAutostart = false;

  constructor(private readonly parts: Parts) {}

  /** A window that had nothing to ask offers only what the user has never been offered. */
  whenQuiet(): void {
    if (this.hasSpoken) return;
    this.say([], {});
    this.offerAutostart(false);
  }

  afterReview({ refused, undecided, unasked, isBlocked, reviewAgain, reviewAll }: ReviewSummary): void {
    const sentences: string[] = [];
    if (refused.length > 0) sentences.push(`You refused ${countOf(refused)}.`);
    if (refused.length > 0 && isBlocked && this.isNew([BLOCK_EXPLAINED]))
      sentences.push(
        `VS Code will say "blocked by your organization's policy". That is Pretrust's block, and allowing the server lifts it.`,
      );
    if (undecided.length > 0)
      sentences.push(`${capitalized(countOf(undecided))} ${undecided.length > 1 ? 'are' : 'is'} still undecided.`);
    if (unasked > 0)
      sentences.push(
        `Not asked about: ${count(unasked, 'MCP server')} in subfolders or for clients that you have not installed.`,
      );
    this.say(sentences, {
      ...(refused.length > 0 && { 'Review Again': reviewAgain }),
      ...(undecided.length > 0 && { 'Review All': reviewAll }),
    });
    this.offerAutostart(true);
  }

  async choose(): Promise<void> {
    const { protections, pick, notify: show } = this.parts;
    if (protections().length === 0) return show('info', 'All of the protections that apply here are on.');
    for (const { turnOn } of (await pick(protections())) ?? []) await turnOn();
  }

  private say(sentences: readonly string[], actions: Actions): void {
    const protections = this.parts.protections();
    const isNews = this.isNew(protections.map(({ topic }) => topic));
    const text = [
      ...sentences,
      ...(isNews ? [`Pretrust has ${count(protections.length, 'more protection')} to offer.`] : []),
    ];
    if (text.length === 0) return;
    this.hasSpoken = true;
    this.parts.notify('info', text.join(' '), {
      ...actions,
      ...(protections.length > 0 && { 'More Protections…': () => this.choose() }),
    });
  }

  private offerAutostart(repeats: boolean): void {
    const offer = this.hasOfferedAutostart ? undefined : this.parts.autostart();
    if (!offer || !(this.isNew([offer.topic]) || repeats)) return;
    this.hasOfferedAutostart = true;
    this.parts.notify(offer.level, offer.text, offer.actions);
  }

  /** Whether any of them is new to the user, which from then on none is. */
  private isNew(topics: readonly string[]): boolean {
    const fresh = topics.filter((topic) => !this.parts.memory.get(topic));
    for (const topic of fresh) this.parts.memory.update(topic, true);
    return fresh.length > 0;
  }
}
