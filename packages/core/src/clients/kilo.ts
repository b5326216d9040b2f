import type { Client } from './shared/client.ts';
import { inUserDirectory, opencodeFiles } from './shared/opencode-family.ts';
import { configHome } from './shared/user-folders.ts';
import { usualServers } from './shared/usual-servers.ts';
import { editorVariables } from './shared/variables.ts';

export const kilo: Client = {
  id: 'kilo',
  name: 'Kilo Code',
  evidence: 'docs',
  programs: ['kilo'],
  homes: ['.config/kilo', '.kilocode'],
  looksUpTo: 'the repository',
  user: (host) => ({ directory: `${configHome(host)}/kilo`, configs: inUserDirectory('kilo') }),
  files: [...opencodeFiles('kilo'), usualServers(['.kilocode/mcp.json'], editorVariables)],
};
