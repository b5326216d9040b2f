// What the plans for starting an agent have in common.

import { groupBy, isRecord } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import type { Launch } from '../../model/launch.ts';
import { Source } from '../../model/source.ts';
import { absent, type Json, type Node } from '../../model/tree.ts';
import { parse, type Syntax } from '../../syntax/parse.ts';
import { handlersIn, hook } from './hooks.ts';
import { CannotHold, type DeclaredHook, type Gated, type Handler, type Session } from './start.ts';

export const configIn = ({ here, directory }: Session, ...steps: readonly string[]): string =>
  here.paths.join(directory, 'config', ...steps);

/** A file that is not there reads as absent. One that cannot be read may hold a protection, which must not get lost. */
export function settingsIn({ here }: Session, file: string, syntax: Syntax = 'json'): Node {
  const source = here.peek(file) ? here.read(file) : new Source(file, '');
  const { root, problems } = source?.text.trim()
    ? parse(source, syntax)
    : { root: absent(new Source(file, '')), problems: [] };
  if (!source || problems.length > 0) throw new CannotHold(`${file} cannot be read`);
  return root;
}

export const isLaunch = (each: Gated): each is Gated & { subject: Launch } => each.subject.kind !== 'setting';

/** The servers of config files that can be switched by name. Any other name could mean something else to the client. */
export const namedServers = ({ gated }: Session): (Gated & { subject: Launch })[] =>
  gated
    .filter(isLaunch)
    .filter(
      ({ subject: { kind, name, file, isOfPlugin } }) =>
        kind === 'mcp-server' && /^\w[\w-]*$/.test(name) && !isOfPlugin && !/[\\/]agents[\\/][^\\/]+$|\.md$/.test(file),
    );

export const refused = <T extends Gated>(all: readonly T[]): T[] => all.filter(({ isAllowed }) => !isAllowed);

export type GatedHook = Gated & DeclaredHook & { readonly gated: Gated };

/** Each handler under `hooks` in the launches' files. Handlers that are alike share one launch. */
export function handlersOf(folder: Folder, launches: readonly Launch[]): DeclaredHook[] {
  const byFile = groupBy(
    launches.filter(({ kind }) => kind === 'hook'),
    ({ file }) => file,
  );
  return byFile.flatMap((all) => {
    const [{ file, base, span }] = all;
    const byKey = new Map(all.map((launch) => [String(launch.key), launch]));
    const syntax = file.endsWith('.md') ? 'front-matter' : file.endsWith('.toml') ? 'toml' : 'json';
    return [...handlersIn(parse(span.source, syntax).root.get('hooks'))].flatMap((found) => {
      const [declared] = hook(['hooks'], found.event, found.matcher, found.handler, { folder, base });
      const subject = byKey.get(String(declared?.key));
      return subject ? { ...found, subject } : [];
    });
  });
}

/** The session's hooks in the files that fit. */
export function hooksOf({ gated, here }: Session, files: RegExp): GatedHook[] {
  const inFiles = gated.filter(isLaunch).filter(({ subject }) => files.test(subject.file.replaceAll('\\', '/')));
  const answers = new Map(inFiles.map((each) => [each.subject, each]));
  return handlersOf(here, [...answers.keys()]).flatMap((found) => {
    const own = answers.get(found.subject);
    return own ? { ...found, ...own, gated: own } : [];
  });
}

export const membersOf = (node: Node): Record<string, Json> =>
  Object.fromEntries(node.isObject ? node.entries.map(([key, member]) => [key, member.toJson()]) : []);

/** Tables are merged and lists are joined, as the clients do with their layers of settings. */
export function merged(first: Json | undefined, second: Json): Json {
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (!isRecord(first) || !isRecord(second) || Array.isArray(first) || Array.isArray(second)) return second;
  const [one, other] = [first, second] as Record<string, Json>[];
  return {
    ...one,
    ...Object.fromEntries(Object.entries(other ?? {}).map(([key, value]) => [key, merged(one?.[key], value)])),
  };
}

/** A hook as the only one in a table of hooks, with some of its fields replaced. */
export function alone({ event, group, handler }: Handler, fields: Readonly<Record<string, Json>> = {}): Json {
  const own = { ...membersOf(handler), ...fields };
  return { [event]: [group === handler ? own : { ...membersOf(group), hooks: [own] }] };
}
