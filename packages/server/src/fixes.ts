import type { Finding, Host, Report } from '@pretrust/core/model';
import { type CodeAction, CodeActionKind, type Range, type TextEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { findingsAt, overlaps, rangeOf } from './ranges.ts';

/** The smallest edit that gives the text, so that the cursor and the undo history stay useful. */
function editTo(document: TextDocument, text: string): TextEdit {
  const old = document.getText();
  const most = Math.min(old.length, text.length);
  let start = 0;
  let tail = 0;
  while (start < most && old[start] === text[start]) start++;
  // A position cannot lie inside a CRLF or a surrogate pair.
  if (/[\r\ud800-\udbff]/.test(old.charAt(start - 1))) start--;
  while (start + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (tail > 0 && /[\r\ud800-\udbff]/.test(old.charAt(old.length - tail - 1))) tail--;
  return {
    range: { start: document.positionAt(start), end: document.positionAt(old.length - tail) },
    newText: text.slice(start, text.length - tail),
  };
}

export function fixesAt(
  paths: Host['paths'],
  report: Report,
  file: string,
  document: TextDocument,
  range: Range,
): CodeAction[] {
  const found = findingsAt(paths, report, file, range);
  // A fix for a whole list is not what someone wants whose cursor is on one flagged item of it.
  const size = (finding: Finding): number => {
    const { start, end } = rangeOf(finding);
    return document.offsetAt(end) - document.offsetAt(start);
  };
  const isAround = (finding: Finding): boolean =>
    found.some((other) => other.fixes && size(other) < size(finding) && overlaps(rangeOf(finding), rangeOf(other)));
  return found
    .filter((finding) => !isAround(finding))
    .flatMap((finding) => finding.fixes?.() ?? [])
    .map(({ title, text }) => ({
      title,
      kind: CodeActionKind.QuickFix,
      isPreferred: true,
      edit: { changes: { [document.uri]: [editTo(document, text)] } },
    }));
}
