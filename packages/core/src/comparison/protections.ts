// The protections that a base has, and that a change takes away or weakens.

import type { Tool } from '../clients/shared/client.ts';
import { canVeto } from '../clients/shared/hooks.ts';
import type { Protection } from '../clients/shared/protections.ts';
import { vetoesIn } from '../clients/shared/vetoes.ts';
import { groupBy, groupsByKey, unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote } from '../model/launch.ts';
import { Source, type Span } from '../model/source.ts';
import { textsBelow } from '../model/tree.ts';
import type { ConfigMatch } from '../scan/config-files.ts';
import { parse } from '../syntax/parse.ts';
import { mask } from '../text/masking.ts';
import { likelySecrets, secretsToMask } from '../text/secrets.ts';
import { listOf, quoted } from '../text/visible.ts';
import { coversPath, coversText } from '../text/wildcards.ts';

interface Configured {
  readonly folder: Folder;
  readonly configs: readonly ConfigMatch[];
}

interface InForce extends Protection {
  readonly client: Tool;
  /** These two are relative to the folder. */
  readonly file: string;
  readonly directory: string;
}

function inForce({ folder, configs }: Configured): InForce[] {
  return configs.flatMap(({ file, base, client, config: { syntax, rejects = [], read, protections } }) => {
    // A skill's or an agent's hooks hold only while it is in use, and go when it does.
    if (
      syntax === 'name only' ||
      syntax === 'front-matter' ||
      (syntax === 'text' && !protections && !canVeto({ kind: 'hook', name: folder.relative(file) }))
    )
      return [];
    const source = folder.read(file);
    if (!source) return [];
    const { root, leniencies } = parse(source, syntax);
    if (leniencies.some((found) => rejects.includes(found))) return [];
    // Only some parsers take the members of a `__proto__` for the object's own, so none there can be relied on.
    if (textsBelow(root).some(([keys]) => keys.includes('.__proto__.'))) return [];
    const hooks = vetoesIn(root, read(root, { folder, base }), { folder, base });
    const place = { client, file: folder.relative(file), directory: folder.relative(base) };
    return [...(protections?.(root) ?? []), ...hooks].map((each) => ({ ...each, ...place }));
  });
}

function covers({ pattern: wide = '*', isPath }: Protection, narrow = '*'): boolean {
  // A directory covers what is in it, and `rm *` covers a bare `rm`.
  return isPath ? coversPath(`${wide}/**`, narrow) : coversText(wide, narrow) || coversText(wide, `${narrow} `);
}

/** What `now` lets through that `old` did not. */
function newExceptions(old: Protection, now: Protection): string[] {
  const known = old.exceptions?.() ?? [];
  const matters = (exception: string): boolean => covers(old, exception) || coversText(exception, old.pattern ?? '*');
  return (now.exceptions?.() ?? []).filter(
    (each) => matters(each) && !known.some((earlier) => coversText(earlier, each)),
  );
}

/** Completes "This change ...", or is undefined if one of `present` does as much. */
function lossOf(old: InForce, present: readonly InForce[]): { what: string; at?: Span } | undefined {
  const shown = (text: string): string =>
    quoted(mask(text, [...secretsToMask(text), ...text.split(/[\s"']/).flatMap((word) => likelySecrets(word, ''))]));
  const name = `${old.noun} ${shown(old.text)}`;
  const covering = present.filter((now) => covers(now, old.pattern));
  const asStrong = covering.filter(({ strength }) => strength >= old.strength);
  if (asStrong.some((now) => newExceptions(old, now).length === 0)) return undefined;
  const [opened] = asStrong;
  if (opened) {
    const [exception = ''] = newExceptions(old, opened);
    return { what: `weakens ${name}, with an exception for ${shown(exception)}`, at: opened.node };
  }
  const weaker =
    covering[0] ?? present.find((now) => now.strength > 0 && (covers(old, now.pattern) || now.text === old.text));
  return weaker ? { what: `weakens ${name}`, at: weaker.node } : { what: `removes ${name}` };
}

export function lostProtections(head: Configured, base: Configured): FileNote[] {
  const { folder } = head;
  const pathOf = (name: string): string => folder.paths.resolve(folder.root, name);
  const scopeOf = ({ client, directory, kind }: InForce): string => JSON.stringify([client.id, directory, kind]);
  // On Linux, a client no longer finds a file whose name has changed in case.
  const known = new Set(base.configs.map(({ file }) => base.folder.relative(file)));
  const isFound = ({ file, base: project, config }: ConfigMatch): boolean =>
    known.has(folder.relative(file)) || config.paths.some((path) => coversPath(path, folder.relative(file, project)));
  const found = inForce({ folder, configs: head.configs.filter(isFound) });
  const present = groupsByKey(found, scopeOf);
  // A project that is gone needs no protection.
  const earlier = inForce(base).filter(({ directory }) => folder.isDirectory(pathOf(directory)));
  const keyOf = (each: InForce): string => JSON.stringify([scopeOf(each), each.pattern, each.strength]);
  const unchanged = new Set([...present.values()].flat().flatMap((each) => (each.exceptions ? [] : keyOf(each))));
  const lost = earlier.flatMap((old) => {
    const alike = present.get(scopeOf(old));
    if (unchanged.has(keyOf(old)) || (old.isOfServer && !alike)) return [];
    const loss = lossOf(old, alike ?? []);
    return loss ? { ...loss, old } : [];
  });
  return groupBy(lost, ({ old, what }) => `${old.file} ${what}`).map((group) => {
    const [{ old, what, at }] = group;
    const clients = listOf(unique(group.map((each) => each.old.client.name)));
    const span = at ?? new Source(pathOf(old.file), '').span(0, 0);
    return { topic: 'protection-removed', span, message: `This change ${what}, in ${clients}.` };
  });
}
