// What the user has chosen to hear less of. It comes from their own store, never from the folder.
import * as v from 'valibot';
import { Failure } from '../model/errors.ts';
import type { Finding } from '../model/report.ts';
import { enforced, leavesToUsers, type Policy } from '../policy/schema.ts';

export const MuteRecord = v.object({
  version: v.literal(1),
  rule: v.string(),
  /** Present for one accepted finding. Without it the whole rule is muted. */
  finding: v.optional(v.object({ folder: v.string(), fingerprint: v.string(), message: v.string() })),
});
export type MuteRecord = v.InferOutput<typeof MuteRecord>;

export const muteKey = ({ rule, finding }: MuteRecord): string =>
  finding ? `${finding.folder} ${finding.fingerprint}` : rule;

/** These say that Pretrust could not look, or that a decision no longer holds. */
const ALWAYS_SHOWN = ['unreadable', 'changed', 'tool-changed', 'damaged-decision', 'policy', 'expired-exception'];

export const canAccept = ({ rule }: Pick<Finding, 'rule'>): boolean => !ALWAYS_SHOWN.includes(rule);
export const canMute = (finding: Pick<Finding, 'rule' | 'severity'>): boolean =>
  canAccept(finding) && finding.severity !== 'error';

/** A policy that takes any approval from its users also decides what they hear of. */
export const mutesCount = ({ policies }: { readonly policies: readonly Policy[] }): boolean =>
  enforced(policies).every((policy) => leavesToUsers(policy));

export function requireMutes(snapshot: Parameters<typeof mutesCount>[0]): void {
  if (!mutesCount(snapshot))
    throw new Failure(
      "nothing was changed, because your organisation's policy decides which findings are shown",
      'findings',
    );
}

/** `accepted` holds the fingerprints that a policy accepts in every folder. */
export function withMutes(
  findings: readonly Finding[],
  folder: string,
  records: readonly MuteRecord[],
  accepted: readonly string[],
): Finding[] {
  const keys = new Set([...records.map(muteKey), ...accepted.map((fingerprint) => `${folder} ${fingerprint}`)]);
  const isAccepted = ({ fingerprint }: Finding): boolean => keys.has(`${folder} ${fingerprint}`);
  // Findings with one cause are shown as one, so they are accepted as one. An error is accepted only for the content seen.
  const sharedCause = ({ cause, severity }: Finding): string | undefined => (severity === 'error' ? undefined : cause);
  const causes = new Set(findings.filter(isAccepted).flatMap((finding) => sharedCause(finding) ?? []));
  return findings
    .filter((finding) => !(keys.has(finding.rule) && canMute(finding)))
    .map((finding) =>
      (isAccepted(finding) || causes.has(sharedCause(finding) ?? '')) && canAccept(finding)
        ? { ...finding, accepted: true }
        : finding,
    );
}
