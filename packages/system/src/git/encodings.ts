// With `working-tree-encoding`, a checkout writes other bytes than the commit holds.
import path from 'node:path';
import { LIMITS } from '@pretrust/core/model';
import { coversPath } from '@pretrust/core/text';
import { orUndefined } from '../disk/host.ts';
import type { VirtualFolder } from '../tree/virtual-folder.ts';

const ATTRIBUTE = 'working-tree-encoding=';
/** More or longer patterns than this are taken to match every file. */
const MOST = { patterns: 100, characters: 255 };

interface Setting {
  /** From the top, in lower case. It matches all that git's pattern does, and may match more. */
  readonly pattern: string;
  /** What follows its last star, as in `*.[ch]`. */
  readonly ending: RegExp;
  readonly encoding: string;
}

function settingsIn(files: readonly (readonly [directory: string, text: string])[]): Setting[] {
  const macros = new Map<string, string>();
  const lines = files.flatMap(([directory, text]) =>
    text.split('\n').map((line) => {
      const [, quoted, plain = '', rest = ''] = /^\s*(?:"((?:[^"\\]|\\.){0,999})"|(\S*))(.*)/s.exec(line) ?? [];
      return { directory, written: quoted ?? plain, words: rest.trim().split(/\s+/) };
    }),
  );
  const encodingOf = (word: string): string | undefined =>
    word.startsWith(ATTRIBUTE) ? word.slice(ATTRIBUTE.length) : macros.get(word);
  const definitions = lines.filter(({ written }) => written.startsWith('[attr]'));
  for (const { written, words } of definitions) {
    const encoding = words.map(encodingOf).findLast(Boolean);
    if (encoding) macros.set(written.slice('[attr]'.length), encoding);
  }
  // A macro that uses another could hide the attribute behind any word.
  const isNested = definitions.some(({ words }) => words.some((word) => macros.has(word)));
  return lines.flatMap(({ directory, written, words }) => {
    const encoding = words.map(encodingOf).findLast(Boolean);
    if (
      !encoding ||
      /^utf-?8$/i.test(encoding) ||
      written.startsWith('#') ||
      (!isNested && written.startsWith('[attr]'))
    )
      return [];
    const isPlain = written.length <= MOST.characters && !/\\|\[[\]:!^]|\[\[|^\[attr\]|\*{3}/.test(written);
    const glob = isPlain ? written.replace(/\[[^\]]*\]|\?/g, '\0').replace(/\**\0[*\0]*/g, '*') : '**';
    const [, ending = ''] = (isPlain && /\*((?:[\w.]|\[\w+\])*)$/.exec(written)) || [];
    return {
      ending: new RegExp(`${ending}$`, 'i'),
      pattern: path.posix.join(directory, glob.includes('/') ? '.' : '**', glob).toLowerCase(),
      encoding,
    };
  });
}

/** Tests whether a checkout may make other text of a file. `attributes` are the paths of the commit's `.gitattributes`. */
export function reEncodedIn(tree: VirtualFolder, attributes: readonly string[]): (file: string) => boolean {
  const host = tree.host();
  const contentOf = (file: string): Buffer =>
    Buffer.from(
      (tree.get(file)?.type === 'file' &&
        orUndefined(() => host.read(file, 0, Math.min(host.stat(file)?.size ?? 0, LIMITS.fileBytes)))) ||
        [],
    );
  const files: (readonly [string, string])[] = [];
  let bytes = 0;
  for (const name of attributes) {
    const content = contentOf(path.join(tree.root, name));
    bytes += content.length;
    if (bytes >= LIMITS.fileBytes) return () => true;
    files.push([path.posix.dirname(name), content.toString()]);
  }
  const settings = files.some(([, text]) => text.includes(ATTRIBUTE)) ? settingsIn(files) : [];
  if (settings.length > MOST.patterns) return () => true;
  return (file) => {
    const real = settings.length > 0 ? (tree.follow(file) ?? file) : file;
    return settings.some(({ pattern, ending, encoding }) => {
      if (
        !ending.test(real) ||
        !coversPath(pattern, path.relative(tree.root, real).replaceAll(path.sep, '/').toLowerCase())
      )
        return false;
      // PowerShell reads a file by its byte order mark.
      if (/^utf-?16(le-bom)?$/i.test(encoding) && [file, real].every((each) => /\.ps[dm]?1$/i.test(each))) return false;
      // In UTF-16, ASCII stays the same text, while other characters can become any pair of bytes.
      return !/^utf-?(16|32)/i.test(encoding) || contentOf(real).some((byte) => byte > 0x7f);
    });
  };
}
