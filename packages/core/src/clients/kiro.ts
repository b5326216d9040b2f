import { type Client, jsonFiles } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';
import { usualServers } from './shared/usual-servers.ts';
import { dollarVariables } from './shared/variables.ts';

export const kiro: Client = {
  id: 'kiro',
  name: 'Kiro',
  evidence: 'docs',
  programs: ['kiro', 'kiro-cli'],
  homes: ['.kiro'],
  files: [
    usualServers(['.kiro/settings/mcp.json', '.kiro/agents/*.json'], dollarVariables({})),
    jsonFiles(['.kiro/hooks/*.json'], hooks),
  ],
};
