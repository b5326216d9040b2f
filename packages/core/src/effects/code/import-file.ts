import { disguiseOf } from '../../lookup/file-kinds.ts';
import type { Process } from '../process/process.ts';
import { literal, NOTHING } from '../process/values.ts';
import type { Module, Thing } from './program-values.ts';

/** A chain of imports is often longer than commands may nest, so past this depth they wait in a queue. */
const MOST_NESTED = 12;

/** Python runs a cached file with these flags without comparing it with its source (PEP 552). */
const UNCHECKED = 1;

function noteBytecode(process: Process, file: string): void {
  const { folder } = process;
  const { paths } = folder;
  const cache = paths.join(paths.dirname(file), '__pycache__');
  const stem = paths.basename(file).replace(/py$/, '');
  for (const { name } of folder.owns(cache) && folder.isDirectory(cache) ? folder.list(cache) : []) {
    const path = paths.join(cache, name);
    if (name.startsWith(stem) && name.endsWith('.pyc') && folder.head(path, 8)?.[4] === UNCHECKED)
      process.emit({
        type: 'obfuscated',
        path,
        how: 'is bytecode that Python takes in place of the source, unchecked',
      });
  }
}

/** Follows a file that a module imports, and gives what it exports, as far as that is followed. */
export function importFile({ session, language }: Module, process: Process, file: string): Thing {
  const { trace, folder } = process;
  // A bundler lets a program import a picture or a style sheet. Node runs any such file as JavaScript.
  const head = disguiseOf(file) && folder.head(file, 256);
  const isData = /\.(json|node|css|so|pyd|pyc|wasm)$/.test(file) || (head && (head.includes(0) || head[0] === 0x3c));
  if (file.endsWith('.pyc')) process.runFile(literal(file), { language });
  if (!isData && !session.exports.has(file)) {
    session.exports.set(file, NOTHING);
    if (language === 'python') noteBytecode(process, file);
    if (session.importDepth >= MOST_NESTED) trace.imports.push({ process, file, language });
    else {
      session.importDepth++;
      session.exports.set(file, process.runFile(literal(file), { language, isImport: true }));
      session.importDepth--;
    }
  }
  return session.exports.get(file) ?? NOTHING;
}
