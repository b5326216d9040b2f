import type { Language } from '../model/launch.ts';
import { Source } from '../model/source.ts';
import { parseJavaScript } from './javascript.ts';
import { type ProgramTree } from './program-tree.ts';
import { parsePython } from './python.ts';

const trees = { javascript: new WeakMap<Source, ProgramTree>(), python: new WeakMap<Source, ProgramTree>() };

/** A file is parsed once, for the binder and the rules alike. */
export function parseProgram(language: Language, text: string, source: Source | undefined): ProgramTree {
  const cache = language === 'python' ? trees.python : trees.javascript;
  const tree =
    (source && cache.get(source)) ??
    (language === 'python' ? parsePython(text) : parseJavaScript(text, source?.path ?? ''));
  if (source) cache.set(source, tree);
  return tree;
}
