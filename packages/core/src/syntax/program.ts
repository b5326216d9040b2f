import type { Folder } from '../model/folder.ts';
import type { Language } from '../model/launch.ts';
import { memoize, memoizeFor } from '../model/memoize.ts';
import { Source } from '../model/source.ts';
import { parseJavaScript } from './javascript.ts';
import { type ProgramTree } from './program-tree.ts';
import { parsePython } from './python.ts';

const parse = (dialect: string, text: string): ProgramTree =>
  dialect === 'python' ? parsePython(text) : parseJavaScript(text, dialect);

const parserIn = memoizeFor((_folder: Folder, dialect) => memoize((text: string) => parse(dialect, text)));

/** A file is parsed once, for the binder and the rules alike, however many copies of it the folder has. */
export function parseProgram(
  folder: Folder,
  language: Language,
  text: string,
  source: Source | undefined,
): ProgramTree {
  const dialect = language === 'python' ? language : folder.paths.extname(source?.path ?? '');
  return source ? parserIn(folder, dialect)(text) : parse(dialect, text);
}
