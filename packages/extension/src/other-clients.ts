// Keeps the agent CLIs' settings in step with the decisions, and asks before it first does.
import { brief, type LaunchReport, messageOf, type Report } from '@pretrust/core';
import {
  CODEX,
  codexProject,
  consentFor,
  fromHome,
  isInstalled,
  isUntrustedByCodex,
  liftCodexRefusals,
  type Mirror,
  mirrors,
  publishToClients,
  type Store,
  setConsent,
  withdrawTrust,
} from '@pretrust/system';
import { coalesced } from './coalesced.ts';
import { notify } from './notify.ts';
import type { Survey } from './survey.ts';

const shown = (file: string): string => brief(fromHome(file));

export class OtherClients {
  private readonly said = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly survey: Survey,
  ) {}

  readonly sync = coalesced(async () => {
    const reports = this.survey.folderReports();
    const failures = await publishToClients(this.store, reports);
    for (const report of reports)
      await liftCodexRefusals(this.store, report).catch((error: unknown) => failures.set(CODEX.name, messageOf(error)));
    for (const [client, failure] of failures) {
      if (this.isFirst(failure)) notify('warning', `Your decisions are not enforced in ${client}. ${failure}`);
    }
  });

  /** After a refusal, for each installed client that would still start the server. */
  offer(): void {
    const refusedIn = ({ launches }: Report, client: string): boolean =>
      isInstalled(client) &&
      launches.some(
        ({ kind, decision, clients }: LaunchReport) =>
          kind === 'mcp-server' && decision === 'denied' && clients.includes(client),
      );
    const reports = this.survey.folderReports();
    for (const mirror of mirrors()) {
      const { name } = mirror.client;
      if (
        consentFor(this.store, mirror) === undefined &&
        reports.some((report) => refusedIn(report, name)) &&
        this.isFirst(name)
      )
        this.askConsent(mirror);
    }
    for (const { root } of reports.filter((report) => refusedIn(report, CODEX.name))) {
      if (isUntrustedByCodex(root) || !this.isFirst(root)) continue;
      notify(
        'warning',
        `Codex can still start a server that you refused. The only way to stop it is to make Codex ignore all of ${shown(codexProject(root))}, with its other servers and settings.`,
        {
          'Untrust in Codex': () => withdrawTrust(this.store, CODEX, codexProject(root), true),
        },
      );
    }
  }

  private askConsent(mirror: Mirror): void {
    const { client, list } = mirror;
    const scope = list.by === 'name' ? ' It blocks by name, in every project.' : '';
    const answer = (consent: boolean) => async (): Promise<void> => {
      await setConsent(this.store, mirror, consent);
      await this.sync();
    };
    notify(
      'warning',
      `${client.name} can still start a server that you refused. Let Pretrust keep its blocks in ${shown(list.file)} too?${scope}`,
      {
        [`Block in ${client.name}`]: answer(true),
        "Don't Ask Again": answer(false),
      },
    );
  }

  private isFirst(topic: string): boolean {
    return !this.said.has(topic) && Boolean(this.said.add(topic));
  }
}
