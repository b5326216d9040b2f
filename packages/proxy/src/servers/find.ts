// The servers that could be meant in a directory: its own and its parents', the user's, or a bare command line.
import type { Client, ConfigFile, ConfigMatch } from '@pretrust/core';
import { declare, findConfigs, homeFolder, serversUnderAnyKey } from '@pretrust/core';
import { Folder, type Host, overlay, sha256 } from '@pretrust/core/model';
import { findSecrets, mask } from '@pretrust/core/text';
import { COMMAND_LINE_FILE, Server } from './server.ts';

function serversIn(folder: Folder, configs: readonly ConfigMatch[], isOwn: boolean): Server[] {
  return declare(folder, configs)
    .launches.filter(({ kind }) => kind === 'mcp-server')
    .map((launch) => new Server(folder, configs, launch, isOwn));
}

/** Nearest first. Each directory is a folder of its own, so that digests are those that a review there would record. */
export function serversAround(here: Folder, own: readonly ConfigMatch[]): Server[] {
  const ownFiles = new Set(own.map(({ file }) => file));
  const inProjects = here.ancestors(here.root).flatMap((directory) => {
    const folder = new Folder(here.host, directory);
    const configs = findConfigs(folder, directory).filter(({ file }) => !ownFiles.has(file));
    return serversIn(folder, configs, false);
  });
  return [...inProjects, ...serversIn(homeFolder(here.host), own, true)];
}

const COMMAND_LINE: ConfigFile = { paths: [], syntax: 'json', read: (root) => serversUnderAnyKey(root, 'mcpServers') };
const RELAY: Client = { id: 'relay', name: 'any client', evidence: 'ran', programs: [], homes: [], files: [] };

/** A bare command line, as if a config in `directory` declared it. Its name is the same after a credential's rotation. */
export function serverForCommand(host: Host, directory: string, [command, ...args]: readonly string[]): Server[] {
  const line = [command, ...args].join(' ');
  const name = `command-${sha256(mask(line, findSecrets(line))).slice(0, 8)}`;
  const file = new Folder(host, directory).paths.join(directory, COMMAND_LINE_FILE);
  const text = JSON.stringify({ mcpServers: { [name]: { command, args } } });
  const folder = new Folder(overlay(host, new Map([[file, new TextEncoder().encode(text)]])), directory);
  return serversIn(folder, [{ file, base: directory, client: RELAY, config: COMMAND_LINE }], true);
}
