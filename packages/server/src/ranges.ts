import type { Location } from '@pretrust/core/model';
import type { Position, Range } from 'vscode-languageserver/node';

export const rangeOf = ({ line, column, endLine, endColumn }: Location): Range => ({
  start: { line: line - 1, character: column - 1 },
  end: { line: endLine - 1, character: endColumn - 1 },
});

const notAfter = (a: Position, b: Position): boolean =>
  a.line < b.line || (a.line === b.line && a.character <= b.character);

export const overlaps = (a: Range, b: Range): boolean => notAfter(a.start, b.end) && notAfter(b.start, a.end);
