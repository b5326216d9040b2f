// The files through which an agent is held. They outlive a session, because several sessions in a folder share them.

import fs from 'node:fs';
import path from 'node:path';
import type { Hold } from '@pretrust/core';
import { foldCase } from '@pretrust/core/model';
import { unlessMissing, writeAtomically } from '@pretrust/system';

type Files = NonNullable<Hold['files']>;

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
  // The agent may have saved it, and no decision covers it.
  const setAside = (name: string): void => {
    const place = path.join(top, '..', 'set-aside', name);
    fs.rmSync(place, { recursive: true, force: true });
    fs.mkdirSync(path.dirname(place), { recursive: true, mode: 0o700 });
    fs.renameSync(path.join(top, name), place);
  };
  const clear = (at: string): void => {
    for (const entry of unlessMissing(() => fs.readdirSync(path.join(top, at), { withFileTypes: true })) ?? []) {
      const name = path.posix.join(at, entry.name);
      if (files.has(name) || kept.includes(name)) continue;
      if (entry.isDirectory()) clear(name);
      else if (entry.isFile()) setAside(name);
      else fs.rmSync(path.join(top, name));
    }
  };
  clear('');
  // Two folders can have a skill of one name. What lies below the other's link would be written into the link's target.
  const names = new Set(Array.from(files.keys(), foldCase));
  const isBelowAnother = (name: string): boolean =>
    name.split('/').some((_, end, steps) => names.has(foldCase(steps.slice(0, end).join('/'))));
  for (const [name, content] of files) if (!isBelowAnother(name)) put(path.join(top, name), content);
}
