import type { Client } from './shared/client.ts';
import { opencodeFiles } from './shared/opencode-family.ts';
import { usualServers } from './shared/usual-servers.ts';
import { editorVariables } from './shared/variables.ts';

export const kilo: Client = {
  id: 'kilo',
  name: 'Kilo Code',
  evidence: 'docs',
  programs: ['kilo'],
  homes: ['.config/kilo', '.kilocode'],
  files: [...opencodeFiles('kilo'), usualServers(['.kilocode/mcp.json'], editorVariables)],
};
