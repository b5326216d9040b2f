import { DenyEntry, PLAIN_URL, secretsInNode } from '@pretrust/core';
import type { Launch, Resolution } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';

/**
 * The exact command or URL where that is sure to match, since a name would also stop the user's own server of that
 * name. Undefined when nothing can match: VS Code ignores an entry with an empty name.
 */
export function entryFor(launch: Launch, { invocation }: Resolution, platform: string): DenyEntry | undefined {
  const { command, args = [], url } = invocation;
  if (isPredictable(launch, platform) && !hasSecretInLine(launch)) {
    const argv = [command, ...args].map((word) => word?.text ?? '');
    if (command?.text && !url && !argv.some((text) => /\*|\$\{/.test(text))) return { serverCommand: argv };
    if (url && !command && PLAIN_URL.test(url.text) && URL.canParse(url.text)) return { serverUrl: url.text };
  }
  return launch.name === '' ? undefined : { serverName: launch.name };
}

/** Whether VS Code is sure to arrive at the command line that Pretrust did. */
function isPredictable({ node, file }: Launch, platform: string): boolean {
  if (!node || ['config', '__proto__', 'httpUrl', 'serverUrl', 'tcp'].some((key) => node.get(key).exists)) return false;
  const args = node.get('args');
  const line = [node.get('command'), ...args.items, node.get('url')].filter((part) => part.exists);
  if ((args.exists && !args.isArray) || line.some((part) => part.string === undefined)) return false;
  if (!line.some((part) => part.string?.includes('${'))) return true;
  // With a variable in it, the entry is compared only after VS Code has run every `${command:}` in the declaration
  // and wrapped the command for its sandbox or debugger. The editor's environment and its drive letters differ from
  // the extension's, so the folder's own path is the one variable that is certain.
  const onlyFolder = !JSON.stringify(node.toJson()).replaceAll('${workspaceFolder}', '').includes('${');
  const wrapped = node.get('sandboxEnabled').exists || node.get('dev', 'debug').exists;
  return onlyFolder && !wrapped && platform !== 'win32' && file.endsWith('/.vscode/mcp.json');
}

function hasSecretInLine({ node, declared: { command, args = [], url } }: Launch): boolean {
  const words = [command, ...args, url].flatMap((word) => word?.text ?? []);
  const known = node ? Array.from(secretsInNode(node), ({ value }) => value) : [];
  return mayHoldSecret(words) || known.some((secret) => words.some((word) => word.includes(secret)));
}
