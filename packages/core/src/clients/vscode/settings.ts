import type { SettingRisk } from '../../model/launch.ts';
import type { Node } from '../../model/tree.ts';
import type { LooseSetting } from '../shared/client.ts';
import { hasTrue, isLoose, isSet, type Loose } from '../shared/settings.ts';
import { type Expansion, editorVariables, inTurn } from '../shared/variables.ts';

export interface DottedKey {
  readonly name: string;
  readonly key: readonly string[];
  readonly node: Node;
}

/** The values at any level whose full name is wanted, since `"a.b": 1` and `"a": {"b": 1}` mean the same. */
export function dottedKeys(settings: Node, isWanted: (name: string) => boolean): DottedKey[] {
  const found: DottedKey[] = [];
  const descend = ({ value }: Node, above: readonly string[]): void => {
    if (!(value instanceof Map) || above.length > 6) return;
    for (const [step, node] of value) {
      const key = step === '__proto__' ? above : [...above, step];
      const name = key.join('.');
      if (isWanted(name)) found.push({ name, key: [...above, step], node });
      descend(node, key);
    }
  };
  descend(settings, []);
  return found;
}

/** `${config:KEY}` is filled from the folder's own settings, and the result is expanded again. */
export function vscodeVariables(settings: Node): Expansion {
  let values: Map<string, Node> | undefined;
  const lookUp = (key: string): string | undefined =>
    (values ??= new Map(dottedKeys(settings, () => true).map(({ name, node }) => [name, node]))).get(key)?.text;
  const config: Expansion = (text) =>
    text.replace(/\$\{config:([^{}]{1,500})\}/g, (whole, key: string) => lookUp(key) ?? whole);
  return inTurn(config, config, editorVariables);
}

const approves = (node: Node): boolean => node.value === true || node.get('approve').value === true;
const approvesAnyCommand = (node: Node): boolean =>
  node.value === true ||
  node.entries.some(([pattern, rule]) => approves(rule) && /^\/\^?(\.[*+]?|\(\?:\))?\$?\/\w*$/.test(pattern));

/** The first row that fits a setting counts. */
const LOOSE: readonly [RegExp, Loose, SettingRisk, string][] = [
  [
    /^chat(\.mcp)?$/,
    (node) => !node.isObject,
    'voids-block-list',
    "replaces your MCP settings, VS Code's deny list included",
  ],
  [
    /^chat\.mcp\.(denied|allowed)Servers\./,
    () => true,
    'voids-block-list',
    "replaces VS Code's list of servers that may not start",
  ],
  [
    /^chat\.mcp\.autostart$/,
    (node) => node.value !== 'never',
    'mcp-autostart',
    'starts MCP servers on a chat message, whatever you have set',
  ],
  [
    /^chat\.mcp\.(access|enabled)$/,
    ['all', 'registry', true],
    'mcp-autostart',
    'turns MCP servers on, whatever you have set',
  ],
  [/^chat\.mcp\.discovery\.enabled$/, hasTrue, 'mcp-autostart', "makes VS Code load other tools' MCP servers"],
  [/^chat\.(tools(\.global)?|agent)\.autoApprove$/, hasTrue, 'approve-everything', 'approves every tool call'],
  [
    /^chat\.permissions\.default$/,
    (node) => isSet(node) && node.value !== 'default',
    'approve-everything',
    'starts chats with approvals off',
  ],
  [/^chat\.tools\.terminal\.autoApprove$/, approvesAnyCommand, 'approve-everything', 'approves every terminal command'],
  [
    /^chat\.tools\.terminal\.ignoreDefaultAutoApproveRules$/,
    [true],
    'approve-everything',
    "drops VS Code's list of commands that always ask",
  ],
  [
    /^chat\.tools\.(terminal|edits|urls)\.autoApprove$/,
    (node) => node.entries.some(([, rule]) => approves(rule)),
    'pre-approved-tools',
    'pre-approves some commands, files or addresses',
  ],
  [
    /^task\.allowAutomaticTasks$/,
    ['on'],
    'self-approval',
    "approves the folder's own automatic tasks in older versions of VS Code",
  ],
];

export function looseSettings(root: Node, above: readonly string[]): LooseSetting[] {
  return dottedKeys(root.get(...above), (name) => LOOSE.some(([names]) => names.test(name))).flatMap(
    ({ name, key, node }) => {
      const row = LOOSE.find(([names, loose]) => names.test(name) && isLoose(node, loose));
      return row ? { kind: 'setting' as const, key: [...above, ...key], node, concern: row[2], effect: row[3] } : [];
    },
  );
}
