// Keeps the agent clients' settings in step with the decisions, and asks before it first does.

import { installedClients } from '@pretrust/core';
import type { Report } from '@pretrust/core/model';
import { brief } from '@pretrust/core/text';
import type { Enforcer } from '@pretrust/enforcement';
import { agentEnforcers, CodexEnforcer, denyListEnforcers, enforce, type ListEnforcer } from '@pretrust/enforcement';
import { type Context, fromHome, refreshed } from '@pretrust/system';
import { coalesced } from '../gate/coalesced.ts';
import { isServer } from '../reports/questions.ts';
import { firstTimes, notify } from '../ui/notify.ts';
import { type Offer } from './offers.ts';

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

  /** For each installed client that would still start a server which the user has refused. */
  offers(): Offer[] {
    const withRefusalIn = ({ target }: Enforcer): Report[] =>
      this.folderReports().filter(
        ({ launches }) =>
          this.installed.has(target) &&
          launches.some((each) => isServer(each) && each.decision === 'denied' && each.clients.includes(target)),
      );
    const unasked = denyListEnforcers(this.context).filter(
      (enforcer) =>
        enforcer.kind === 'mcp-server' && enforcer.consent() === undefined && withRefusalIn(enforcer).length > 0,
    );
    const codex = new CodexEnforcer(this.context);
    const trusted = withRefusalIn(codex).filter(({ root }) => !codex.isUntrusted(root));
    return [
      ...unasked.map((enforcer) => this.consentOffer(enforcer)),
      ...trusted.map(({ root }) => this.codexOffer(codex, root)),
    ];
  }

  private consentOffer(enforcer: ListEnforcer): Offer {
    const { target, list } = enforcer;
    const scope = list.by === 'name' ? ' It blocks by name, in every project.' : '';
    const text = `${target} can still start a server that you refused. Let Pretrust keep its blocks in ${brief(fromHome(list.file))} too?${scope}`;
    const answer = (consent: boolean) => (): Promise<void> => enforcer.setConsent(consent).then(this.sync);
    const actions = { [`Block in ${target}`]: answer(true), "Don't Ask Again": answer(false) };
    return {
      topic: `block in ${target}`,
      repeats: true,
      button: `Block in ${target}…`,
      level: 'warning',
      text,
      actions,
    };
  }

  private codexOffer(codex: CodexEnforcer, root: string): Offer {
    const text = `Codex can still start a server that you refused. The only way to stop it is to make Codex ignore all of ${brief(fromHome(codex.projectOf(root)))}, with its other servers and settings.`;
    const actions = { 'Untrust in Codex': () => new CodexEnforcer(refreshed(this.context)).untrust(root) };
    return { topic: `untrust ${root}`, repeats: true, button: 'Block in Codex…', level: 'warning', text, actions };
  }
}
