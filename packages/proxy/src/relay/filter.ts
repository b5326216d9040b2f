// Decides which of a server's offers reach the client, and which calls reach the server.

import { offerTitle } from '@pretrust/core';
import type { Folder, OfferReport, Report } from '@pretrust/core/model';
import { capitalized } from '@pretrust/core/text';
import { type Fields, fieldsOf } from '../mcp/messages.ts';
import type { ListName } from '../mcp/requests.ts';
import { argumentFault } from './arguments.ts';
import { type CallScope, scopeFault } from './scope.ts';

export interface FilterOptions {
  /** Judges a listing against the pins as they are now. */
  readonly judge: (listing: Fields) => Report;
  readonly pinnedOnly: boolean;
  readonly scope: { readonly limits: CallScope; readonly folder: Folder } | undefined;
  /** What the user should run to see and accept what is withheld. */
  readonly remedy: () => string;
  readonly log: (lines: readonly string[]) => void;
}

/** The text goes to the model, so it never quotes the server. */
export interface Refusal {
  readonly about: 'name' | 'arguments';
  readonly text: string;
}

const KINDS = { tools: 'tool', prompts: 'prompt' } as const;

export class OfferFilter {
  /** The latest that has been seen under each name. */
  private readonly seen: Record<ListName, Map<unknown, { definition: Fields; withheld: string | undefined }>> = {
    tools: new Map(),
    prompts: new Map(),
  };
  private readonly logged = new Set<string>();

  constructor(private readonly options: FilterOptions) {}

  /** The items that the client may see. */
  filter(list: ListName, items: readonly unknown[]): unknown[] {
    const reasons = this.reasonsFor({ [list]: items });
    const judged = items.map((item, index) => ({ definition: fieldsOf(item), withheld: reasons(index) }));
    // A name that is listed twice is withheld if either is.
    for (const entry of judged.toSorted((a, b) => Number(Boolean(a.withheld)) - Number(Boolean(b.withheld))))
      this.seen[list].set(entry.definition.name, entry);
    return judged.map(({ definition }) => definition).filter(({ name }) => !this.seen[list].get(name)?.withheld);
  }

  passesInstructions(instructions: unknown): boolean {
    return typeof instructions === 'string' && (instructions === '' || !this.reasonsFor({ instructions })(0));
  }

  knows(list: ListName, name: unknown): boolean {
    return this.seen[list].has(name);
  }

  forget(list: ListName): void {
    this.seen[list].clear();
  }

  refusalOf(list: ListName, { name, arguments: given }: Fields): Refusal | undefined {
    const { scope, remedy } = this.options;
    const title = offerTitle({ kind: KINDS[list], name: String(name) });
    const entry = this.seen[list].get(name);
    if (!entry) return { about: 'name', text: `Pretrust refused the call: the server lists no ${title}.` };
    if (entry.withheld)
      return {
        about: 'name',
        text: `Pretrust withholds ${title}, because ${entry.withheld}. The user can review it with: ${remedy()}`,
      };
    const refused = (fault: string, advice: string): Refusal => ({
      about: 'arguments',
      text: `Pretrust refused the call to ${title}: ${fault}. ${advice}`,
    });
    const misfit = list === 'tools' && argumentFault(given, entry.definition.inputSchema);
    if (misfit) return refused(misfit, 'Call it again with the arguments that its schema declares.');
    const outside = scope && scopeFault(given, scope.limits, scope.folder);
    if (!outside) return undefined;
    const { roots, hosts } = scope.limits;
    const limits = `Roots: ${roots.join(', ') || 'none'}. Hosts: ${hosts.join(', ') || 'none'}.`;
    return refused(outside, `${limits} The user can add one with --root or --host in this server's config.`);
  }

  /** Gives, for the offer at an index, why it is withheld if it is. */
  private reasonsFor(listing: Fields): (index: number) => string | undefined {
    const { complete, inspection, findings } = this.options.judge(listing);
    if (!complete) this.options.log(findings.filter(({ rule }) => rule === 'unreadable').map(({ message }) => message));
    return (index) => {
      const offer = complete ? inspection?.offers[index] : undefined;
      if (!offer) return 'its list could not be read';
      const reason = this.reasonFor(offer);
      if (reason && !this.logged.has(offer.digest)) {
        this.logged.add(offer.digest);
        const heading = `${capitalized(offerTitle(offer))} is withheld, because ${reason}. To review it: ${this.options.remedy()}`;
        this.options.log([heading, ...offer.diff]);
      }
      return reason;
    };
  }

  private reasonFor({ state, flagged, flags }: OfferReport): string | undefined {
    if (state === 'changed') return 'it has changed since it was pinned';
    if (flagged) return `it is flagged (${flags.join(', ')})`;
    return state === 'new' && this.options.pinnedOnly ? 'it is not pinned' : undefined;
  }
}
