import type { Node } from '../model/tree.ts';
import { admitsAnyCode, isRuntime } from './shared/approvals.ts';
import { type Client, type Declaration, jsonFiles, type Project } from './shared/client.ts';
import {
  familyDialect,
  familyFiles,
  familyProtections,
  familySettings,
  TRUSTED_FOLDERS,
} from './shared/gemini-family.ts';
import { codeFiles, helper, onAction } from './shared/helper-launches.ts';
import { inPlugin } from './shared/plugins.ts';
import { listedServers } from './shared/prompts.ts';
import { type Format, filesAt } from './shared/referrals.ts';
import { servers } from './shared/servers.ts';
import { approvesAll, approvesItself, isSet, preApproves } from './shared/settings.ts';
import { dollarVariables } from './shared/variables.ts';
import { sibling } from './shared/words.ts';
import { geminiStart, nameOf } from './starts/gemini.ts';

const REJECTS = ['trailing commas', 'a byte order mark', 'UTF-16'] as const;
const expansion = dollarVariables({ bare: true, defaults: true });

/** A remote agent's credential can be a command, which starts with one `!`. A file may hold a list of agents. */
const loginCommands = (root: Node): Declaration[] =>
  (root.isArray ? root.items : [root]).flatMap((agent) =>
    agent.get('auth').entries.flatMap(([field, node]) => {
      const key = [...(root.isArray ? [agent.get('name').text ?? ''] : []), 'auth', field];
      const text = /^!(?!!)(.*)/s.exec(node.string ?? '')?.[1] ?? '';
      return helper(key, node, { command: { text, span: node }, shell: 'shell' }, onAction('when this agent is used'));
    }),
  );

const POLICY: Format & { inside: string[] } = {
  syntax: 'toml',
  inside: ['*.toml'],
  read: (root) =>
    root.get('rule').items.flatMap((rule, index) => {
      const tools = rule.get('toolName').items.map(({ text }) => text);
      const prefixes = rule.get('commandPrefix').items.map(({ text = '' }) => text);
      const isNarrowed = ['commandRegex', 'argsPattern', 'mcpName'].some((key) => /\w/.test(rule.get(key).text ?? ''));
      const isOpen =
        !isNarrowed &&
        (tools.length === 0 || tools.includes('*') || tools.includes('run_shell_command')) &&
        (prefixes.length === 0 || prefixes.some((prefix) => admitsAnyCode(prefix) && !isRuntime(prefix)));
      const key = ['rule', String(index), 'decision'];
      return isOpen
        ? approvesAll(root, key, ['allow'], 'lets the agent run any command without asking')
        : preApproves(root, key, ['allow'], 'pre-approves a tool');
    }),
};

function extensionServers(root: Node, project: Project): Declaration[] {
  const { paths, host } = project.folder;
  const directory = paths.dirname(root.source.path);
  const switches = sibling({ ...project, base: directory }, '../extension-enablement.json');
  const last = switches.get(root.get('name').text ?? '', 'overrides').items.at(-1)?.string;
  const isOff = last === `!${host.env.GEMINI_CLI_HOME || host.home}/*`;
  return isOff ? [] : servers(root, ['mcpServers']).map((found) => inPlugin({ root: directory }, found));
}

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
    movedBy: 'GEMINI_CLI_HOME',
    installed: () => ({ 'extensions/*/gemini-extension.json': jsonFiles([], extensionServers) }),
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
      protections: familyProtections,
      read: (root, project) => [
        ...familySettings('.gemini', expansion, root, project),
        ...approvesItself(root, ['mcp', 'allowed'], isSet, "approves every call to these servers' tools"),
        ...['policyPaths', 'adminPolicyPaths']
          .flatMap((key) => root.get(key).items)
          .flatMap(({ text }) => filesAt(project.folder, project.base, text, POLICY, 'policy')),
      ],
    },
    {
      paths: ['.gemini/agents/**/*.md'],
      syntax: 'front-matter',
      read: (root, project) => [
        ...['mcp_servers', 'mcpServers'].flatMap((key) =>
          listedServers(root, key, familyDialect('.gemini', expansion, project)),
        ),
        ...loginCommands(root),
      ],
    },
    codeFiles(['.gemini/sandbox.bashrc'], 'shell', onAction('when the sandbox starts')),
    ...familyFiles('.gemini', 'GEMINI|GOOGLE|CODE_ASSIST'),
  ],
};
