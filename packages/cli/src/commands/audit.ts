import path from 'node:path';
import { homeFolder } from '@pretrust/core';
import { Failure, type Outcome, placeKey, type Report } from '@pretrust/core/model';
import { listOf, visible, visibleJson } from '@pretrust/core/text';
import { type Audit, audit, trustEntries, trustStoreOf, withdrawTrust } from '@pretrust/enforcement';
import { jsonOf } from '@pretrust/library/json';
import { type Context, shownPath } from '@pretrust/system';
import { asText } from '../formats/text.ts';
import { outcomeOf, worstOutcome } from '../terminal/outcome.ts';
import { paint, print } from '../terminal/terminal.ts';

export interface AuditFlags {
  readonly format: 'text' | 'json';
  readonly revoke?: string;
  readonly client?: readonly string[];
}

const NOT_LISTED =
  'VS Code and Cursor keep their trusted folders where Pretrust cannot read them. Only the top of each trusted folder was read.';

function asAuditText({ own, trusted }: Audit): string {
  const heading = (text: string): string => paint(['bold', 'underline'], text);
  const folders = trusted.map(({ folder, clients, report }) => {
    const title = heading(`${shownPath(folder)}, trusted by ${listOf(clients)}`);
    if (report && report.launches.length + report.findings.length > 0) return `${title}\n\n${asText(report, false)}`;
    return `${title}: ${report ? 'declares nothing' : 'no longer exists'}`;
  });
  return [
    `${heading('Your own configs')}\n\n${asText(own, false)}`,
    ...(folders.length > 0 ? folders : ['No client trusts any folder.']),
    paint('dim', NOT_LISTED),
  ].join('\n\n');
}

async function revoke(context: Context, directory: string, only: readonly string[] | undefined): Promise<Outcome> {
  const home = homeFolder(context.host);
  const { host } = context;
  const places = [directory, host.realPath(path.resolve(directory)) ?? directory].map((at) => placeKey(host, at));
  const targets = trustEntries(home).filter(
    ({ folder, client }) => places.includes(placeKey(host, folder)) && (only?.includes(client.id) ?? true),
  );
  if (targets.length === 0)
    throw new Failure(`${only ? 'that client does not list' : 'no client lists'} ${directory} as trusted`);
  for (const { listed, folder, client } of targets) {
    await withdrawTrust(context, client, listed, false);
    const caveat = trustStoreOf(client, home)?.caveat;
    print(`${client.name} no longer lists ${visible(folder)} as trusted${caveat ? `, but ${caveat}` : ''}.`);
  }
  return 'clean';
}

export async function auditCommand(
  context: Context,
  { format, revoke: directory, client }: AuditFlags,
): Promise<Outcome> {
  if (directory !== undefined) return revoke(context, directory, client);
  if (client) throw new Failure('--client goes with --revoke');
  const result = audit(context);
  const trusted = result.trusted.map(({ report, ...entry }) => ({ ...entry, report: report && jsonOf(report) }));
  print(format === 'json' ? visibleJson({ version: 1, own: jsonOf(result.own), trusted }) : asAuditText(result));
  const reports: Report[] = [result.own, ...result.trusted.flatMap(({ report }) => report ?? [])];
  return worstOutcome(reports.map((report) => outcomeOf(report, 'warning')));
}
