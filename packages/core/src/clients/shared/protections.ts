// The settings with which a project restrains an agent. Only a comparison reads them.
import type { Node, Scalar } from '../../model/tree.ts';

export interface Protection {
  /** Only a protection of the same kind can take its place. */
  readonly kind: string;
  /** What it applies to, in which `*` stands for any text. By default, everything. */
  readonly pattern?: string;
  /** Set where `*` stays within one part of a path, and `**` does not. */
  readonly isPath?: boolean;
  /** Refusing is stronger than asking. */
  readonly strength: number;
  /** Patterns for what it lets through all the same. */
  readonly exceptions?: () => readonly string[];
  /** It goes with its server, and is then no loss. */
  readonly isOfServer?: boolean;
  /** Names it in a sentence, as in `the deny rule`. `text` is quoted after that. */
  readonly noun: string;
  readonly text: string;
  readonly node: Node;
}

export const STRENGTH: Readonly<Record<string, number>> = { ask: 1, deny: 2 };

const FILE_TOOLS = /^(Read|Edit|Write|Glob|Grep|MultiEdit|NotebookEdit)$/;
/** These take their text as the start of a command. */
const PREFIX_TOOLS = /^(Shell|ShellTool|run_shell_command)$/;

function pathPattern(path: string): string {
  // As in a .gitignore, a bare name counts at any depth.
  return path.includes('/') ? path.replace(/^\.?\/(?!\/)|^\/\/(?=\*\*)|\/$/g, '') : `**/${path}`;
}

/** A rule such as `Bash(rm:*)`, `Read(./.env)` or `WebFetch`. */
function toolRule(rule: string): Pick<Protection, 'pattern' | 'isPath'> {
  const [, tool = rule.trim(), given = '*'] = /^\s*([^(\s]+)\((.*)\)\s*$/s.exec(rule) ?? [];
  if (/^\*{0,2}$/.test(given)) return { pattern: `${tool}${/^mcp__((?!__).)+$/.test(tool) ? '__*' : ''}/*` };
  if (FILE_TOOLS.test(tool)) return { pattern: `${tool}/${pathPattern(given)}`, isPath: true };
  const command = given.replace(/:\*$/, ' *');
  return { pattern: `${tool}/${PREFIX_TOOLS.test(tool) && !command.endsWith('*') ? `${command} *` : command}` };
}

/** A rule for `Edit` counts for every tool that changes a file. */
const spellingsOf = (rule: string): string[] => (/^Edit\b/.test(rule) ? [rule, rule.replace('Edit', 'Write')] : [rule]);

export const toolRules = (root: Node, key: readonly string[], answer: 'ask' | 'deny'): Protection[] =>
  root.get(...key).items.flatMap((node) => {
    const shared = {
      kind: 'tools',
      strength: STRENGTH[answer] ?? 0,
      noun: `the ${answer} rule`,
      text: node.text ?? '',
      node,
    };
    return spellingsOf(shared.text).map((rule) => ({ ...shared, ...toolRule(rule) }));
  });

export const permissionRules = (root: Node): Protection[] => [
  ...toolRules(root, ['permissions', 'deny'], 'deny'),
  ...toolRules(root, ['permissions', 'ask'], 'ask'),
];

/** A list of names, hosts or paths that are kept from the agent. */
export const refusedIn = (root: Node, key: readonly string[]): Protection[] =>
  root.get(...key).items.map((node) => {
    const text = node.text ?? JSON.stringify(node.toJson());
    const kind = key.join('.');
    const isPath = key.includes('filesystem');
    return {
      kind,
      pattern: text.replace(/^\.\/|\/$/g, ''),
      isPath,
      strength: 1,
      noun: `the ${kind} entry`,
      text,
      node,
    };
  });

/** The tools that each server of a map may not offer. An entry of no strength shows that the server is still there. */
export const refusedTools = (root: Node, servers: string, list: string): Protection[] =>
  root
    .get(servers)
    .entries.flatMap(([name, node]) =>
      [
        { kind: [servers, name, list].join('.'), pattern: '', strength: 0, noun: '', text: '', node },
        ...refusedIn(root, [servers, name, list]),
      ].map((each) => ({ ...each, isOfServer: true })),
    );

/** A setting whose protective `values` are given weakest first. Whatever is set at a key of `openedBy` is an exception. */
export function protectiveSetting(
  root: Node,
  key: readonly string[],
  values: readonly Scalar[],
  openedBy: readonly string[] = [],
): Protection[] {
  const node = root.get(...key);
  const strength = values.findIndex((value) => value === node.value) + 1;
  const exceptions = (): string[] =>
    openedBy.flatMap((name) =>
      root.get(...name.split('.')).items.flatMap(({ value, text }) => (value ? `${name}: ${text}` : [])),
    );
  const kind = key.join('.');
  return strength > 0 ? [{ kind, strength, exceptions, noun: 'the setting', text: `${kind}: ${node.text}`, node }] : [];
}

/** A list outside which nothing is allowed. */
export function onlyListed(root: Node, key: readonly string[]): Protection[] {
  const [node, kind] = [root.get(...key), key.join('.')];
  const exceptions = (): string[] => node.items.flatMap(({ text }) => text ?? []);
  return node.isArray ? [{ kind, strength: 1, exceptions, noun: 'the list', text: kind, node }] : [];
}
