// An agent's login and its model's endpoint. The copies are thrown away, so nothing that it saves governs a later run.

import path from 'node:path';
import { type Client, userScope } from '@pretrust/core';
import type { Folder } from '@pretrust/core/model';
import { hostOf } from '../confine/network.ts';
import { addressIn, type Equipment, keeping, settingsAt, variablesLike } from './equipment.ts';

/** `directory` is the client's own in the home, and `projects` are those for which its trust is copied. */
type Login = (directory: string, here: Folder, projects: readonly string[]) => Equipment;

const each = (names: string): string[][] => names.split(' ').map((name) => name.split('.'));
const endpoint = (given: string | undefined, ...usual: string[]): string[] =>
  given ? addressIn(given).map(hostOf) : usual.map((name) => `${name}:443`);
const whole = (file: string): string | undefined => keeping(settingsAt(file), [[]]);

// The hosts that renew a subscription's token stay closed for these two, since a renewal ends the user's own copy.

const claude: Login = (directory, { host: { home, env } }, projects) => {
  const variables = /^(ANTHROPIC_\w+|CLAUDE_CODE_OAUTH_TOKEN)$/;
  const settings = settingsAt(path.join(directory, 'settings.json'));
  const set = settings.get('env').entries.flatMap(([name]) => (variables.test(name) ? [['env', name]] : []));
  return {
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ...variablesLike(env, variables) },
    hosts: endpoint(settings.get('env', 'ANTHROPIC_BASE_URL').text ?? env.ANTHROPIC_BASE_URL, 'api.anthropic.com'),
    files: {
      '.claude/.credentials.json': keeping(
        settingsAt(path.join(directory, '.credentials.json')),
        each('claudeAiOauth'),
      ),
      '.claude/settings.json': keeping(settings, [...each('model permissions'), ...set]),
      '.claude.json': keeping(settingsAt(path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json')), [
        ...each('oauthAccount primaryApiKey customApiKeyResponses hasCompletedOnboarding theme'),
        ...projects.map((project) => ['projects', project, 'hasTrustDialogAccepted']),
      ]),
    },
  };
};

const codex: Login = (directory, { host: { env } }, projects) => {
  const config = settingsAt(path.join(directory, 'config.toml'));
  const provider = ['model_providers', config.get('model_provider').text ?? ''];
  const key = config.get(...provider, 'env_key').text;
  const address = config.get(...provider, 'base_url').text ?? config.get('openai_base_url').text ?? env.OPENAI_BASE_URL;
  return {
    env: { ...variablesLike(env, /^(OPENAI_(API_KEY|BASE_URL)|CODEX_API_KEY)$/), ...(key && { [key]: env[key] }) },
    hosts: endpoint(address, 'api.openai.com', 'chatgpt.com'),
    files: {
      '.codex/auth.json': whole(path.join(directory, 'auth.json')),
      '.codex/config.toml': keeping(config, [
        ...each('model model_provider model_reasoning_effort openai_base_url approval_policy'),
        provider,
        ...projects.map((project) => ['projects', project]),
      ]),
    },
  };
};

const gemini: Login = (directory, { host: { env } }, projects) => ({
  env: variablesLike(env, /^((GEMINI|GOOGLE)_API_KEY|GOOGLE_GEMINI_BASE_URL|GOOGLE_CLOUD_PROJECT|GEMINI_MODEL)$/),
  hosts: endpoint(
    env.GOOGLE_GEMINI_BASE_URL,
    ...['generativelanguage', 'cloudcode-pa', 'oauth2'].map((name) => `${name}.googleapis.com`),
  ),
  files: {
    '.gemini/oauth_creds.json': whole(path.join(directory, 'oauth_creds.json')),
    '.gemini/settings.json': keeping(
      settingsAt(path.join(directory, 'settings.json')),
      each('security model tools.exclude'),
    ),
    '.gemini/trustedFolders.json': keeping(
      settingsAt(path.join(directory, 'trustedFolders.json')),
      projects.map((project) => [project]),
    ),
  },
});

const LOGINS: Readonly<Record<string, Login>> = { claude, codex, gemini };

export const isAgentWithLogin = ({ id }: Client): boolean => id in LOGINS;

export const loginOf = (client: Client, here: Folder): Equipment =>
  LOGINS[client.id]?.(userScope(client, here.host).directory, here, here.ancestors(here.realRoot)) ?? {};
