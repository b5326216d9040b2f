// Reduces a report to what a change adds, alters or takes away.
import type { Snapshot } from '../approvals/decisions.ts';
import { bindSubject } from '../binding/bind.ts';
import { identify } from '../binding/identity.ts';
import { maskedCopy } from '../binding/masked-copy.ts';
import { traceLaunch } from '../effects/trace-launch.ts';
import { throughLinks } from '../lookup/links.ts';
import { ScanBudgets } from '../model/budget.ts';
import { groupsByKey, unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { invocationKey, type Launch } from '../model/launch.ts';
import { foldCase } from '../model/letter-case.ts';
import {
  byLocation,
  everyLaunch,
  everySubject,
  type FileChange,
  type Finding,
  type LaunchReport,
  type Report,
  type SubjectReport,
} from '../model/report.ts';
import type { LaunchFacts } from '../rules/rule.ts';
import { withAcceptances } from '../scan/accepted.ts';
import { type ConfigMatch, findConfigs, mayHoldGated } from '../scan/config-files.ts';
import { declare } from '../scan/declare.ts';
import { findingsOf, noteFindings } from '../scan/findings.ts';
import { factsOf, UNDECIDED } from '../scan/judge.ts';
import { scan } from '../scan/scan.ts';
import { walk } from '../scan/walk.ts';
import { secretsToMask } from '../text/secrets.ts';
import { quoted } from '../text/visible.ts';
import { isOrdinarySourceChange } from './ordinary-source.ts';
import { lostProtections } from './protections.ts';

export interface Scanned {
  readonly folder: Folder;
  readonly snapshot: Snapshot;
  readonly configs: readonly ConfigMatch[];
  readonly report: Report;
  /** The commit of each submodule, by its path from the folder. A commit holds nothing else of one. */
  readonly submodules?: ReadonlyMap<string, string> | undefined;
}

export function scanForComparison(folder: Folder, snapshot: Snapshot): Scanned {
  const inventory = walk(folder);
  const configs = inventory.projects.flatMap((base) => findConfigs(folder, base));
  return { folder, snapshot, configs, report: scan(folder, { snapshot, inventory }) };
}

const SHOWN_BYTES = 128 * 1024;
const SHOWN_FILES = 20;
/** More copies of a server than there are clients tell nothing new. */
const MOST_ALIKE = 16;

/** The masked text of what is bound of a file: empty if nothing is, and undefined if it cannot be shown. */
function boundText({ folder }: Scanned, launch: LaunchReport, name: string): string | undefined {
  if (!Object.hasOwn(launch.files, name)) return '';
  const part = launch.parts.find(([file]) => file === name);
  if (part) return part[1];
  const file = folder.paths.resolve(folder.root, launch.directory, name);
  const isWhole =
    folder.reallyOwns(file) &&
    (folder.stat(file)?.size ?? 0) <= SHOWN_BYTES &&
    folder.hash(file) === launch.files[name];
  const textOf = (path: string): string => folder.readUtf8(folder.paths.resolve(folder.root, path))?.text ?? '';
  return isWhole ? maskedCopy(name, textOf(file), secretsToMask(textOf(launch.file))) : undefined;
}

/** The submodules that a launch may run code from, and that point to another commit than they did. */
function movedSubmodules(head: Scanned, subject: SubjectReport, base: Scanned): FileChange[] {
  const { folder } = head;
  const directory = folder.paths.resolve(folder.root, subject.directory);
  const pathOf = (name: string): string => folder.paths.resolve(directory, name);
  const isUsed = (submodule: string): boolean =>
    subject.sought?.().some((path) => folder.isInside(submodule, throughLinks(folder, path))) ||
    subject.enclosed
      .map((each) => throughLinks(folder, pathOf(each.directory)))
      .some((wide) => folder.isInside(submodule, wide) || folder.isInside(wide, submodule));
  return [...(head.submodules ?? [])].flatMap(([name, after]) => {
    const before = base.submodules?.get(name) ?? '';
    const submodule = folder.paths.resolve(folder.root, name);
    return before !== after && isUsed(submodule) ? { file: folder.relative(submodule, directory), before, after } : [];
  });
}

function changedFiles(head: Scanned, now: LaunchReport, base: Scanned, then: LaunchReport): FileChange[] {
  const names = unique([...now.named, ...Object.keys(now.files), ...Object.keys(then.files)]);
  return names
    .filter((file) => now.files[file] !== then.files[file])
    .map((file, index) =>
      index < SHOWN_FILES
        ? { file, before: boundText(base, then, file), after: boundText(head, now, file) }
        : { file, before: undefined, after: undefined },
    );
}

/** Gives each launch the one that it replaces. A hook's id holds its command, so an edited hook is known by its event. */
function paired(head: Scanned, launches: readonly LaunchReport[], base: Scanned): Pick<Report, 'launches' | 'removed'> {
  const present = new Set(everyLaunch(head.report).map(({ id }) => id));
  const earlier = new Map(everyLaunch(base.report).map((launch) => [launch.id, launch]));
  const gone = base.report.launches.filter(({ id, isListed }) => !present.has(id) && !isListed);
  const placeOf = ({ file, kind, name }: LaunchReport): string => JSON.stringify([file, kind, name]);
  const unpaired = groupsByKey(gone, placeOf);
  const withBase = launches.map((now) => {
    const then = earlier.get(now.id) ?? unpaired.get(placeOf(now))?.shift();
    return then
      ? {
          ...now,
          base: { launch: then, files: [...movedSubmodules(head, now, base), ...changedFiles(head, now, base, then)] },
        }
      : now;
  });
  return { launches: withBase, removed: [...unpaired.values()].flat() };
}

/** The findings on servers that only their difference from the base gives. */
function changeFindings(head: Scanned, changed: readonly LaunchReport[], base: Scanned): Finding[] {
  const servers = changed.filter(({ kind }) => kind === 'mcp-server');
  if (servers.length === 0) return [];
  const byId = ({ folder, configs }: Scanned): Map<string | undefined, Launch> =>
    new Map(declare(folder, configs).launches.map((launch) => [identify(folder, launch).id, launch]));
  const [present, earlier] = [byId(head), byId(base)];
  const targetOf = ({ declared }: Launch): string => invocationKey({ ...declared, env: [], headers: [] });
  const byTarget = groupsByKey(earlier.values(), targetOf);
  const { folder } = head;
  const budgets = new ScanBudgets();
  const factsIn = (where: Folder, launch: Launch): LaunchFacts =>
    factsOf(launch, traceLaunch(where, launch, budgets.rules), {
      approval: UNDECIDED,
      advisories: [],
      secrets: [],
      cutShort: undefined,
    });
  return servers.flatMap(({ id, digest, name, decision, base: old }) => {
    const launch = present.get(id);
    if (!launch) return [];
    const facts = factsIn(folder, launch);
    const subject = {
      id,
      digest,
      span: launch.span,
      secrets: bindSubject(folder, launch, budgets.binding).secrets.hidden,
      accepts: () => decision === 'allowed',
      sentence: (summary: string) => `MCP server ${quoted(name)} ${summary}.`,
    };
    const alike = [
      earlier.get(old?.launch.id) ?? [],
      byTarget.get(targetOf(launch))?.slice(0, MOST_ALIKE) ?? [],
    ].flat();
    const before = unique(alike).map((each) => factsIn(base.folder, each));
    return findingsOf(folder, subject, (rule) => rule.changedLaunch?.(facts, before));
  });
}

/** What such a config protected cannot be told, as in a clone that has fetched only the checkout's files. */
function unreadInBase({ folder, report }: Scanned, ofHead: readonly Finding[]): Finding[] {
  const known = new Set(ofHead.flatMap(({ rule, file }) => (rule === 'unreadable' ? file : [])));
  return report.findings
    .filter(
      ({ rule, file }) => rule === 'unreadable' && !known.has(file) && foldCase(file).split('/').some(mayHoldGated),
    )
    .filter(({ file }) => folder.hash(folder.paths.resolve(folder.root, file)) === undefined)
    .map((finding) => ({
      ...finding,
      message: `${finding.message.replace(/^This/, "The base's version of this")} Fetch it, or compare with a checkout by --base.`,
    }));
}

/** Only what is new or changed. Digests are compared, so a changed script behind an unchanged config counts. */
export function sinceBase(head: Scanned, base: Scanned): Report {
  const before = new Map(everySubject(base.report).map(({ id, digest }) => [id, digest]));
  const startedBy = new Map(everyLaunch(base.report).map(({ id, clients }) => [id, clients]));
  const isSwitchedOn = ({ id, clients = [] }: SubjectReport & { clients?: readonly string[] }): boolean =>
    clients.some((client) => startedBy.get(id)?.includes(client) === false);
  const differing = <T extends SubjectReport>(subjects: readonly T[]): T[] =>
    subjects
      .filter(
        (subject) =>
          before.get(subject.id) !== subject.digest ||
          subject.cutShort ||
          isSwitchedOn(subject) ||
          movedSubmodules(head, subject, base).length > 0,
      )
      .map((subject) => ({ ...subject, sinceBase: before.has(subject.id) ? 'changed' : 'new' }));
  const known = new Set(base.report.findings.map(({ fingerprint }) => fingerprint));
  const withNewFinding = new Set(
    head.report.findings
      .filter(({ fingerprint, alarm }) => alarm && !known.has(fingerprint))
      .map(({ subject }) => subject),
  );
  const { launches: changed, removed } = paired(head, differing(head.report.launches), base);
  const isOrdinary = isOrdinarySourceChange(head.folder, base.folder);
  const throughSource = new Set(changed.filter((launch) => !withNewFinding.has(launch.id) && isOrdinary(launch)));
  const launches = changed.filter((launch) => !throughSource.has(launch));
  const settings = differing(head.report.settings);
  const folded = differing(head.report.folded?.launches ?? []);
  const foldedIds = new Set<string | undefined>(folded.map(({ id }) => id));
  const kept = new Set([...launches, ...settings].map(({ id }) => id));

  const hashIn = ({ folder }: Scanned, file: string): string | undefined =>
    folder.hash(folder.paths.resolve(folder.root, file));
  const isUntouched = ({ file, fingerprint }: Finding): boolean =>
    known.has(fingerprint) &&
    !file.startsWith('../') &&
    hashIn(head, file) !== undefined &&
    hashIn(head, file) === hashIn(base, file) &&
    !launches.some((launch) => launch.file === file);

  const findings = head.report.findings.flatMap((finding): Finding[] => {
    if (finding.rule === 'approve-everything' && !known.has(finding.fingerprint))
      return [{ ...finding, severity: 'warning' }];
    if (finding.subject !== undefined)
      return kept.has(finding.subject) || !known.has(finding.fingerprint) ? [finding] : [];
    if (!isUntouched(finding)) return [finding];
    return finding.rule === 'unreadable'
      ? [{ ...finding, accepted: true, message: `${finding.message} It is unchanged from the base.` }]
      : [];
  });
  findings.push(...unreadInBase(base, findings));
  const ofChange = [...noteFindings(head.folder, lostProtections(head, base)), ...changeFindings(head, launches, base)];
  return {
    ...head.report,
    comparedWithBase: true,
    launches,
    removed,
    throughSource: [...throughSource],
    folded: {
      launches: folded,
      findings: head.report.folded?.findings.filter(({ subject }) => foldedIds.has(subject)) ?? [],
    },
    settings,
    findings: [...findings, ...withAcceptances(head.folder, ofChange, head.snapshot)].toSorted(byLocation),
    complete: !findings.some(({ rule, accepted }) => rule === 'unreadable' && !accepted),
  };
}
