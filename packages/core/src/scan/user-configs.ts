// The configs that belong to the user, not to a project.

import { EMPTY_SNAPSHOT, type Snapshot } from '../approvals/decisions.ts';
import { CLIENTS } from '../clients/index.ts';
import type { Client, ConfigFile, UserScope } from '../clients/shared/client.ts';
import { VS_CODE } from '../clients/vscode/index.ts';
import { findExecutable } from '../lookup/executables.ts';
import { globber } from '../lookup/globs.ts';
import { unique } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import type { Host } from '../model/host.ts';
import type { Report } from '../model/report.ts';
import { denyRulesOf } from '../policy/verdict.ts';
import type { ConfigMatch } from './config-files.ts';
import { scan } from './scan.ts';
import { NO_WALK } from './walk.ts';

export const homeFolder = (host: Host): Folder => new Folder(host, host.home);

export function userScope({ user, homes }: Client, host: Host): UserScope {
  return user?.(host) ?? { directory: `${host.home}/${homes[0]}` };
}

function configsOf(home: Folder, client: Client, { directory, configs = {} }: UserScope): ConfigMatch[] {
  const prefix = `${client.homes[0]}/`;
  const shared =
    client === VS_CODE ? [] : client.files.flatMap(({ paths }) => paths.filter((path) => path.startsWith(prefix)));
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
): ConfigMatch[] {
  return clients.flatMap((client) => {
    const scope = userScope(client, home.host);
    const directories = [scope.directory, ...(scope.otherBuilds ?? []), ...(client === VS_CODE ? editorFolders : [])];
    const distinct = unique(directories.map((directory) => home.paths.resolve(directory)));
    return distinct.flatMap((directory) => configsOf(home, client, { ...scope, directory }));
  });
}

/** These lead to the servers of the plugins that the user has installed. */
export const installedPlugins = (home: Folder, clients: readonly Client[] = CLIENTS, here?: Folder): ConfigMatch[] =>
  clients.flatMap((client) => {
    const { directory, installed } = userScope(client, home.host);
    const filesAt = globber(home, home.paths.resolve(directory));
    return Object.entries(installed?.(here && { folder: here, base: here.root }) ?? {}).flatMap(([path, config]) =>
      filesAt(path).map((file) => ({ file, base: home.root, client, config })),
    );
  });

/** The user's own launches, judged like a project's. Their own settings and the policies' allow lists are left out. */
export function scanUserScope(
  home: Folder,
  configs: readonly ConfigMatch[],
  decisions: Snapshot = EMPTY_SNAPSHOT,
): Report {
  const snapshot = { ...decisions, policies: denyRulesOf(decisions.policies), mutes: EMPTY_SNAPSHOT.mutes };
  const report = scan(home, { configs, snapshot, inventory: NO_WALK });
  const settings = new Set(report.settings.map(({ id }) => id));
  const findings = report.findings.filter(
    ({ subject = '', rule }) => !settings.has(subject) && rule !== 'symlinked-config',
  );
  return { ...report, settings: [], findings };
}

/** The names of the clients that this user seems to have. */
export function installedClients(host: Host): Set<string> {
  const home = homeFolder(host);
  const isInstalled = ({ homes, programs, editors = [] }: Client): boolean =>
    homes.some((path) => home.peek(host.paths.join(host.home, path))) ||
    [...programs, ...editors].some((program) => findExecutable(home, program, host.home));
  return new Set(CLIENTS.filter(isInstalled).map(({ name }) => name));
}
