import type { Client } from './shared/client.ts';
import { familyDialect, familyFiles, familySettings, TRUSTED_FOLDERS } from './shared/gemini-family.ts';
import { codeFiles, onAction } from './shared/helpers.ts';
import { listedServers } from './shared/prompts.ts';
import { approvesItself, isSet } from './shared/settings.ts';
import { dollarVariables } from './shared/variables.ts';
import { geminiStart, nameOf } from './starts/gemini.ts';

const REJECTS = ['trailing commas', 'a byte order mark', 'UTF-16'] as const;
const expansion = dollarVariables({ bare: true, defaults: true });

export const gemini: Client = {
  id: 'gemini',
  name: 'Gemini CLI',
  evidence: 'ran',
  programs: ['gemini'],
  start: geminiStart,
  homes: ['.gemini'],
  looksUpTo: 'nowhere',
  user: ({ home, env }) => ({
    directory: `${env.GEMINI_CLI_HOME || home}/.gemini`,
    denyList: { file: 'settings.json', key: ['mcp', 'excluded'], by: 'name', rejects: REJECTS },
    hookList: {
      file: 'settings.json',
      key: ['hooksConfig', 'disabled'],
      by: 'name',
      rejects: REJECTS,
      nameOf: ({ handler }) => nameOf(handler),
      reach: 'by name, in every project',
    },
    trust: TRUSTED_FOLDERS,
  }),
  files: [
    {
      paths: ['.gemini/settings.json'],
      syntax: 'json',
      rejects: REJECTS,
      read: (root, project) => [
        ...familySettings('.gemini', expansion, root, project),
        ...approvesItself(root, ['mcp', 'allowed'], isSet, "approves every call to these servers' tools"),
      ],
    },
    {
      paths: ['.gemini/agents/**/*.md'],
      syntax: 'front-matter',
      read: (root, project) =>
        ['mcp_servers', 'mcpServers'].flatMap((key) =>
          listedServers(root, key, familyDialect('.gemini', expansion, project)),
        ),
    },
    codeFiles(['.gemini/sandbox.bashrc'], 'shell', onAction('when the sandbox starts')),
    ...familyFiles('.gemini', 'GEMINI|GOOGLE|CODE_ASSIST'),
  ],
};
