import type { Client } from './shared/client.ts';
import { usualServers } from './shared/usual-servers.ts';

export const warp: Client = {
  id: 'warp',
  name: 'Warp',
  evidence: 'docs',
  programs: [],
  editors: ['warp-terminal'],
  homes: ['.warp'],
  files: [usualServers(['.warp/.mcp.json'])],
};
