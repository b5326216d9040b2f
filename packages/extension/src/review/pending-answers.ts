// The answers that are on their way to the gate and the language server, so that the window can show them at once.

import type { Decision, LaunchReport } from '@pretrust/core/model';
import type { Question } from '@pretrust/core/present';
import type { GateView } from '../gate/machine.ts';

export class PendingAnswers {
  /** By decision key. An answer has no decision until it has been saved. */
  private readonly answers = new Map<string, Decision | undefined>();

  constructor(private readonly redraw: () => void) {}

  has(decisionKey: string): boolean {
    return this.answers.has(decisionKey);
  }

  async during(decisionKeys: readonly string[], work: () => Promise<void>): Promise<void> {
    this.note(decisionKeys, undefined);
    try {
      await work();
    } finally {
      for (const key of decisionKeys) this.answers.delete(key);
      this.redraw();
    }
  }

  saved(decisionKeys: readonly string[], decision: Decision): void {
    this.note(
      decisionKeys.filter((key) => this.has(key)),
      decision,
    );
  }

  /** Only for display. It never makes anything look blocked that has not been read back. */
  appliedTo(questions: readonly Question[], gate: GateView): [readonly Question[], GateView] {
    if (this.answers.size === 0) return [questions, gate];
    const decided = (launch: LaunchReport): LaunchReport => ({
      ...launch,
      decision: this.answers.get(launch.decisionKey) ?? launch.decision,
    });
    const servers = gate.servers.map((server) =>
      this.answers.get(server.decisionKey) === 'allowed' && !server.allowed
        ? { ...server, allowed: true, isBeingLifted: true }
        : server,
    );
    return [
      questions.map(({ launches: [first, ...others], ...question }) => ({
        ...question,
        launches: [decided(first), ...others.map(decided)],
      })),
      { ...gate, servers },
    ];
  }

  private note(decisionKeys: readonly string[], decision: Decision | undefined): void {
    for (const key of decisionKeys) this.answers.set(key, decision);
    if (decisionKeys.length > 0) this.redraw();
  }
}
