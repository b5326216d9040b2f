import path from 'node:path';
import { canAccept, canMute, type MuteRecord } from '@pretrust/core';
import type { Finding, Host, Report } from '@pretrust/core/model';
import { type CodeAction, CodeActionKind, type Range, type TextEdit } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { overlaps, rangeOf } from './ranges.ts';

/** Takes a fingerprint and whether to mute the finding's whole rule. */
export const MUTE_COMMAND = 'pretrust.quiet';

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
  const muting = (title: string, { fingerprint }: Finding, wholeRule: boolean): CodeAction => ({
    title,
    kind,
    command: { title, command: MUTE_COMMAND, arguments: [fingerprint, wholeRule] },
  });
  const open = here.filter(({ accepted }) => !accepted);
  return [
    ...here
      .flatMap((finding) => finding.fixes?.() ?? [])
      .map(({ title, text }) => ({
        title,
        kind,
        isPreferred: true,
        edit: { changes: { [document.uri]: [editTo(document, text)] } },
      })),
    ...open
      .filter(canAccept)
      .map((finding) => muting(`Accept this ${finding.rule} finding in this folder`, finding, false)),
    ...open.filter(canMute).map((finding) => muting(`Mute ${finding.rule} in every folder`, finding, true)),
  ];
}

/** Only a finding in the report can be accepted or muted, whatever the arguments say. */
export function muteRecord(
  host: Host,
  { root, findings }: Report,
  fingerprint: unknown,
  wholeRule: unknown,
): MuteRecord | undefined {
  const finding = findings.find((candidate) => candidate.fingerprint === fingerprint);
  if (!finding) return undefined;
  const one = { folder: host.realPath(root) ?? root, fingerprint: finding.fingerprint, message: finding.message };
  return { version: 1, rule: finding.rule, finding: wholeRule === true ? undefined : one };
}
