// A copy of a settings file with additions, which a held client reads and saves to.

import fs from 'node:fs';
import { canonical, merged, removeMembers, setMember, settingsRoot } from '@pretrust/core';
import type { Json, Node } from '@pretrust/core/model';
import { isReadOnly, orUndefined, readText, writeText } from '@pretrust/system';
import { put } from './mirror.ts';

export class SettingsCopy {
  /** `written` is where the copy is kept as Pretrust wrote it. What the client saves under `unsaved` is not kept. */
  constructor(
    private readonly file: string,
    private readonly copy: string,
    private readonly written: string,
    private readonly unsaved: readonly string[] = [],
  ) {}

  /** The file's own values win over those `below`, and lose to those `above`. */
  fill({ below = {}, above = {} }: { below?: Json; above?: Json }): void {
    this.settle();
    const own = settingsRoot(this.file, readText(this.file) ?? '').toJson() ?? {};
    const text = JSON.stringify([own, above].reduce(merged, below), undefined, 2);
    for (const copy of [this.written, this.copy]) put(copy, text);
  }

  /** The copies hold whatever secrets the file does. */
  drop(): void {
    for (const copy of [this.written, this.copy]) fs.rmSync(copy, { force: true });
  }

  /** Hands the file what the client has saved in the copy. Gives the file if it is read-only, and so takes nothing. */
  settle(): string[] {
    const { file } = this;
    const [before, after] = [readText(this.written), readText(this.copy)];
    if (before === undefined || after === undefined || before === after) return [];
    const edit = (text: string, [keys, was, value]: Change): string => {
      const root = settingsRoot(file, text);
      const depth = keys.findIndex(
        (_, index) => index === keys.length - 1 || !root.get(...keys.slice(0, index + 1)).isObject,
      );
      const [name = '', ...below] = keys.slice(depth);
      // The user's own list lacks Pretrust's items, and may have changed in the meantime too.
      const own = root.get(...keys).items;
      const [isOwn, wasThere, isSaved] = [isAmong(own), isAmong(was.items), isAmong(value.items)];
      const items = [
        ...value.items.filter((item) => isOwn(item) || !wasThere(item)),
        ...own.filter((item) => !wasThere(item) && !isSaved(item)),
      ];
      const saved = value.isArray ? items.map((item) => item.toJson()) : value.toJson();
      if (!value.exists)
        return root.get(...keys).exists ? removeMembers(root.get(...keys.slice(0, -1)), [root.get(...keys)]) : text;
      return setMember(
        root.get(...keys.slice(0, depth)),
        name,
        below.reduceRight<Json>((inner, key) => ({ [key]: inner }), saved),
      );
    };
    // Of a copy that the client has left broken, nothing can be taken over. The next start replaces it.
    const all = orUndefined(() => changesIn([], settingsRoot(file, before), settingsRoot(file, after))) ?? [];
    const changes = all.filter(([[top = '']]) => !this.unsaved.includes(top));
    const refusing = changes.length > 0 && isReadOnly(file) ? [file] : [];
    if (changes.length > 0 && refusing.length === 0) writeText(file, changes.reduce(edit, readText(file) ?? ''));
    put(this.written, after);
    return refusing;
  }
}

type Change = readonly [keys: readonly string[], before: Node, after: Node];

/** A client may save the members of a table in another order. */
const printed = (node: Node): string => JSON.stringify(canonical(node.toJson(), String));

function isAmong(items: readonly Node[]): (item: Node) => boolean {
  const known = new Set(items.map(printed));
  return (item) => known.has(printed(item));
}

function changesIn(keys: readonly string[], before: Node, after: Node): Change[] {
  // A new table is taken over member by member, since the user's own file may have gained one of that name too.
  const isNewTable = !before.exists && after.isObject && after.entries.length > 0;
  if (!isNewTable && (!before.isObject || !after.isObject))
    return printed(before) === printed(after) || keys.length === 0 ? [] : [[keys, before, after]];
  const names = new Set([...before.entries, ...after.entries].map(([name]) => name));
  return [...names].flatMap((name) => changesIn([...keys, name], before.get(name), after.get(name)));
}
