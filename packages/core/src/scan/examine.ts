// Judges one launch or setting: its digest, its approval and its findings.

import { type Approval, approvalOf } from '../approvals/approval.ts';
import type { Snapshot } from '../approvals/decisions.ts';
import { bindLaunch } from '../binding/bind.ts';
import { contentOf } from '../binding/digest.ts';
import { identify } from '../binding/identity.ts';
import { secretsInNode } from '../binding/launch-secrets.ts';
import type { SharedBudget } from '../commands/process/budget.ts';
import type { Effect, EffectOf } from '../commands/process/effects.ts';
import type { Trace } from '../commands/process/process.ts';
import type { Folder } from '../model/folder.ts';
import { unique } from '../model/helpers.ts';
import { type Launch, type Secret, type Setting, shownResolutions } from '../model/launch.ts';
import { type Finding, type LaunchReport, NOUNS, type SettingReport, type Severity } from '../model/report.ts';
import type { Span } from '../model/source.ts';
import type { LaunchFacts } from '../rules/rule.ts';
import { mask } from '../text/secrets.ts';
import { capitalized, listOf, quoted } from '../text/visible.ts';
import { clientsOf, resolvedForms, targetOf } from './describe.ts';
import { type FindingSubject, findingsOf } from './findings.ts';
import { locate } from './locate.ts';

/** An approval accepts an error only if someone saw this exact content, so not while it is edited or by a general rule. */
function accepts({ decision, policy, changed }: Approval, severity: Severity): boolean {
  const wasSeen = policy?.enforced ? policy.byDigest === true : changed.length === 0;
  return decision === 'allowed' && (wasSeen || severity !== 'error');
}

const factsOf = (launch: Launch, trace: Trace, approval: Approval, secrets: readonly Secret[]): LaunchFacts => ({
  launch,
  folder: trace.folder,
  trace,
  approval,
  secrets,
  effects: <T extends Effect['type']>(type: T) =>
    trace.effects.filter((effect): effect is EffectOf<T> => effect.type === type),
});

export function examineLaunch(
  folder: Folder,
  launch: Launch,
  snapshot: Snapshot,
  shared?: SharedBudget,
): { report: LaunchReport; findings: Finding[] } {
  const { trace, secrets, hide, content } = bindLaunch(folder, launch, shared);
  const identity = identify(folder, launch);
  const approval = approvalOf(snapshot, identity.decisionKey, content, { launch, trace });
  const shown = shownResolutions(launch);
  const { trigger, when, ignored } = shown.find((resolution) => resolution.trigger === 'open') ?? shown[0];
  const clients = clientsOf(shown);
  const name = hide(launch.name);
  const resolutions = resolvedForms(folder, launch, hide);

  const starters =
    trigger === 'open' ? clientsOf(shown.filter((resolution) => resolution.trigger === 'open')) : clients;
  const occasion = ignored
    ? `No client starts it now: ${ignored}.`
    : `It runs ${when}${launch.git ? '' : `, in ${listOf(starters)}`}.`;
  const subject: FindingSubject = {
    id: identity.id,
    digest: content.digest,
    span: launch.span,
    accepts: (severity) => accepts(approval, severity),
    secrets: secrets.hidden,
    sentence: (summary) => `${capitalized(NOUNS[launch.kind])} ${quoted(name)} ${summary}. ${occasion}`,
  };
  const facts = factsOf(launch, trace, approval, secrets.written);
  return {
    findings: findingsOf(folder, subject, (rule) => rule.launch?.(facts)),
    report: {
      ...identity,
      kind: launch.kind,
      name,
      ...locate(folder, launch.span),
      extent: locate(folder, launch.node && !launch.declared.loads ? spanning(launch.span, launch.node) : launch.span),
      directory: folder.relative(launch.base),
      clients,
      trigger,
      when,
      tier: launch.git?.tier,
      declared: targetOf(launch.declared, hide),
      resolved: resolutions[0] ?? { cwd: launch.base, receives: [], clients },
      resolutions,
      ...content,
      notCovered: [...trace.notCovered],
      cutShort: trace.cutShort !== undefined,
      changes: approval.decision === 'changed' ? { files: approval.changed, before: approval.before } : undefined,
      whileEditing: approval.whileEditing,
      decision: approval.decision,
      policy: approval.policy,
    },
  };
}

export function examineSetting(
  folder: Folder,
  setting: Setting,
  snapshot: Snapshot,
  shared: SharedBudget,
): { report: SettingReport; findings: Finding[] } {
  const { loads } = setting;
  const loaded = loads && bindLaunch(folder, loads, shared, setting.kind);
  const secrets =
    loaded?.secrets.hidden ?? unique(Array.from(secretsInNode(setting.span, setting.name), ({ value }) => value));
  const content = loaded?.content ?? contentOf(setting, [], (text) => mask(text, secrets));
  const identity = identify(folder, setting);
  const approval = approvalOf(
    snapshot,
    identity.decisionKey,
    content,
    loads && loaded && { launch: loads, trace: loaded.trace },
  );
  const facts = loads && loaded && factsOf(loads, loaded.trace, approval, []);
  const { name } = setting;
  const clients = setting.clients.map((client) => client.name);
  const subject: FindingSubject = {
    id: identity.id,
    digest: content.digest,
    span: setting.span,
    accepts: (severity) => accepts(approval, severity),
    secrets,
    sentence: (summary) => `The ${listOf(clients)} setting ${quoted(name)} ${summary}.`,
  };
  return {
    findings: findingsOf(folder, subject, (rule) =>
      rule.setting ? rule.setting(setting, approval) : facts && rule.launch?.(facts),
    ),
    report: {
      ...identity,
      kind: 'setting',
      name,
      ...locate(folder, setting.span),
      directory: folder.relative(setting.base),
      clients,
      ...content,
      cutShort: loaded?.trace.cutShort !== undefined,
      decision: approval.decision,
      policy: approval.policy,
    },
  };
}

function spanning(first: Span, second: Span): Span {
  const start = Math.min(first.offset, second.offset);
  return first.source.span(start, Math.max(first.offset + first.length, second.offset + second.length) - start);
}
