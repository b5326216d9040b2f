import type { Setting } from '../model.ts';
import type { Fix } from '../report.ts';
import { removeMembers } from '../syntax/json-edit.ts';
import { parse } from '../syntax/parse.ts';
import type { Node } from '../syntax/tree.ts';

function parentOf(node: Node, child: Node): Node | undefined {
  const holder = node.entries.find(
    ([, { offset, length }]) => offset <= child.offset && child.offset < offset + length,
  )?.[1];
  return holder === child ? node : holder && parentOf(holder, child);
}

/** In JSON any member can go. In the other formats, a setting that has one line to itself. */
export function removeSetting({ span: node, file }: Setting): Fix[] {
  const title = 'Remove this setting';
  const { source } = node;
  if (/\.(jsonc?|code-workspace)$/i.test(file)) {
    const { root, problems } = parse(source, 'json');
    const parent = problems.length === 0 ? parentOf(root, node) : undefined;
    return parent ? [{ title, text: removeMembers(parent, [node]) }] : [];
  }
  const start = (node.key ?? node).offset;
  const lineStart = source.text.lastIndexOf('\n', start) + 1;
  const lineEnd = source.text.indexOf('\n', start) + 1 || source.text.length;
  const alone =
    /^\s*(export\s+)?$/.test(source.text.slice(lineStart, start)) &&
    node.offset + node.length <= lineEnd &&
    !node.isObject;
  return alone ? [{ title, text: source.text.slice(0, lineStart) + source.text.slice(lineEnd) }] : [];
}
