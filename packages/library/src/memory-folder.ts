import { createHash } from 'node:crypto';
import nodePath from 'node:path';
import { types } from 'node:util';
import { Folder, type Host } from '@pretrust/core/model';

const paths = nodePath.posix;
const ROOT = '/project';

/** A file's bytes, or a directory's entries by name. */
type Item = Uint8Array | Map<string, Item>;

const typeOf = (item: Item): 'directory' | 'file' => (item instanceof Map ? 'directory' : 'file');

function add(root: Map<string, Item>, file: string, content: unknown): void {
  const refusal = (why: string): Error => new TypeError(`${JSON.stringify(file)}: ${why}`);
  const names = file.split('/');
  if (/^[A-Za-z]:|\\/.test(file) || file.includes('\0') || names.some((name) => /^\.{0,2}$/.test(name)))
    throw refusal('a path must be relative, with forward slashes and no empty, "." or ".." parts');
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  if (!types.isUint8Array(bytes)) throw refusal('the content must be a string or a Uint8Array');
  let directory = root;
  for (const [index, name] of names.entries()) {
    const wanted = index === names.length - 1 ? bytes : new Map<string, Item>();
    const item = directory.get(name) ?? wanted;
    if (typeOf(item) !== typeOf(wanted))
      throw refusal(`${JSON.stringify(names.slice(0, index + 1).join('/'))} cannot be both a file and a folder`);
    directory.set(name, item);
    if (item instanceof Map) directory = item;
  }
}

/** A folder with these files, on a Linux machine that has nothing else. */
export function memoryFolder(files: Readonly<Record<string, unknown>>): Folder {
  // A Map would look like an empty folder, and get a clean report.
  if (Object.prototype.toString.call(files) !== '[object Object]')
    throw new TypeError('The files must be a plain object, with paths as its keys');
  const root = new Map<string, Item>();
  for (const [file, content] of Object.entries(files)) add(root, file, content);

  const top: Item = new Map([[paths.basename(ROOT), root]]);
  const itemAt = (path: string): Item | undefined =>
    paths
      .resolve(ROOT, path)
      .split('/')
      .filter(Boolean)
      .reduce<Item | undefined>((item, name) => (item instanceof Map ? item.get(name) : undefined), top);
  const host: Host = {
    platform: 'linux',
    paths,
    home: '/home/user',
    env: {},
    stat(path) {
      const item = itemAt(path);
      return item && { type: typeOf(item), size: item instanceof Map ? 0 : item.length, executable: true };
    },
    readLink: () => undefined,
    realPath: (path) => itemAt(path) && paths.resolve(ROOT, path),
    list(directory) {
      const item = itemAt(directory);
      return item instanceof Map ? Array.from(item, ([name, entry]) => ({ name, type: typeOf(entry) })) : [];
    },
    read(path, offset, length) {
      const item = itemAt(path);
      return types.isUint8Array(item) ? item.subarray(offset, offset + length) : new Uint8Array();
    },
    sha256(chunks) {
      const hash = createHash('sha256');
      for (const chunk of chunks) hash.update(chunk);
      return hash.digest('hex');
    },
  };
  return new Folder(host, ROOT);
}
