// The servers that VS Code can load from a folder. Only fixed paths are read, since this is in a race.

import { NEEDS_DISCOVERY } from '../clients/vscode/index.ts';
import { SharedBudget } from '../command/budget.ts';
import type { Folder } from '../folder.ts';
import { findConfigs } from '../scan/config-files.ts';
import { declare } from '../scan/declare.ts';
import { examineLaunch } from '../scan/examine.ts';
import { identify } from '../scan/locate.ts';
import { traceAndDigest } from '../scan/trace-and-digest.ts';
import type { Problem } from '../syntax/source.ts';
import type { Decisions } from '../trust/decisions.ts';
import { type Sighting, sighted } from './block-list.ts';
import { type DenyEntry, entryFor } from './entries.ts';

export const WORKSPACE_FILES = ['*.code-workspace'];
const EDITOR_FILES = ['.vscode/mcp.json', '.mcp.json', '.cursor/mcp.json', '.vscode/settings.json', ...WORKSPACE_FILES];

export interface EditorServer {
  readonly place: string;
  readonly name: string;
  readonly file: string;
  readonly entry: DenyEntry | undefined;
  readonly startsOnOpening: boolean;
  readonly needsDiscovery: boolean;
  /** Reads the launch's scripts, so it is taken only after the undecided servers are blocked. */
  readonly content: (decisions: Decisions) => Sighting['content'];
}

export interface EditorView {
  readonly servers: readonly EditorServer[];
  /** The settings files that void the deny list. */
  readonly voiding: readonly { readonly file: string; readonly name: string }[];
  /** Files that VS Code may load and Pretrust cannot read. A syntax error is not one: VS Code refuses that file too. */
  readonly unreadable: readonly Problem[];
}

export function editorView(folder: Folder, only: readonly string[] = EDITOR_FILES): EditorView {
  const matches = findConfigs(folder, folder.root, only);
  const { launches, settings } = declare(folder, matches);
  const shared = new SharedBudget();
  const servers = launches.flatMap((launch): EditorServer[] => {
    const resolution = launch.resolutions.find(
      ({ client, ignored = NEEDS_DISCOVERY }) => client.id === 'vscode' && ignored === NEEDS_DISCOVERY,
    );
    if (launch.kind !== 'mcp-server' || !resolution) return [];
    return [
      {
        place: identify(folder, launch).place,
        name: launch.name,
        file: launch.file,
        entry: entryFor(launch, resolution, folder.host.platform),
        startsOnOpening: resolution.trigger === 'open',
        needsDiscovery: resolution.ignored === NEEDS_DISCOVERY,
        content: (decisions) =>
          sighted(
            decisions.policies?.length
              ? examineLaunch(folder, launch, decisions, shared).report
              : traceAndDigest(folder, launch, shared).content,
          ),
      },
    ];
  });
  return {
    servers,
    voiding: settings.filter(({ concern }) => concern === 'voids-block-list').map(({ file, name }) => ({ file, name })),
    unreadable: folder
      .distinctProblems()
      .filter(({ cause, span }) => cause !== 'syntax' && matches.some(({ file }) => file === span.source.path)),
  };
}

export function sightingsOf(
  servers: readonly EditorServer[],
  contentOf: (server: EditorServer) => Sighting['content'],
): Sighting[] {
  return servers.flatMap((server) => {
    const { place, name, entry } = server;
    return entry ? { place, name, entry, content: contentOf(server) } : [];
  });
}
