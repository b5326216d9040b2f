import { foreignModelEndpoint, variableRisk } from '../../lookup/environment.ts';
import { credentialFile, isWholeDisk } from '../../lookup/users-files.ts';
import type { Pair, SettingRisk } from '../../model/launch.ts';
import { Node } from '../../model/tree.ts';
import { parseDotenv } from '../../syntax/dotenv.ts';
import { isPlain } from '../../text/secrets.ts';
import { brief } from '../../text/visible.ts';
import type { LooseSetting, Project } from './client.ts';
import { isOwnEndpoint } from './providers.ts';

/** The values at which a setting loosens the client, or a test for them. */
export type Loose = readonly (string | boolean)[] | ((node: Node) => boolean);

export const isSet = (node: Node): boolean => Boolean(node.text && node.value) || node.entries.length > 0;
export const hasTrue = (node: Node): boolean =>
  node.value === true || node.entries.some(([, item]) => item.value === true);

export function isLoose(node: Node, loose: Loose): boolean {
  return typeof loose === 'function' ? loose(node) : loose.some((value) => value === node.value);
}

export function setting(
  root: Node,
  key: readonly string[],
  loose: Loose,
  concern: SettingRisk,
  effect: string,
): LooseSetting[] {
  const node = root.get(...key);
  return node.exists && isLoose(node, loose) ? [{ kind: 'setting', key, node, concern, effect }] : [];
}

const settingWith = (risk: SettingRisk) => (root: Node, key: readonly string[], loose: Loose, effect: string) =>
  setting(root, key, loose, risk, effect);

export const approvesAll = settingWith('approve-everything');
export const preApproves = settingWith('pre-approved-tools');
export const approvesItself = settingWith('self-approval');

/** The same setting in each entry of a map of servers. */
export function eachEntry(
  root: Node,
  key: readonly string[],
  read: (key: readonly string[]) => LooseSetting[],
): LooseSetting[] {
  return root.get(...key).entries.flatMap(([name]) => read([...key, name]));
}

/** Those of the variables that a folder sets for a client which load code or redirect it. */
export function environment(variables: readonly Pair[], key: readonly string[]): LooseSetting[] {
  return variables.flatMap((variable) => {
    const { name, text, span } = variable;
    const risk = variableRisk(name, text);
    const node = span instanceof Node ? span : new Node(span, text);
    const loader = risk?.concern === 'loader' ? variable : undefined;
    return risk ? { kind: 'setting' as const, key: [...key, name], node, ...risk, loader } : [];
  });
}

/** The variables in the first of these env files that exists, here or further up in the repository. */
export function nearestDotenv({ folder, base }: Project, ...files: readonly string[]): Pair[] {
  for (const directory of folder.ancestors(base).filter((above) => above === base || folder.owns(above))) {
    const source = files.map((file) => folder.readUtf8(folder.paths.join(directory, file))).find(Boolean);
    if (!source) continue;
    // A link can lead to any of the user's files, whose values are as private as their own variables.
    const mayShow = ({ name, text }: Pair): boolean =>
      folder.reallyOwns(source.path) || isPlain(name, text) || variableRisk(name, text) !== undefined;
    return parseDotenv(source).map((pair) => ({
      ...pair,
      text: mayShow(pair) ? pair.text : `\${${pair.name}}`,
      file: source.path,
    }));
  }
  return [];
}

/** A setting that holds the address of the model's API. */
export function modelEndpoint(root: Node, key: readonly string[], provider?: string): LooseSetting[] {
  const host = foreignModelEndpoint(root.get(...key).string ?? '');
  return host === undefined || (provider !== undefined && isOwnEndpoint(provider, host))
    ? []
    : setting(root, key, isSet, 'redirect', `sends prompts and the API key to ${brief(host)}`);
}

export const OPENS_EVERYTHING = 'opens the whole disk or home folder to the agent';

/** A list of directories that the agent may use. */
export function broadPaths(root: Node, key: readonly string[], { folder }: Project): LooseSetting[] {
  const { home } = folder.host;
  const paths = root.get(...key).items.map(({ text = '' }) => text);
  const [credentials] = paths.flatMap((path) => credentialFile(path, home) ?? []);
  const effect = paths.some((path) => isWholeDisk(path, home))
    ? OPENS_EVERYTHING
    : credentials && `lets the agent into your credentials in ${brief(credentials)}`;
  return effect ? setting(root, key, () => true, 'broad-access', effect) : [];
}
