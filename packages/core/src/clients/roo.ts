import { type Client, STRICT_JSON } from './shared/client.ts';
import { usualServers } from './shared/usual-servers.ts';
import { editorVariables } from './shared/variables.ts';

export const roo: Client = {
  id: 'roo',
  name: 'Roo Code',
  evidence: 'source',
  programs: [],
  homes: ['.roo'],
  files: [{ ...usualServers(['.roo/mcp.json'], editorVariables), rejects: STRICT_JSON }],
};
