import { type Client, jsonFiles } from './shared/client.ts';
import { hooks } from './shared/hooks.ts';

export const qoder: Client = {
  id: 'qoder',
  name: 'Qoder',
  evidence: 'third-party',
  // It may read other agents' files too. With no program named, `guard` takes it for every client.
  programs: ['qodercli'],
  homes: ['.qoder'],
  files: [jsonFiles(['.qoder/settings.json', '.qoder/settings.local.json'], hooks)],
};
