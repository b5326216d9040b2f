// Entries of VS Code's deny list.
import * as v from 'valibot';
import type { Launch, Resolution } from '../model.ts';
import { secretsInNode } from '../scan/launch-secrets.ts';
import { mayHoldSecret } from '../text/secrets.ts';

export const DenyEntry = v.union([
  v.strictObject({ serverName: v.string() }),
  v.strictObject({ serverCommand: v.array(v.string()) }),
  v.strictObject({ serverUrl: v.string() }),
]);
export type DenyEntry = v.InferOutput<typeof DenyEntry>;

/** Equal for entries that stop the same servers. */
export function entryKey(entry: DenyEntry): string {
  if (!('serverUrl' in entry) || !URL.canParse(entry.serverUrl)) return JSON.stringify(entry);
  const { origin, pathname, search } = new URL(entry.serverUrl);
  return JSON.stringify({ serverUrl: (origin + pathname + search).toLowerCase() });
}

/** The keys of the entries that would stop a server. */
export const keysThatStop = ({ name, entry }: { name: string; entry?: DenyEntry | undefined }): string[] =>
  [{ serverName: name }, ...(entry ? [entry] : [])].map(entryKey);

/** VS Code re-encodes an address before it compares; these characters come through unchanged. */
export const PLAIN_URL = /^https?:\/\/[\w.-]+(:\d{1,5})?(\/[\w.~/@-]*)?(\?[\w.=&,-]+)?$/;

/**
 * The exact command or URL where that is sure to match, since a name would also stop the user's own server of that
 * name. Undefined when nothing can match: VS Code ignores an entry with an empty name.
 */
export function entryFor(launch: Launch, { invocation }: Resolution, platform: NodeJS.Platform): DenyEntry | undefined {
  const { command, args = [], url } = invocation;
  if (isPredictable(launch, platform) && !hasSecretInLine(launch)) {
    const argv = [command, ...args].map((word) => word?.text ?? '');
    if (command?.text && !url && !argv.some((text) => /\*|\$\{/.test(text))) return { serverCommand: argv };
    if (url && !command && PLAIN_URL.test(url.text) && URL.canParse(url.text)) return { serverUrl: url.text };
  }
  return launch.name === '' ? undefined : { serverName: launch.name };
}

/** Whether VS Code is sure to arrive at the command line that Pretrust did. */
function isPredictable({ node, file }: Launch, platform: NodeJS.Platform): boolean {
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
