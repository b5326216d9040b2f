// Judges one launch or setting: its digest, its standing and its findings.

import type { SharedBudget } from '../command/budget.ts';
import type { Effect, EffectOf } from '../command/effects.ts';
import type { Trace } from '../command/process.ts';
import type { Folder } from '../folder.ts';
import type { Launch, Setting } from '../model.ts';
import { underPolicy } from '../policy/verdict.ts';
import { type Finding, type LaunchReport, NOUNS, type SettingReport, type Severity } from '../report.ts';
import type { LaunchFacts, Secret } from '../rules/rule.ts';
import type { Span } from '../syntax/source.ts';
import { mask } from '../text/secrets.ts';
import { capitalized, listOf, quoted } from '../text/visible.ts';
import { type Decisions, type Standing, standingOf } from '../trust/decisions.ts';
import { contentOf } from '../trust/digest.ts';
import { unique } from '../util.ts';
import { clientsOf, resolvedForms, shownResolutions, targetOf } from './describe.ts';
import { findingsOf, type Speaker } from './findings.ts';
import { secretsInNode } from './launch-secrets.ts';
import { identify, locate } from './locate.ts';
import { traceAndDigest } from './trace-and-digest.ts';

/** An error stays one unless someone saw this very content: not while it is edited, and not under a general rule. */
function accepts({ decision, policy, changed }: Standing, severity: Severity): boolean {
  const wasSeen = policy?.enforced ? policy.byDigest === true : changed.length === 0;
  return decision === 'allowed' && (wasSeen || severity !== 'error');
}

const factsOf = (launch: Launch, trace: Trace, standing: Standing, secrets: readonly Secret[]): LaunchFacts => ({
  launch,
  folder: trace.folder,
  trace,
  standing,
  secrets,
  effects: <T extends Effect['type']>(type: T) =>
    trace.effects.filter((effect): effect is EffectOf<T> => effect.type === type),
});

export function examineLaunch(
  folder: Folder,
  launch: Launch,
  decisions: Decisions,
  shared?: SharedBudget,
): { report: LaunchReport; findings: Finding[] } {
  const { trace, secrets, hide, content } = traceAndDigest(folder, launch, shared);
  const identity = identify(folder, launch);
  const standing = underPolicy(standingOf(decisions.get(identity.place), content), decisions.policies, {
    ...content,
    run: { launch, trace },
  });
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
  const speaker: Speaker = {
    id: identity.id,
    digest: content.digest,
    span: launch.span,
    accepts: (severity) => accepts(standing, severity),
    secrets: secrets.hidden,
    sentence: (says) => `${capitalized(NOUNS[launch.kind])} ${quoted(name)} ${says}. ${occasion}`,
  };
  const facts = factsOf(launch, trace, standing, secrets.written);
  return {
    findings: findingsOf(folder, speaker, (rule) => rule.launch?.(facts)),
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
      changes: standing.decision === 'changed' ? { files: standing.changed, before: standing.before } : undefined,
      whileEditing: standing.whileEditing,
      decision: standing.decision,
      policy: standing.policy,
    },
  };
}

export function examineSetting(
  folder: Folder,
  setting: Setting,
  decisions: Decisions,
  shared: SharedBudget,
): { report: SettingReport; findings: Finding[] } {
  const { loads } = setting;
  const loaded = loads && traceAndDigest(folder, loads, shared, setting.kind);
  const secrets =
    loaded?.secrets.hidden ?? unique(Array.from(secretsInNode(setting.span, setting.name), ({ value }) => value));
  const content = loaded?.content ?? contentOf(setting, [], (text) => mask(text, secrets));
  const identity = identify(folder, setting);
  const standing = underPolicy(standingOf(decisions.get(identity.place), content), decisions.policies, {
    ...content,
    run: loads && loaded && { launch: loads, trace: loaded.trace },
  });
  const facts = loads && loaded && factsOf(loads, loaded.trace, standing, []);
  const { name } = setting;
  const clients = setting.clients.map((client) => client.name);
  const speaker: Speaker = {
    id: identity.id,
    digest: content.digest,
    span: setting.span,
    accepts: (severity) => accepts(standing, severity),
    secrets,
    sentence: (says) => `The ${listOf(clients)} setting ${quoted(name)} ${says}.`,
  };
  return {
    findings: findingsOf(folder, speaker, (rule) =>
      rule.setting ? rule.setting(setting, standing) : facts && rule.launch?.(facts),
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
      decision: standing.decision,
      policy: standing.policy,
    },
  };
}

function spanning(first: Span, second: Span): Span {
  const start = Math.min(first.offset, second.offset);
  return first.source.span(start, Math.max(first.offset + first.length, second.offset + second.length) - start);
}
