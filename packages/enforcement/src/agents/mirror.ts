// The files through which an agent is held. They outlive a session, because several sessions in a folder share them.

import fs from 'node:fs';
import path from 'node:path';
import { type Hold, merged, removeMembers, setMember, settingsRoot } from '@pretrust/core';
import type { Json, Node } from '@pretrust/core/model';
import { orUndefined, readText, writeAtomically, writeText } from '@pretrust/system';

type Files = NonNullable<Hold['files']>;

const SETTINGS = 'settings.json';
const namesIn = (directory: string): string[] => orUndefined(() => fs.readdirSync(directory)) ?? [];

/** An agent watches these files, and reloads them after any write. */
export function put(file: string, content: string | { linkTo: string }): void {
  const present = fs.lstatSync(file, { throwIfNoEntry: false });
  const isSame =
    typeof content === 'string'
      ? present?.isFile() && fs.readFileSync(file, 'utf8') === content
      : present?.isSymbolicLink() && fs.readlinkSync(file) === content.linkTo;
  if (isSame) return;
  if (present && (typeof content !== 'string' || !present.isFile())) fs.rmSync(file, { recursive: true });
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  if (typeof content === 'string')
    writeAtomically(file, content, { mode: content.startsWith('#!') ? 0o700 : 0o600, fsync: false });
  else fs.symlinkSync(content.linkTo, file);
}

/** Makes a directory hold these files, and what is `kept`. Links go first, so that nothing is written through an old one. */
export function mirror(top: string, files: Files, kept: readonly (string | undefined)[]): void {
  const clear = (at: string): void => {
    for (const entry of orUndefined(() => fs.readdirSync(path.join(top, at), { withFileTypes: true })) ?? []) {
      const name = path.posix.join(at, entry.name);
      if (files.has(name) || kept.includes(name)) continue;
      if (entry.isDirectory()) clear(name);
      else fs.rmSync(path.join(top, name));
    }
  };
  clear('');
  for (const [name, content] of files) put(path.join(top, name), content);
}

/** Another session may have saved the same file later. */
function isNewer(file: string, than: string): boolean {
  const other = fs.statSync(than, { throwIfNoEntry: false });
  return !other?.isFile() || other.mtimeMs <= fs.lstatSync(file).mtimeMs;
}

/** A stand-in for a client's directory in the home: links to all that is in it, and a copy of its settings with additions. */
export class StandIn {
  /** The copy as Pretrust wrote it. */
  private readonly written: string;
  private linked: string[] = [];

  constructor(
    private readonly directory: string,
    private readonly real: string,
  ) {
    this.written = `${directory}.written.json`;
  }

  fill(added: Json): void {
    this.settle();
    const file = path.join(this.real, SETTINGS);
    const text = JSON.stringify(merged(settingsRoot(file, readText(file) ?? '').toJson() ?? {}, added), undefined, 2);
    this.linked = namesIn(this.real).filter((name) => name !== SETTINGS && !/\.lock$|-(wal|shm)$/.test(name));
    // The link to a directory that the user has since deleted would keep the client from making it again.
    for (const name of namesIn(this.directory).filter((each) => !each.includes('.') && !this.linked.includes(each)))
      if (!fs.existsSync(path.join(this.directory, name))) fs.rmSync(path.join(this.directory, name));
    for (const name of this.linked) put(path.join(this.directory, name), { linkTo: path.join(this.real, name) });
    for (const copy of [this.written, path.join(this.directory, SETTINGS)]) put(copy, text);
  }

  /** The copies hold whatever secrets the user's own settings do. */
  dropSettings(): void {
    for (const copy of [this.written, path.join(this.directory, SETTINGS)]) fs.rmSync(copy, { force: true });
  }

  /** Hands the user's own directory what the client has saved here, such as a login or a changed setting. */
  settle(): void {
    const names = namesIn(this.directory);
    // To log out, a client deletes a file, which here is only the link. With the settings gone too, the store was cleared.
    for (const name of names.includes(SETTINGS) ? this.linked.filter((each) => !names.includes(each)) : [])
      if (fs.lstatSync(path.join(this.real, name), { throwIfNoEntry: false })?.isFile())
        fs.rmSync(path.join(this.real, name));
    for (const name of names) {
      const [own, real] = [path.join(this.directory, name), path.join(this.real, name)];
      if (name === SETTINGS || /\.(lock|tmp)$/.test(name) || fs.lstatSync(own).isSymbolicLink()) continue;
      fs.cpSync(own, orUndefined(() => fs.realpathSync(real)) ?? real, {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
        filter: isNewer,
      });
      put(own, { linkTo: real });
    }
    const file = path.join(this.real, SETTINGS);
    const [before, after] = [readText(this.written), readText(path.join(this.directory, SETTINGS))];
    if (before === undefined || after === undefined || before === after) return;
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
    const changes = orUndefined(() => changesIn([], settingsRoot(file, before), settingsRoot(file, after))) ?? [];
    if (changes.length > 0) writeText(file, changes.reduce(edit, readText(file) ?? ''));
    put(this.written, after);
  }
}

type Change = readonly [keys: readonly string[], before: Node, after: Node];

const printed = (node: Node): string => JSON.stringify(node.toJson());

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
