// The servers that VS Code can load from a folder. Only fixed paths are read, because servers can start while a window loads.

import type { ContentSummary, DenyEntry } from '@pretrust/core';
import { check, declare, entryKey, findConfigs, identify, NEEDS_DISCOVERY } from '@pretrust/core';
import { Folder, type Launch, type Problem } from '@pretrust/core/model';
import type { RecordedServer } from '@pretrust/system';
import { type Context } from '@pretrust/system';
import { entryFor } from './entry.ts';
import { type Scope } from './window.ts';

export const WORKSPACE_FILES = ['*.code-workspace'];
const EDITOR_FILES = ['.vscode/mcp.json', '.mcp.json', '.cursor/mcp.json', '.vscode/settings.json', ...WORKSPACE_FILES];

export interface EditorServer {
  readonly decisionKey: string;
  readonly name: string;
  readonly file: string;
  readonly entry: DenyEntry | undefined;
  readonly startsOnOpening: boolean;
  readonly needsDiscovery: boolean;
}

export interface EditorConfigs {
  readonly servers: readonly EditorServer[];
  /** Their launches, in the same order. */
  readonly launches: readonly Launch[];
  /** The folder's settings that switch the deny list off. */
  readonly voiding: readonly { readonly file: string; readonly name: string }[];
  /** Files that VS Code may load and Pretrust cannot read. A syntax error is not one: VS Code refuses that file too. */
  readonly unreadable: readonly Problem[];
}

export function readEditorConfigs(
  folder: Folder,
  { only = EDITOR_FILES, isRespelled }: Omit<Scope, 'root' | 'key'> = {},
): EditorConfigs {
  const matches = findConfigs(folder, folder.root, only);
  const { launches, settings } = declare(folder, matches, false);
  const found = launches.flatMap((launch): (EditorServer & { launch: Launch })[] => {
    const resolution = launch.resolutions.find(
      ({ client, ignored = NEEDS_DISCOVERY }) => client.id === 'vscode' && ignored === NEEDS_DISCOVERY,
    );
    if (launch.kind !== 'mcp-server' || !resolution) return [];
    return [
      {
        launch,
        decisionKey: identify(folder, launch).decisionKey,
        name: launch.name,
        file: launch.file,
        entry: entryFor(launch, resolution, folder.host.platform, isRespelled),
        startsOnOpening: resolution.trigger === 'open',
        needsDiscovery: resolution.ignored === NEEDS_DISCOVERY,
      },
    ];
  });
  return {
    servers: found.map(({ launch: _launch, ...server }) => server),
    launches: found.map(({ launch }) => launch),
    voiding: settings.filter(({ concern }) => concern === 'voids-block-list').map(({ file, name }) => ({ file, name })),
    unreadable: folder
      .distinctProblems()
      .filter(({ cause, span }) => cause !== 'syntax' && matches.some(({ file }) => file === span.source.path)),
  };
}

/** A server by its place and by what would start, so that an answer about one form of it is not taken for another. */
export const formOf = ({ decisionKey, entry }: Pick<EditorServer, 'decisionKey' | 'entry'>): string =>
  `${decisionKey} ${entry && entryKey(entry)}`;

export interface AllowedServers {
  readonly contents: ReadonlyMap<string, ContentSummary>;
  /** The paths that the answer depends on. */
  readonly inputs: readonly string[];
}

/** This reads the servers' files, so it comes after the undecided servers are blocked, and may run in another process. */
export function allowedServers({ host, snapshot }: Context, scope: Omit<Scope, 'key'>): AllowedServers {
  const folder = new Folder(host, scope.root);
  const { servers, launches } = readEditorConfigs(folder, scope);
  const checks = check(folder, launches, snapshot, `editor ${scope.only ?? ''}`);
  const contents = servers.flatMap((server, index) =>
    [checks[index]?.content ?? []].flat().map((content) => [formOf(server), content] as const),
  );
  return { contents: new Map(contents), inputs: [...folder.touched] };
}

export function recordedServers(
  servers: readonly EditorServer[],
  contentOf: (server: EditorServer) => ContentSummary | undefined,
): RecordedServer[] {
  return servers.flatMap((server) => {
    const { decisionKey: place, name, entry, startsOnOpening } = server;
    return entry ? { place, name, entry, content: contentOf(server), ...(startsOnOpening && { startsOnOpening }) } : [];
  });
}
