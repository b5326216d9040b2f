import { isAskRule, looseSettings } from '../clients/vscode/settings.ts';
import type { Setting } from '../model/launch.ts';
import type { Fix } from '../model/report.ts';
import { Source } from '../model/source.ts';
import type { Node } from '../model/tree.ts';
import { removeMembers } from '../syntax/json-edit.ts';
import { parse, type Syntax } from '../syntax/parse.ts';
import { settingsRoot } from '../syntax/settings-file.ts';

function parentOf(node: Node, child: Node): Node | undefined {
  const holder = node.entries.find(
    ([, { offset, length }]) => offset <= child.offset && child.offset < offset + length,
  )?.[1];
  return holder === child ? node : holder && parentOf(holder, child);
}

const SYNTAXES: readonly (readonly [RegExp, Syntax])[] = [
  [/\.toml$/i, 'toml'],
  [/\.ya?ml$/i, 'yaml'],
  [/\.md$/i, 'front-matter'],
];

/** In JSON any member can go. In the other formats, a setting that has one line to itself. */
export function removeSetting({ span: node, file, concern }: Setting): Fix[] {
  const members = node.isArray || node.isObject ? node.entries.length : 0;
  const title = members > 1 ? `Remove this setting, with all ${members} of its items` : 'Remove this setting';
  const { source } = node;
  if (/\.(jsonc?|code-workspace)$/i.test(file)) {
    const { root, problems } = parse(source, 'json');
    const parent = problems.length === 0 ? parentOf(root, node) : undefined;
    const approvals = node.entries.map(([, rule]) => rule).filter((rule) => !isAskRule(rule));
    if (
      parent &&
      /^(approve-everything|pre-approved-tools)$/.test(concern) &&
      approvals.length > 0 &&
      approvals.length < members
    )
      return [{ title: 'Remove the approvals, and keep what asks', text: removeMembers(node, approvals) }];
    return parent ? [{ title, text: removeMembers(parent, [node]) }] : [];
  }
  const start = (node.key ?? node).offset;
  const lineStart = source.text.lastIndexOf('\n', start) + 1;
  const lineEnd = source.text.indexOf('\n', start) + 1 || source.text.length;
  const alone =
    /^\s*(export\s+)?$/.test(source.text.slice(lineStart, start)) &&
    node.offset + node.length <= lineEnd &&
    !node.isObject;
  const text = source.text.slice(0, lineStart) + source.text.slice(lineEnd);
  const [, syntax] = SYNTAXES.find(([ending]) => ending.test(file)) ?? [];
  const isLast = /^[,\s]*(#.*)?$/s.test(source.text.slice(node.offset + node.length, lineEnd));
  const line = source.text.slice(lineStart, lineEnd);
  // In YAML, another line may refer to this one.
  const keepsTheRest = syntax
    ? isLast && parse(new Source(file, text), syntax).problems.length === 0
    : line.split('(').length === line.split(')').length;
  return alone && keepsTheRest ? [{ title, text }] : [];
}

/** A folder's settings without the keys that void the deny list. */
export function withoutVoidingKeys(file: string, text: string): string {
  const root = settingsRoot(file, text);
  const [voiding] = looseSettings(root, file.endsWith('.code-workspace') ? ['settings'] : []).filter(
    ({ concern }) => concern === 'voids-block-list',
  );
  return voiding
    ? withoutVoidingKeys(file, removeMembers(root.get(...voiding.key.slice(0, -1)), [voiding.node]))
    : text;
}
