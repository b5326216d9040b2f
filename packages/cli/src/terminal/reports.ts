// The JSON reports that an administrator has collected from many machines.
import fs from 'node:fs';
import path from 'node:path';
import { compare, Failure, messageOf, textOf } from '@pretrust/core/model';

/** In a folder only regular files count, since a collected pipe would never end. A broken link stays, so that it is named. */
export function reportsAt(place: string): string[] {
  const stat = fs.statSync(place, { throwIfNoEntry: false });
  if (!stat) throw new Failure(`${place}: no such file or folder`);
  if (!stat.isDirectory()) return [place];
  const files = fs
    .readdirSync(place, { recursive: true, withFileTypes: true })
    .filter(({ name }) => /\.json$/i.test(name))
    .map(({ parentPath, name }) => path.join(parentPath, name))
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile() !== false);
  if (files.length === 0) throw new Failure(`${place} holds no .json file`);
  return files.toSorted(compare);
}

export function readReport(file: string): unknown {
  try {
    return JSON.parse(textOf(fs.readFileSync(file)));
  } catch (error) {
    // The parser's own message quotes the file, which may be any file.
    const why = error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error);
    throw new Failure(`${file} cannot be read: ${why}`, 'incomplete');
  }
}
