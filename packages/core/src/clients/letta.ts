import { type Client, jsonFiles } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';

export const letta: Client = {
  id: 'letta',
  name: 'Letta Code',
  evidence: 'third-party',
  programs: ['letta'],
  homes: ['.letta'],
  files: [jsonFiles(['.letta/settings.json', '.letta/settings.local.json'], hooks)],
};
