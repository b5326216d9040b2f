// Turns the rules' hits into findings, with their secrets masked and their text visible.

import { setOf, uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote } from '../model/launch.ts';
import { type Finding, SEVERITIES, type Severity } from '../model/report.ts';
import { sha256 } from '../model/sha256.ts';
import type { Span } from '../model/source.ts';
import { RULES } from '../rules/index.ts';
import type { Hit, Rule } from '../rules/rule.ts';
import { maskAll } from '../text/masking.ts';
import { visible } from '../text/visible.ts';
import { excerptOf, locate } from './locate.ts';

/** Keeps a rule from burying a report under one script's repetitions. */
const HITS_PER_RULE = 20;
const ABOUT_DECISIONS = setOf('changed policy expired-exception damaged-decision malicious-package');

/** The launch, setting or tool that findings are about. */
export interface FindingSubject {
  readonly id?: string;
  readonly digest?: string;
  readonly span: Span;
  readonly isWholeFile?: boolean;
  readonly isListed?: boolean | undefined;
  readonly accepts?: (severity: Severity) => boolean;
  readonly secrets?: readonly string[];
  /** Makes the message out of a hit's words. */
  readonly sentence: (summary: string) => string;
}

function findingOf(
  folder: Folder,
  rule: Rule,
  hit: Hit,
  { id, digest, span, isWholeFile, isListed, accepts, secrets = [], sentence }: FindingSubject,
): Finding {
  const { severity = rule.severity } = hit;
  // In a file that is itself the launch, the line where it happens says more than the first one.
  const [at, via] = isWholeFile && hit.via?.source.path === span.source.path ? [hit.via] : [hit.at ?? span, hit.via];
  const origin = via ?? at;
  const safe = (text: string): string => visible(maskAll(text, secrets));
  const summary = safe(hit.message ?? hit.key);
  const related = via && { ...locate(folder, via), label: hit.viaLabel ?? 'It happens here.' };
  return {
    rule: rule.id,
    severity,
    summary: related ? `${summary} (${visible(related.file)}:${related.line})` : summary,
    message: sentence(summary),
    remedy: rule.remedy,
    ...locate(folder, at),
    subject: id,
    isListed,
    cause:
      severity === 'note'
        ? undefined
        : JSON.stringify([rule.id, folder.relative(origin.source.path), hit.cause ?? [origin.offset, safe(hit.key)]]),
    alarm:
      severity === 'note' || ABOUT_DECISIONS.has(rule.id)
        ? undefined
        : sha256(JSON.stringify([rule.id, folder.relative(origin.source.path, folder.boundary), safe(hit.key)])).slice(
            0,
            32,
          ),
    // The digest goes in for an error, so that accepting one ends when the launch changes.
    fingerprint: sha256(
      JSON.stringify([rule.id, id ?? folder.relative(at.source.path), safe(hit.key), severity === 'error' && digest]),
    ).slice(0, 32),
    accepted: accepts?.(severity) ?? false,
    related: related ? [related] : [],
    excerpt: () => excerptOf(folder, at, secrets),
    fixes: hit.fixes,
  };
}

const placeOf = ({ key, at }: Hit): string => `${at?.offset} ${key}`;

export function findingsOf(
  folder: Folder,
  subject: FindingSubject,
  check: (rule: Rule) => Iterable<Hit> | undefined,
): Finding[] {
  const findings: Finding[] = [];
  for (const rule of RULES) {
    const hits = check(rule);
    if (!hits) continue;
    const rank = ({ severity = rule.severity }: Hit): number => SEVERITIES.indexOf(severity);
    const gravestFirst = uniqueBy(hits, placeOf).toSorted((a, b) => rank(b) - rank(a));
    for (const hit of gravestFirst.slice(0, HITS_PER_RULE)) findings.push(findingOf(folder, rule, hit, subject));
  }
  return findings;
}

function aboutFiles(folder: Folder, facts: Parameters<NonNullable<Rule['files']>>[0]): Finding[] {
  return RULES.flatMap((rule) =>
    Array.from(rule.files?.(facts) ?? [], (hit) =>
      findingOf(folder, rule, hit, { span: hit.at, sentence: (summary) => summary }),
    ),
  );
}

/** The findings about files as a whole. Ask last: following a launch reads more files. */
export const fileFindings = (folder: Folder, notes: readonly FileNote[]): Finding[] =>
  aboutFiles(folder, { problems: folder.distinctProblems(), notes });

export const noteFindings = (folder: Folder, notes: readonly FileNote[]): Finding[] =>
  aboutFiles(folder, { problems: [], notes });
