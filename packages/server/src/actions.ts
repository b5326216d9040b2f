import path from 'node:path';
import { canAccept, canMute, type Finding, type QuietRecord, type Report } from '@pretrust/core';
import { diskHost } from '@pretrust/system';
import { type CodeAction, CodeActionKind, type Range, type TextEdit } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { overlaps, rangeOf } from './ranges.ts';

/** Takes a fingerprint and whether to mute the finding's whole rule. */
export const QUIET_COMMAND = 'pretrust.quiet';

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

export function actionsAt(
  { root, findings }: Report,
  file: string,
  document: TextDocument,
  range: Range,
): CodeAction[] {
  const here = findings.filter(
    (finding) => path.resolve(root, finding.file) === file && overlaps(rangeOf(finding), range),
  );
  const kind = CodeActionKind.QuickFix;
  const quiet = (title: string, { fingerprint }: Finding, wholeRule: boolean): CodeAction => ({
    title,
    kind,
    command: { title, command: QUIET_COMMAND, arguments: [fingerprint, wholeRule] },
  });
  const open = here.filter(({ accepted }) => !accepted);
  return [
    ...here
      .flatMap((finding) => finding.fixes())
      .map(({ title, text }) => ({
        title,
        kind,
        isPreferred: true,
        edit: { changes: { [document.uri]: [editTo(document, text)] } },
      })),
    ...open
      .filter(canAccept)
      .map((finding) => quiet(`Accept this ${finding.rule} finding in this folder`, finding, false)),
    ...open.filter(canMute).map((finding) => quiet(`Mute ${finding.rule} in every folder`, finding, true)),
  ];
}

/** Only a finding that is on show can be quieted, whatever the arguments say. */
export function quietRecord(
  { root, findings }: Report,
  fingerprint: unknown,
  wholeRule: unknown,
): QuietRecord | undefined {
  const finding = findings.find((candidate) => candidate.fingerprint === fingerprint);
  if (!finding) return undefined;
  const one = { folder: diskHost().realPath(root) ?? root, fingerprint: finding.fingerprint, message: finding.message };
  return { version: 1, rule: finding.rule, finding: wholeRule === true ? undefined : one };
}
