// Keeps the agent clients' settings in step with the decisions, and asks before it first does.

import { installedClients } from '@pretrust/core';
import { NOUNS, type Report } from '@pretrust/core/model';
import { brief } from '@pretrust/core/text';
import type { Enforcer } from '@pretrust/enforcement';
import { agentEnforcers, CodexEnforcer, denyListEnforcers, enforce } from '@pretrust/enforcement';
import { type Context, fromHome, refreshed } from '@pretrust/system';
import { coalesced } from '../gate/coalesced.ts';
import { firstTimes, notify } from '../ui/notify.ts';
import type { Protection } from '../ui/pickers.ts';

export class OtherClients {
  readonly installed: ReadonlySet<string>;
  private readonly isFirst = firstTimes();

  /** `folderReports` leaves out the directory of a workspace file, of which only that file is read. */
  constructor(
    private readonly context: Context,
    private readonly folderReports: () => readonly Report[],
  ) {
    this.installed = installedClients(context.host);
  }

  readonly sync = coalesced(async () => {
    for (const [client, failure] of await enforce(agentEnforcers(refreshed(this.context)), this.folderReports()))
      if (this.isFirst(failure)) notify('warning', `Your decisions are not enforced in ${client}. ${failure}`);
  });

  /** For each installed client that would still start something which the user has refused. */
  protections(): Protection[] {
    const withRefusalIn = ({ target, kind = 'mcp-server' }: Enforcer): Report[] =>
      this.folderReports().filter(
        ({ launches }) =>
          this.installed.has(target) &&
          launches.some(
            (each) =>
              each.kind === kind && !each.isListed && each.decision === 'denied' && each.clients.includes(target),
          ),
      );
    const unasked = denyListEnforcers(this.context).filter(
      (enforcer) => enforcer.consent() === undefined && withRefusalIn(enforcer).length > 0,
    );
    const codex = new CodexEnforcer(this.context);
    const trusted = withRefusalIn(codex).filter(({ root }) => !codex.isUntrusted(root));
    return [
      ...unasked.map((enforcer) => ({
        topic: `block ${enforcer.kind} in ${enforcer.target}`,
        label: `Keep your refusals of ${NOUNS[enforcer.kind]}s in ${enforcer.target} too`,
        detail: `Pretrust edits ${brief(fromHome(enforcer.list.file))}, so that it ${enforcer.purpose}.`,
        isRecommended: true,
        turnOn: () => enforcer.setConsent(true).then(this.sync),
      })),
      ...trusted.map(({ root }) => ({
        topic: `untrust ${root}`,
        label: 'Make Codex ignore this whole project',
        detail: `Nothing else keeps it from starting a refused server. All of its settings in ${brief(fromHome(codex.projectOf(root)))} go too.`,
        isRecommended: false,
        turnOn: () => new CodexEnforcer(refreshed(this.context)).untrust(root),
      })),
    ];
  }
}
