// The configs that belong to the user, not to a project.
import { CLIENTS } from '../clients/index.ts';
import type { Client, ConfigFile, UserScope } from '../clients/shared/client.ts';
import { vscode } from '../clients/vscode/index.ts';
import { Folder } from '../folder.ts';
import type { Host } from '../host.ts';
import type { Report } from '../report.ts';
import { globber, type Match } from '../scan/config-files.ts';
import { scan } from '../scan/scan.ts';
import type { Decisions } from '../trust/decisions.ts';

export const homeFolder = (host: Host): Folder => new Folder(host, host.home);

export function userScope({ user, homes }: Client, host: Host): UserScope {
  return user?.(host) ?? { directory: `${host.home}/${homes[0]}` };
}

function configsOf(home: Folder, client: Client, { directory, configs = {} }: UserScope): Match[] {
  const prefix = `${client.homes[0]}/`;
  const shared =
    client === vscode ? [] : client.files.flatMap(({ paths }) => paths.filter((path) => path.startsWith(prefix)));
  const formats: [string, ConfigFile | string][] = [
    ...shared.map((path): [string, string] => [path.slice(prefix.length), path]),
    ...Object.entries(configs),
  ];
  const filesAt = globber(home, home.paths.resolve(directory));
  return formats.flatMap(([path, format]) => {
    const config = typeof format === 'string' ? client.files.find(({ paths }) => paths.includes(format)) : format;
    const files = home.paths.isAbsolute(path)
      ? [home.paths.resolve(path)].filter((file) => home.isFile(file))
      : filesAt(path);
    return config ? files.map((file) => ({ file, base: home.root, client, config })) : [];
  });
}

/** `editorFolders` are the `User` folders of the editors that have the extension. */
export function userConfigs(
  home: Folder,
  clients: readonly Client[] = CLIENTS,
  editorFolders: readonly string[] = [],
): Match[] {
  return [
    ...clients.flatMap((client) => configsOf(home, client, userScope(client, home.host))),
    ...editorFolders.flatMap((directory) => configsOf(home, vscode, { ...userScope(vscode, home.host), directory })),
  ];
}

/** The user's own launches, judged like a project's. How loose their own settings are is their business. */
export function scanUserScope(home: Folder, configs: readonly Match[], decisions?: Decisions): Report {
  const report = scan(home, { configs, decisions, inventory: { projects: [], repositories: [], failures: [] } });
  const settings = new Set(report.settings.map(({ id }) => id));
  const findings = report.findings.filter(
    ({ subject = '', rule }) => !settings.has(subject) && rule !== 'symlinked-config',
  );
  return { ...report, settings: [], findings };
}
