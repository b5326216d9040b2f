import { type Finding, groupBy, type Report, type Severity } from '@pretrust/core/model';
import { onePerCause } from '@pretrust/core/present';
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { Files } from './files.ts';
import { rangeOf } from './ranges.ts';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

/** Diagnostics by absolute path. */
export function diagnosticsOf(files: Files, { root, findings, folded }: Report): [string, Diagnostic[]][] {
  const diagnostic = (finding: Finding): Diagnostic => ({
    source: 'Pretrust',
    code: finding.rule,
    codeDescription: { href: files.pageOf(finding.rule) },
    severity: finding.accepted ? DiagnosticSeverity.Hint : SEVERITIES[finding.severity],
    range: rangeOf(finding),
    message: `${finding.message} ${finding.remedy}`,
    relatedInformation: finding.related.map((related) => ({
      location: { uri: files.uriOf(files.paths.resolve(root, related.file)), range: rangeOf(related) },
      message: related.label,
    })),
  });
  const hints = (folded?.findings ?? []).map((note) => ({ ...note, accepted: true }));
  return groupBy([...onePerCause(findings, true), ...hints], ({ file }) => file).map((group) => [
    files.paths.resolve(root, group[0].file),
    group.map(diagnostic),
  ]);
}
