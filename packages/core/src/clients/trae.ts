import type { Client } from './shared/client.ts';
import { usualServers } from './shared/usual-servers.ts';
import { editorVariables } from './shared/variables.ts';

export const trae: Client = {
  id: 'trae',
  name: 'Trae',
  evidence: 'third-party',
  programs: [],
  editors: ['trae'],
  homes: ['.trae'],
  files: [usualServers(['.trae/mcp.json'], editorVariables)],
};
