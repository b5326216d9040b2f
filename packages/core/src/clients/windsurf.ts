import type { Client } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';

export const windsurf: Client = {
  id: 'windsurf',
  name: 'Windsurf',
  evidence: 'docs',
  programs: ['windsurf'],
  homes: ['.codeium/windsurf'],
  files: [{ paths: ['.windsurf/hooks.json'], syntax: 'json', read: hooks }],
};
