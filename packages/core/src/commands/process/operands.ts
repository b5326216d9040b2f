import { literal, type Value } from './effects.ts';
import { languageOfName } from './file-kinds.ts';
import { isPattern } from './paths.ts';
import type { Process } from './process.ts';

/** A program or a library that Pretrust does not know may run any of the folder's scripts that it is handed. */
export function mayRunOperands(process: Process, operands: readonly Value[]): void {
  for (const operand of process.trace.binding ? operands : []) {
    const text = operand.text.replace(/^--?[\w-]+=|^file:\/\//, '');
    const isScript = languageOfName(text) !== undefined && !/\n/.test(text);
    if (
      isScript &&
      (process.folder.isOwnFile(process.path(text) ?? '') || isPattern(text, process.folder) || process.isLost)
    )
      process.mayRun(literal(text));
  }
}
