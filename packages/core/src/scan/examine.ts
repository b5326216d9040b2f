// The explaining path for one launch or setting: its digest, its approval and its findings.
import { type Approval, approvalOf } from '../approvals/approval.ts';
import { isCarried, type Snapshot } from '../approvals/decisions.ts';
import { type Carry, type StandingAnswer, standingUnderPolicy } from '../approvals/following.ts';
import { bindSubject } from '../binding/bind.ts';
import { coverageOf } from '../binding/coverage.ts';
import { identify } from '../binding/identity.ts';
import { Binding, DATA_FILES } from '../binding/site/site.ts';
import { type Effect } from '../effects/process/effects.ts';
import { traceLaunch } from '../effects/trace-launch.ts';
import { checkoutOf } from '../git/checkout.ts';
import { ScanBudgets } from '../model/budget.ts';
import { unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { type Launch, type Setting, shownResolutions } from '../model/launch.ts';
import { memoize } from '../model/memoize.ts';
import {
  type Coverage,
  type Finding,
  type Followed,
  type LaunchReport,
  NOUNS,
  type SettingReport,
  type Severity,
} from '../model/report.ts';
import type { Span } from '../model/source.ts';
import { packageText } from '../packages/names.ts';
import { ruleAllowing } from '../policy/suggest.ts';
import { expiredRules } from '../policy/verdict.ts';
import { type Hide, mask } from '../text/masking.ts';
import { randomKeys } from '../text/secrets.ts';
import { capitalized, listOf, quoted } from '../text/visible.ts';
import { carry } from './carry.ts';
import { clientsOf, resolvedForms, targetOf } from './describe.ts';
import { findingsOf } from './findings.ts';
import { factsOf, UNDECIDED } from './judge.ts';
import { locate } from './locate.ts';
import { candidateOf, reachedBy } from './reached.ts';

export type Examined<T> = { report: T; findings: Finding[] };

/** An approval accepts an error only if someone saw this exact content, so not once it is carried or by a general rule. */
function accepts({ decision, policy, changed }: Approval, severity: Severity): boolean {
  const wasSeen = policy?.enforced ? policy.byDigest === true : changed.length === 0;
  return decision === 'allowed' && (wasSeen || severity !== 'error');
}

const NO_FILES: Coverage = { runsOwnCode: false, named: [], enclosed: [], parts: [] };

/** A function of its own, so that a report does not keep the whole binding alive. */
const soughtBy =
  ({ resolutions }: Launch, paths: ReadonlySet<string>) =>
  (): string[] => [...resolutions.map(({ cwd }) => cwd), ...paths];

/**
 * What the reports on a launch and on a setting have in common. No object here starts with a spread, because Node 20
 * gives each such object a shape of its own, which slows a scan of thousands of launches.
 */
function examine(
  folder: Folder,
  subject: Launch | Setting,
  snapshot: Snapshot,
  budgets: ScanBudgets,
  sentenceWith: (hide: Hide) => (summary: string) => string,
) {
  const launch = subject.kind === 'setting' ? subject.loads : subject;
  const trace = launch && traceLaunch(folder, launch, budgets.rules);
  const decodes = trace?.effects.some((effect) => effect.type === 'runs-payload' && effect.payload.kind === 'decode');
  const files = trace?.isListed ? trace.effects.flatMap(({ via }) => via?.source.path ?? []) : undefined;
  const { binding, secrets, content } = bindSubject(folder, subject, budgets.binding, { decodes, files });
  const hide: Hide = (text) => mask(text, secrets.hidden);
  const identity = identify(folder, subject);
  const cutShort = binding?.cutShort !== undefined;
  const reached = trace && binding && reachedBy(trace, binding);
  const { candidate: plain, advisories } = candidateOf(folder, subject, snapshot, { cutShort, reached, ...content });

  const findingsUnder = (approval: Approval): Finding[] => {
    const written = subject.kind === 'setting' ? [] : secrets.written;
    const facts =
      launch &&
      trace &&
      factsOf(launch, trace, { approval, advisories, secrets: written, cutShort: trace.cutShort ?? binding?.cutShort });
    const about = {
      id: identity.id,
      digest: content.digest,
      span: subject.span,
      isWholeFile: subject.kind !== 'setting' && subject.key.length === 0,
      isListed: subject.kind !== 'setting' ? subject.isListed : undefined,
      accepts: (severity: Severity) => accepts(approval, severity),
      secrets: secrets.hidden,
      sentence: sentenceWith(hide),
    };
    return findingsOf(folder, about, (rule) =>
      subject.kind === 'setting' && rule.setting ? rule.setting(subject, approval) : facts && rule.launch?.(facts),
    );
  };
  const changed = {
    name: hide(subject.name),
    ...identity,
    base: subject.base,
    content,
    cutShort,
    findings: () => findingsUnder(UNDECIDED),
  };
  const carried = (standing: StandingAnswer): Carry => carry(folder, snapshot, changed, standing);
  const isFollowed = memoize((follows: Followed): boolean => {
    const standing = standingUnderPolicy(follows);
    return (
      (!cutShort && isCarried(snapshot, identity.decisionKey, standing, content.digest)) || !carried(standing).objection
    );
  });
  const steeredBy = Array.from(binding?.steeredBy ?? [], (file) => folder.relative(file, subject.base));
  const candidate = { isFollowed, steeredBy, ...plain };
  const approval = {
    expired: expiredRules(snapshot.policies, candidate),
    ...approvalOf(snapshot, identity.decisionKey, content, candidate, carried),
  };
  const findings = findingsUnder(approval);
  const coverage = binding ? coverageOf(binding, Object.keys(content.files), hide) : NO_FILES;
  const report = {
    directory: folder.relative(subject.base),
    ...identity,
    ...locate(folder, subject.span),
    ...content,
    ...coverage,
    cutShort,
    decision: approval.decision,
    policy: approval.policy,
    packages: reached?.packages.map(packageText) ?? [],
    advisories: plain.advisories,
    alarms: unique([...findings.flatMap(({ alarm }) => alarm ?? []), ...(approval.carry?.alarms ?? [])]),
    checkout: coverage.runsOwnCode || coverage.named.length > 0 ? checkoutOf(folder, subject.base) : undefined,
    sought: binding && soughtBy(binding.launch, binding.sought),
    ...(approval.decision !== 'allowed' && { suggestRule: () => ruleAllowing(candidate) }),
  };
  return { approval, report, findings, hide, binding, trace };
}

/** What can change what a launch does without changing its digest. */
function gapsOf(folder: Folder, binding: Binding | undefined, effects: readonly Effect[] = []): string[] {
  const isOwnData = (path: string): boolean =>
    folder.paths.isAbsolute(path) && folder.owns(path) && !binding?.files.has(path);
  return unique([
    ...(binding?.notCovered ?? []),
    ...(effects.some((effect) => effect.type === 'runs-payload' && effect.payload.kind !== 'decode')
      ? ['the code that it fetches']
      : []),
    ...(effects.some((effect) => effect.type === 'reads' && effect.via && isOwnData(effect.path)) ? [DATA_FILES] : []),
  ]);
}

export function examineLaunch(
  folder: Folder,
  launch: Launch,
  snapshot: Snapshot,
  budgets = new ScanBudgets(),
): Examined<LaunchReport> {
  const shown = shownResolutions(launch);
  const { trigger, when, ignored } = shown.find((resolution) => resolution.trigger === 'open') ?? shown[0];
  const clients = clientsOf(shown);
  const starters =
    trigger === 'open' ? clientsOf(shown.filter((resolution) => resolution.trigger === 'open')) : clients;
  const occasion = ignored
    ? `No client starts it now: ${ignored}.`
    : `It runs ${when}${launch.git ? '' : `, in ${listOf(starters)}`}.`;
  const { approval, report, findings, hide, binding, trace } = examine(
    folder,
    launch,
    snapshot,
    budgets,
    (hidden) => (summary) =>
      `${capitalized(NOUNS[launch.kind])} ${quoted(hidden(launch.name))} ${summary}. ${occasion}`,
  );
  const resolutions = resolvedForms(folder, launch, hide);
  // An earlier version stored a key that stood by itself as it was.
  const before = approval.before && mask(hide(approval.before), randomKeys(approval.before.split('"')));
  const { from, objection } = approval.carry ?? {};
  return {
    findings,
    report: {
      kind: launch.kind,
      ...report,
      isListed: launch.isListed === true,
      isOfPlugin: launch.isOfPlugin,
      name: hide(launch.name),
      extent: locate(folder, launch.node && !launch.declared.loads ? spanning(launch.span, launch.node) : launch.span),
      clients,
      trigger,
      when,
      tier: launch.git?.tier,
      declared: targetOf(launch.declared, hide),
      resolved: resolutions[0] ?? { cwd: launch.base, receives: [], clients },
      resolutions,
      notCovered: gapsOf(folder, binding, trace?.effects),
      changes: approval.decision === 'changed' ? { files: approval.changed, before, from, objection } : undefined,
      whileEditing: approval.standing && !approval.standing.follows ? true : undefined,
      follows: approval.standing?.follows?.branch,
    },
  };
}

export function examineSetting(
  folder: Folder,
  setting: Setting,
  snapshot: Snapshot,
  budgets = new ScanBudgets(),
): Examined<SettingReport> {
  const { name } = setting;
  const clients = setting.clients.map((client) => client.name);
  const { report, findings } = examine(
    folder,
    setting,
    snapshot,
    budgets,
    () => (summary) => `The ${listOf(clients)} setting ${quoted(name)} ${summary}.`,
  );
  return { findings, report: { ...report, kind: 'setting', name, clients } };
}

function spanning(first: Span, second: Span): Span {
  const start = Math.min(first.offset, second.offset);
  return first.source.span(start, Math.max(first.offset + first.length, second.offset + second.length) - start);
}
