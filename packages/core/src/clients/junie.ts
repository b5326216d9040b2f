import type { Client } from './shared/client.ts';
import { usualServers } from './shared/usual-servers.ts';

/** JetBrains' AI Assistant has the second path. */
export const junie: Client = {
  id: 'junie',
  name: 'Junie',
  evidence: 'third-party',
  programs: ['junie'],
  homes: ['.junie'],
  files: [usualServers(['.junie/mcp/mcp.json', '.ai/mcp/mcp.json'])],
};
