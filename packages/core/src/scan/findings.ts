// Turns the rules' hits into findings, with their secrets masked and their text visible.
import type { Folder } from '../folder.ts';
import type { Remark } from '../model.ts';
import type { Finding, Severity } from '../report.ts';
import { RULES } from '../rules/index.ts';
import type { Hit, Rule } from '../rules/rule.ts';
import type { Span } from '../syntax/source.ts';
import { findSecrets, mask } from '../text/secrets.ts';
import { visible } from '../text/visible.ts';
import { sha256, uniqueBy } from '../util.ts';
import { excerptOf, locate } from './locate.ts';

/** Keeps a rule from burying a report under one script's repetitions. */
const HITS_PER_RULE = 20;

export interface Speaker {
  readonly id?: string;
  readonly digest?: string;
  readonly span: Span;
  readonly accepts?: (severity: Severity) => boolean;
  readonly secrets?: readonly string[];
  /** Makes the message out of a hit's words. */
  readonly sentence: (says: string) => string;
}

function findingOf(
  folder: Folder,
  rule: Rule,
  hit: Hit,
  { id, digest, span, accepts, secrets = [], sentence }: Speaker,
): Finding {
  const { at = span, via, severity = rule.severity } = hit;
  const says = visible(mask(hit.says, [...secrets, ...findSecrets(hit.says)]));
  const related = via && { ...locate(folder, via), label: hit.viaLabel ?? 'It happens here.' };
  return {
    rule: rule.id,
    severity,
    summary: related ? `${says} (${visible(related.file)}:${related.line})` : says,
    message: sentence(says),
    remedy: rule.remedy,
    ...locate(folder, at),
    subject: id,
    // Whoever accepts an error accepts it in the content that they saw.
    fingerprint: sha256(
      JSON.stringify([rule.id, id ?? folder.relative(at.source.path), says, severity === 'error' && digest]),
    ).slice(0, 32),
    accepted: accepts?.(severity) ?? false,
    related: related ? [related] : [],
    excerpt: () => excerptOf(folder, at, secrets),
    fixes: hit.fixes ?? (() => []),
  };
}

export function findingsOf(
  folder: Folder,
  speaker: Speaker,
  check: (rule: Rule) => Iterable<Hit> | undefined,
): Finding[] {
  return RULES.flatMap((rule) =>
    uniqueBy(check(rule) ?? [], ({ says, at }) => `${at?.offset} ${says}`)
      .slice(0, HITS_PER_RULE)
      .map((hit) => findingOf(folder, rule, hit, speaker)),
  );
}

/** The findings about files as a whole. Ask last: following a launch reads more files. */
export function fileFindings(folder: Folder, remarks: readonly Remark[]): Finding[] {
  const facts = { problems: folder.distinctProblems(), remarks };
  return RULES.flatMap((rule) =>
    Array.from(rule.files?.(facts) ?? [], (hit) =>
      findingOf(folder, rule, hit, { span: hit.at, sentence: (says) => says }),
    ),
  );
}
