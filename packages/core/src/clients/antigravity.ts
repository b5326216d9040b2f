import { type Client, jsonFiles } from './shared/client.ts';
import { hooksAtAnyLevel } from './shared/hooks.ts';
import { usualServers } from './shared/usual-servers.ts';

export const antigravity: Client = {
  id: 'antigravity',
  name: 'Antigravity',
  evidence: 'third-party',
  programs: [],
  editors: ['antigravity'],
  homes: ['.gemini/antigravity'],
  files: [usualServers(['.agents/mcp_config.json']), jsonFiles(['.agents/hooks.json'], hooksAtAnyLevel)],
};
