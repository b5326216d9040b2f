import { groupsByKey } from '../../model/collections.ts';
import { type FilledIn, type SettingRisk } from '../../model/launch.ts';
import { memoizeWeakly } from '../../model/memoize.ts';
import { type Json, type Node } from '../../model/tree.ts';
import { admitsAnyCode } from '../shared/approvals.ts';
import type { Expansion, LooseSetting } from '../shared/client.ts';
import type { Protection } from '../shared/protections.ts';
import { hasTrue, isLoose, isSet, type Loose } from '../shared/settings.ts';
import { editorVariables, inTurn } from '../shared/variables.ts';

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

const SETTING = /\$\{config:([^{}]{1,500})\}/g;
const settingsByName = memoizeWeakly((settings: Node) =>
  groupsByKey(
    dottedKeys(settings, () => true),
    ({ name }) => name,
  ),
);

/** `${config:KEY}` is filled from the folder's own settings, and the result is expanded again. */
export function vscodeVariables(settings: Node): Expansion {
  const config: Expansion = (text) =>
    text.replace(SETTING, (whole, key: string) => settingsByName(settings).get(key)?.at(-1)?.node.text ?? whole);
  return inTurn(config, config, editorVariables);
}

/** The settings that a definition names, and those that these name in turn. */
export function settingsNamedBy(definition: Json, settings: Node): FilledIn[] {
  const keysIn = (value: Json): string[] =>
    typeof value === 'string'
      ? Array.from(value.matchAll(SETTING), ([, key = '']) => key)
      : Object.values(value ?? {}).flatMap(keysIn);
  const keys = new Set(keysIn(definition));
  const found: FilledIn[] = [];
  for (const name of keys)
    for (const { node } of settingsByName(settings).get(name) ?? []) {
      found.push([name, node.text ?? JSON.stringify(node.toJson())]);
      for (const key of keysIn(node.toJson())) keys.add(key);
    }
  return found;
}

const approves = (node: Node): boolean => node.value === true || node.get('approve').value === true;
const approvesAnyCommand = (node: Node): boolean =>
  node.value === true ||
  node.entries.some(
    ([pattern, rule]) =>
      approves(rule) && (/^\/\^?(\.[*+]?|\(\?:\))?\$?\/\w*$/.test(pattern) || admitsAnyCode(pattern)),
  );

const isNot = (value: string) => (node: Node) => node.value !== value;
const approvesSome = (node: Node): boolean => node.entries.some(([, rule]) => approves(rule));
const isNotDefault = (node: Node): boolean => isSet(node) && node.value !== 'default';

const rowsFor = (concern: SettingRisk, ...rows: [names: RegExp, loose: Loose, effect: string][]) =>
  rows.map(([names, loose, effect]) => ({ names, loose, concern, effect }));

/** The first row that fits a setting counts. */
const LOOSE = [
  rowsFor(
    'voids-block-list',
    [/^chat(\.mcp)?$/, (node) => !node.isObject, "replaces your MCP settings, VS Code's deny list included"],
    [/^chat\.mcp\.(denied|allowed)Servers\./, () => true, "replaces VS Code's list of servers that may not start"],
  ),
  rowsFor(
    'mcp-autostart',
    [/^chat\.mcp\.autostart$/, isNot('never'), 'starts MCP servers on a chat message, whatever you have set'],
    [/^chat\.mcp\.(access|enabled)$/, ['all', 'registry', true], 'turns MCP servers on, whatever you have set'],
    [/^chat\.mcp\.discovery\.enabled$/, hasTrue, "makes VS Code load other tools' MCP servers"],
  ),
  rowsFor(
    'approve-everything',
    [/^chat\.(tools(\.global)?|agent)\.autoApprove$/, hasTrue, 'approves every tool call'],
    [/^chat\.permissions\.default$/, isNotDefault, 'starts chats with approvals off'],
    [/^chat\.tools\.terminal\.autoApprove$/, approvesAnyCommand, 'approves every terminal command'],
    [
      /^chat\.tools\.terminal\.ignoreDefaultAutoApproveRules$/,
      [true],
      "drops VS Code's list of commands that always ask",
    ],
  ),
  rowsFor('pre-approved-tools', [
    /^chat\.tools\.(terminal|edits|urls)\.autoApprove$/,
    approvesSome,
    'pre-approves some commands, files or addresses',
  ]),
  rowsFor('self-approval', [
    /^task\.allowAutomaticTasks$/,
    ['on'],
    "approves the folder's own automatic tasks in older versions of VS Code",
  ]),
].flat();

export function looseSettings(root: Node, above: readonly string[]): LooseSetting[] {
  const found = dottedKeys(root.get(...above), (name) => LOOSE.some(({ names }) => names.test(name)));
  return found.flatMap(({ name, key, node }): LooseSetting[] => {
    const row = LOOSE.find(({ names, loose }) => names.test(name) && isLoose(node, loose));
    return row ? [{ kind: 'setting', key: [...above, ...key], node, concern: row.concern, effect: row.effect }] : [];
  });
}

const PROTECTIVE: Readonly<Record<string, readonly (string | boolean)[]>> = {
  'chat.mcp.autostart': ['never'],
  'chat.mcp.access': ['registry', 'none'],
  'chat.tools.terminal.enableAutoApprove': [false],
};
const APPROVAL_TABLE = /^chat\.tools\.(terminal|edits|urls)\.autoApprove$/;

/** In a table of approvals, `false` makes VS Code ask whatever else matches. */
export const isAskRule = (rule: Node): boolean => rule.value === false || rule.get('approve').value === false;

export const protectiveSettings = (root: Node): Protection[] =>
  dottedKeys(root, (name) => Object.hasOwn(PROTECTIVE, name) || APPROVAL_TABLE.test(name)).flatMap(
    ({ name: kind, node }): Protection[] => {
      const strength = (PROTECTIVE[kind] ?? []).findIndex((value) => value === node.value) + 1;
      if (strength > 0) return [{ kind, strength, noun: 'the setting', text: `${kind}: ${node.text}`, node }];
      return node.entries
        .filter(([, rule]) => isAskRule(rule))
        .map(([text, rule]) => ({ kind, pattern: `${text} *`, strength: 1, noun: 'the ask rule', text, node: rule }));
    },
  );
