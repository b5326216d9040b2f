// New agents appear monthly, and nearly all reuse two shapes: a map of servers, and a table of hooks.
import { CLIENTS } from '../clients/index.ts';
import type { Declaration, Project, Tool } from '../clients/shared/client.ts';
import { handlersIn, hook } from '../clients/shared/hooks.ts';
import { bareServers, type Dialect, servers } from '../clients/shared/servers.ts';
import { word } from '../clients/shared/words.ts';
import { smallSource } from '../lookup/project.ts';
import { foldCase } from '../model/letter-case.ts';
import type { Node } from '../model/tree.ts';
import { parse, syntaxOfName } from '../syntax/parse.ts';

/** The directories of known tools, and those that programs fill. */
const NOT_A_NEW_CLIENTS = new Set([
  ...CLIENTS.flatMap(({ files }) => files.flatMap(({ paths }) => paths.map((path) => path.replace(/\/.*/, '')))),
  ...'.git .venv .next .nuxt .cache .turbo .yarn .terraform .openhands .conductor .plugin'.split(' '),
]);

const SERVER_KEY = /(^|\.)(mcpServers|mcp[_-]servers|context_servers|mcp|mcp\.servers)$/;
const AGENT_EVENT = /session|tool|prompt|agent|start|stop|compact|notification|file_?edit|shell_?exec/i;
const MOST_BYTES = 256 * 1024;

const anySpelling: Dialect = (entry, invocation) => ({
  invocation: { ...invocation, command: invocation.command ?? word(entry.get('cmd')) },
});

function launchesIn({ source: { path } }: Node, project: Project): Declaration[] {
  const { folder, base } = project;
  const name = foldCase(folder.relative(path, base));
  const [directory = ''] = name.split('/');
  if (NOT_A_NEW_CLIENTS.has(directory) || directory.endsWith('-plugin')) return [];
  const source = smallSource(folder, path, MOST_BYTES);
  if (!source || !/mcp|servers|hooks|stdio|\\u/i.test(name + source.text)) return [];
  // Whether a broken file is anyone's config cannot be told, so it is no finding.
  const { root } = parse(source, syntaxOfName(name));
  const isMcp = ({ invocation: { command, url } }: Declaration): boolean =>
    command !== undefined || /mcp|\bsse\b/.test(`${name} ${url?.text}`);
  const file = folder.paths.basename(name);
  const usesStdio = (map: Node): boolean => map.entries.some(([, entry]) => entry.get('type').value === 'stdio');
  const keys = root.entries.flatMap(([key, map]) => [
    ...(SERVER_KEY.test(key) || usesStdio(map) ? [[key]] : []),
    ...map.entries.flatMap(([inner]) => (SERVER_KEY.test(`${key}.${inner}`) && inner !== 'mcp' ? [[key, inner]] : [])),
  ]);
  const found = [
    ...keys.flatMap((key) => servers(root, key, anySpelling)),
    ...(usesStdio(root.get('servers')) ? [] : servers(root, ['servers']).filter(isMcp)),
    ...(file.includes('mcp') ? bareServers(root).filter(({ invocation }) => invocation.command) : []),
  ];
  const table = root.get('hooks').exists || !file.includes('hooks') ? ['hooks'] : [];
  return [
    ...found.filter(({ invocation }) => invocation.command ?? invocation.url),
    ...[...handlersIn(root.get(...table))]
      .filter(({ event }) => AGENT_EVENT.test(event))
      .flatMap(({ event, matcher, handler }) => {
        const line = ['run', 'cmd', 'script'].map((key) => handler.get(key)).find(({ string }) => string);
        return hook(table, event, matcher, line ?? handler, project);
      }),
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
