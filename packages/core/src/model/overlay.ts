import type { Entry, Host } from './host.ts';

/** A host in which some files have other content, or with undefined are gone: unsaved buffers, or planned edits. */
export function overlay(host: Host, files: ReadonlyMap<string, Uint8Array | undefined>): Host {
  const { paths } = host;
  const keyOf = (file: string): string => (files.has(file) || files.size === 0 ? file : (host.realPath(file) ?? file));
  return {
    ...host,
    realPath: (file) => host.realPath(file) ?? (files.get(file) ? file : undefined),
    stat(file) {
      const key = keyOf(file);
      const bytes = files.get(key);
      if (!files.has(key)) return host.stat(file);
      return bytes && { type: 'file', size: bytes.length, executable: host.stat(file)?.executable ?? false };
    },
    list(directory) {
      const own = [...files].filter(([file]) => paths.dirname(file) === directory);
      const kept = host.list(directory).filter(({ name }) => !own.some(([file]) => paths.basename(file) === name));
      return [
        ...kept,
        ...own.flatMap(([file, bytes]): Entry[] => (bytes ? [{ name: paths.basename(file), type: 'file' }] : [])),
      ];
    },
    read: (file, offset, length) =>
      files.get(keyOf(file))?.subarray(offset, offset + length) ?? host.read(file, offset, length),
  };
}

/** A host with no files, for a result that must not depend on this machine. */
export const emptied = (host: Host): Host => ({
  ...host,
  env: {},
  stat: () => undefined,
  readLink: () => undefined,
  realPath: () => undefined,
  list: () => [],
  read: () => new Uint8Array(),
});
