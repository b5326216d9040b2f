import { DenyEntry, PLAIN_URL, secretsInNode } from '@pretrust/core';
import { type Launch, type Resolution, withoutDevicePrefix } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';

const FOLDER = '${workspaceFolder}';

/**
 * The exact command or URL where that is sure to match, since a name would also stop the user's own server of that
 * name. Undefined when nothing can match: VS Code ignores an entry with an empty name.
 */
export function entryFor(
  launch: Launch,
  { invocation }: Resolution,
  platform: string,
  isRespelled = false,
): DenyEntry | undefined {
  const { command, args = [], url } = invocation;
  const folder = isRespelled ? undefined : workspaceFolder(launch, platform);
  if (isPredictable(launch, folder) && !hasSecretInLine(launch)) {
    const written =
      folder === undefined ? [command, ...args] : [launch.declared.command, ...(launch.declared.args ?? [])];
    const argv = written.map((word) => word?.text.replaceAll(FOLDER, () => folder ?? FOLDER) ?? '');
    if (command?.text && !url && !argv.some((text) => /\*|\$\{/.test(text))) return { serverCommand: argv };
    if (url && !command && PLAIN_URL.test(url.text) && URL.canParse(url.text)) return { serverUrl: url.text };
  }
  return launch.name === '' ? undefined : { serverName: launch.name };
}

/**
 * What VS Code puts for the variable in this file, in a window that has the folder open under this spelling. On
 * Windows it keeps the case of every letter but the drive's, which extensions get in lower case.
 */
function workspaceFolder({ base, file }: Launch, platform: string): string | undefined {
  if (platform !== 'win32') return file.endsWith('/.vscode/mcp.json') ? base : undefined;
  // The top of a drive or a share may be opened with or without its backslash, and no window has a `\\?\` path.
  const isCertain = file.endsWith('\\.vscode\\mcp.json') && !base.endsWith('\\') && withoutDevicePrefix(base) === base;
  return isCertain ? base.replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : undefined;
}

/** Whether VS Code is sure to arrive at the command line that Pretrust did. */
function isPredictable({ node }: Launch, folder: string | undefined): boolean {
  if (!node || ['config', '__proto__', 'httpUrl', 'serverUrl', 'tcp'].some((key) => node.get(key).exists)) return false;
  const args = node.get('args');
  const line = [node.get('command'), ...args.items, node.get('url')].filter((part) => part.exists);
  if ((args.exists && !args.isArray) || line.some((part) => part.string === undefined)) return false;
  if (!line.some((part) => part.string?.includes('${'))) return true;
  // With a variable in it, the entry is compared only after VS Code has run every `${command:}` in the declaration
  // and wrapped the command for its sandbox or debugger. The editor's environment differs from the extension's,
  // so the folder's own path is the one variable that is certain.
  const onlyFolder = !JSON.stringify(node.toJson()).replaceAll(FOLDER, '').includes('${');
  const wrapped = node.get('sandboxEnabled').exists || node.get('dev', 'debug').exists;
  return onlyFolder && !wrapped && folder !== undefined;
}

function hasSecretInLine({ node, declared: { command, args = [], url } }: Launch): boolean {
  const words = [command, ...args, url].flatMap((word) => word?.text ?? []);
  const known = node ? Array.from(secretsInNode(node), ({ value }) => value) : [];
  return mayHoldSecret(words) || known.some((secret) => words.some((word) => word.includes(secret)));
}
