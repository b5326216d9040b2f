// The hooks that can veto an action, as protections.
import type { Node } from '../../model/tree.ts';
import { clip } from '../../text/visible.ts';
import type { Declaration, Found, Project } from './client.ts';
import { canVeto, handlersIn } from './hooks.ts';
import type { Protection } from './protections.ts';

/** One for each tool that the matcher names. */
function vetoOf(
  name: string,
  matcher: string,
  node: Node,
  text: string,
  identity: unknown,
  strength = 1,
): Protection[] {
  const kind = JSON.stringify([name.replace(/\(.*/s, ''), identity, node.get('if').text]);
  const tools = matcher.replace(/^\^?\(?|\)?\$?$/g, '').replaceAll('.*', '*') || '*';
  const noun = `the vetoing hook ${clip(name, 100)}, which runs`;
  return tools.split('|').map((tool) => ({ kind, pattern: tool.trim(), strength, noun, text, node }));
}

/** A script that is moved or spelled in another way, and a package that is upgraded, are still the same check. */
function commandVeto({ key, name, node, invocation }: Declaration, { folder, base }: Project): Protection[] {
  const text = [invocation.command ?? invocation.url, ...(invocation.args ?? [])].map((word) => word?.text).join(' ');
  const words = text
    .replace(/["']/g, '')
    .replace(/\$\{?\w+_PROJECT_DIR[^/\s]*/g, '.')
    .trim()
    .split(/\s+/);
  const files = words.map((word) => folder.paths.resolve(base, word)).map((file) => folder.isOwnFile(file) && file);
  const identity = words.map((word, index) => {
    const file = files[index];
    return file ? [folder.paths.basename(file)] : word.replace(/(?<=\w)(@|==)\d[\w.-]*$/, '');
  });
  // A hook that cannot start vetoes nothing, unless it is told to fail closed.
  const starts = !files[0] || folder.host.platform === 'win32' || folder.stat(files[0])?.executable === true;
  return vetoOf(
    name,
    key.at(-2) ?? '',
    node,
    text,
    identity,
    1 + Number(starts) + Number(node.get('failClosed').value === true),
  );
}

export function vetoesIn(root: Node, found: Iterable<Found>, project: Project): Protection[] {
  if (root.get('hooksConfig', 'enabled').value === false) return [];
  const disabled = new Set(root.get('hooksConfig', 'disabled').items.map(({ text }) => text));
  const isOff = (node: Node): boolean =>
    node.get('async').value === true ||
    Number(node.get('timeout').value ?? 1) < 1 ||
    disabled.has(node.get('name').text ?? node.get('command').text ?? '');
  // A hook that asks a model starts no program, and so is no launch.
  const asking = [...handlersIn(root.get('hooks'))].flatMap(({ event, matcher, handler }) => {
    const prompt = handler.get('prompt').string;
    return prompt && canVeto({ kind: 'hook', name: event }) ? vetoOf(event, matcher, handler, prompt, 'prompt') : [];
  });
  const running = [...found].flatMap((each) =>
    each.kind === 'hook' && canVeto(each) && !each.ignored ? commandVeto(each, project) : [],
  );
  return [...asking, ...running].filter(({ node }) => !isOff(node));
}
