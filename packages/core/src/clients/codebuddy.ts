import { type Client, jsonFiles } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';

export const codebuddy: Client = {
  id: 'codebuddy',
  name: 'CodeBuddy',
  evidence: 'third-party',
  // It may read other agents' files too. With no program named, `guard` takes it for every client.
  programs: ['codebuddy'],
  homes: ['.codebuddy'],
  files: [jsonFiles(['.codebuddy/settings.json', '.codebuddy/settings.local.json'], hooks)],
};
