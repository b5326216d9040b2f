import path from 'node:path';
import { CLIENTS, homeFolder, listOf, type Report, trustStoreOf, visible, visibleJson } from '@pretrust/core';
import { type Audit, audit, diskHost, fromHome, trustedFolders, withdrawTrust } from '@pretrust/system';
import { openStore } from '../context.ts';
import { EXIT, exitCode, Failure } from '../exit.ts';
import { jsonOf } from '../formats/json.ts';
import { asText } from '../formats/text.ts';
import { paint, print } from '../terminal.ts';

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
    const title = heading(`${visible(fromHome(folder))}, trusted by ${listOf(clients)}`);
    if (report && report.launches.length + report.findings.length > 0) return `${title}\n\n${asText(report, false)}`;
    return `${title}: ${report ? 'declares nothing' : 'no longer exists'}`;
  });
  return [
    `${heading('Your own configs')}\n\n${asText(own, false)}`,
    ...(folders.length > 0 ? folders : ['No client trusts any folder.']),
    paint('dim', NOT_LISTED),
  ].join('\n\n');
}

async function revoke(directory: string, only: readonly string[] | undefined): Promise<number> {
  const store = openStore();
  const home = homeFolder(diskHost());
  const spellings = [path.resolve(directory), home.host.realPath(path.resolve(directory))];
  const entries = trustedFolders(home).filter(({ folder }) => spellings.includes(path.resolve(folder)));
  const targets = entries.flatMap(({ folder, clients }) =>
    CLIENTS.filter(({ id, name }) => clients.includes(name) && (only?.includes(id) ?? true)).map((client) => ({
      folder,
      client,
    })),
  );
  if (targets.length === 0)
    throw new Failure(`${only ? 'that client does not list' : 'no client lists'} ${directory} as trusted`);
  for (const { folder, client } of targets) {
    await withdrawTrust(store, client, folder, false);
    const caveat = trustStoreOf(client, home)?.caveat;
    print(`${client.name} no longer lists ${visible(folder)} as trusted${caveat ? `, but ${caveat}` : ''}.`);
  }
  return EXIT.clean;
}

export async function auditCommand({ format, revoke: directory, client }: AuditFlags): Promise<number> {
  if (directory !== undefined) return revoke(directory, client);
  if (client) throw new Failure('--client goes with --revoke');
  const result = audit(openStore());
  const trusted = result.trusted.map(({ report, ...entry }) => ({ ...entry, report: report && jsonOf(report) }));
  print(format === 'json' ? visibleJson({ version: 1, own: jsonOf(result.own), trusted }) : asAuditText(result));
  const reports: Report[] = [result.own, ...result.trusted.flatMap(({ report }) => report ?? [])];
  return Math.max(...reports.map((report) => exitCode(report, 'warning')));
}
