// New agents appear monthly, and nearly all reuse two shapes: a map of servers, and a table of hooks.
import { CLIENTS } from '../clients/index.ts';
import type { Declaration, Project, Tool } from '../clients/shared/client.ts';
import { hooks } from '../clients/shared/hooks.ts';
import { servers } from '../clients/shared/servers.ts';
import { smallSource } from '../lookup/project.ts';
import { foldCase } from '../model/helpers.ts';
import type { Node } from '../model/tree.ts';
import { parse } from '../syntax/parse.ts';

/** The directories of known tools, and those that programs fill. */
const NOT_A_NEW_CLIENTS = new Set([
  ...CLIENTS.flatMap(({ files }) => files.flatMap(({ paths }) => paths.map((path) => path.replace(/\/.*/, '')))),
  ...'.git .venv .next .nuxt .cache .turbo .yarn .terraform .openhands .conductor .plugin'.split(' '),
]);

const SERVER_KEYS = [
  ['mcpServers'],
  ['mcp_servers'],
  ['mcp-servers'],
  ['context_servers'],
  ['mcp'],
  ['mcp', 'servers'],
];
const AGENT_EVENT = /session|tool|prompt|agent|start|stop|compact|notification/i;
const MOST_BYTES = 256 * 1024;

function launchesIn({ source: { path } }: Node, project: Project): Declaration[] {
  const { folder, base } = project;
  const name = foldCase(folder.relative(path, base));
  const [directory = ''] = name.split('/');
  if (NOT_A_NEW_CLIENTS.has(directory) || directory.endsWith('-plugin')) return [];
  const source = smallSource(folder, path, MOST_BYTES);
  if (!source || !/mcp|servers|hooks|\\u/i.test(source.text)) return [];
  // Whether a broken file is anyone's config cannot be told, so it is no finding.
  const { root } = parse(source, name.endsWith('.toml') ? 'toml' : /\.jsonc?$/.test(name) ? 'json' : 'yaml');
  const isMcp = ({ invocation: { command, url } }: Declaration): boolean =>
    command !== undefined || /mcp|\bsse\b/.test(`${name} ${url?.text}`);
  return [
    ...[...SERVER_KEYS.flatMap((key) => servers(root, key)), ...servers(root, ['servers']).filter(isMcp)].filter(
      ({ invocation }) => invocation.command ?? invocation.url,
    ),
    ...hooks(root, project).filter((hook) => AGENT_EVENT.test(hook.name)),
  ];
}

export const unknownClients: Tool = {
  id: 'unknown',
  name: 'an unknown client',
  evidence: 'third-party',
  files: [
    {
      paths: ['.*/', '.*/*/'].flatMap((directory) =>
        ['*.json', '*.jsonc', '*.toml', '*.yml', '*.yaml'].map((file) => directory + file),
      ),
      syntax: 'name only',
      read: launchesIn,
    },
  ],
};
