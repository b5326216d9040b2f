import { type Client, STRICT_JSON } from './shared/client.ts';
import { applicationData } from './shared/user-folders.ts';
import { switchableServers } from './shared/usual-servers.ts';
import { editorVariables } from './shared/variables.ts';

export const roo: Client = {
  id: 'roo',
  name: 'Roo Code',
  evidence: 'source',
  programs: [],
  homes: ['.roo'],
  user: (host) => ({
    directory: `${applicationData(host)}/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings`,
    configs: { 'mcp_settings.json': '.roo/mcp.json' },
  }),
  files: [{ ...switchableServers(['.roo/mcp.json'], editorVariables), rejects: STRICT_JSON }],
};
