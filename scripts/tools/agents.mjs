// The real agent clients, each from its own npm install. One that is already on the machine is never used.
import fs from 'node:fs';
import path from 'node:path';
import { installOnce, run } from './install.mjs';
import { node24 } from './programs.mjs';

export const AGENTS = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  gemini: '@google/gemini-cli@0.72.0',
  qwen: '@qwen-code/qwen-code@0.24.4',
  copilot: '@github/copilot@1.0.102',
  codex: '@openai/codex@0.177.3',
  opencode: 'opencode-ai@1.19.5',
};

/**
 * @param {keyof typeof AGENTS} name
 * @returns {string} The path of its program, which needs Node 24 first on PATH.
 */
export function agent(name) {
  const folder = installOnce(`${name}-${AGENTS[name].split('@').at(-1)}`, (prefix) => {
    const env = { ...process.env, PATH: [path.dirname(node24()), process.env.PATH].join(path.delimiter) };
    fs.mkdirSync(prefix);
    run('npm', ['install', '--prefix', prefix, '--ignore-scripts', AGENTS[name]], { env });
  });
  // The install scripts of these two only copy a binary into place.
  const system = `${process.platform}-${process.arch}`;
  /** @type {Partial<Record<string, string>>} */
  const native = { claude: `@anthropic-ai/claude-code-${system}/claude`, opencode: `opencode-${system}/bin/opencode` };
  return path.join(folder, 'node_modules', native[name] ?? `.bin/${name}`);
}
