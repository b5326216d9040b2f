import { EMPTY_SNAPSHOT, type Snapshot } from '../approvals/decisions.ts';
import { gitLaunches } from '../git/launches.ts';
import { ScanBudgets } from '../model/budget.ts';
import { compare } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote, Launch, Setting } from '../model/launch.ts';
import { byLocation, type Report, type SubjectReport } from '../model/report.ts';
import { Source } from '../model/source.ts';
import { enforced } from '../policy/schema.ts';
import { withAcceptances } from './accepted.ts';
import { maliciousDependencies, summariesOf } from './advisory-lists.ts';
import { type ConfigMatch, findConfigs, findListed } from './config-files.ts';
import { declare } from './declare.ts';
import { type Examined, examineLaunch, examineSetting } from './examine.ts';
import { fileFindings, noteFindings } from './findings.ts';
import { fold } from './fold.ts';
import { withoutRepeats } from './nested-worktrees.ts';
import { type Inventory, walk } from './walk.ts';

export interface ScanOptions {
  readonly snapshot?: Snapshot | undefined;
  /** The result of an earlier walk. By default the folder is walked. */
  readonly inventory?: Inventory | undefined;
  /** Only configs at these of the clients' paths. */
  readonly only?: readonly string[] | undefined;
  /** Read these in place of the projects' configs. */
  readonly configs?: readonly ConfigMatch[] | undefined;
  /** Read these as well. */
  readonly more?: readonly ConfigMatch[] | undefined;
  readonly archiveIssues?: readonly ArchiveIssue[] | undefined;
}

/** Something that an archive's entry would do when unpacked, such as leave the folder. */
export interface ArchiveIssue {
  readonly topic: Extract<FileNote['topic'], `archive-${string}`>;
  readonly file: string;
  readonly message: string;
}

const depthOf = (file: string): number => file.split(/[\\/]/).length;
const topFirst = (a: string, b: string): number => depthOf(a) - depthOf(b) || compare(a, b);

export const scan = (folder: Folder, options: ScanOptions = {}): Report => scanOnce(folder, options).report;

export interface FinishedScan {
  readonly report: Report;
  /** The report under later decisions and mutes. Only the launches whose decision differs are looked at again. */
  readonly under: (snapshot: Snapshot) => Report;
}

/** Gives a function that examines the subjects, and later only those whose record has been replaced. */
function examiner<S extends Launch | Setting, R extends SubjectReport>(
  folder: Folder,
  subjects: readonly S[],
  examine: (folder: Folder, subject: S, snapshot: Snapshot, budgets: ScanBudgets) => Examined<R>,
): (snapshot: Snapshot, budgets: Readonly<Record<'gated' | 'listed', ScanBudgets>>) => Examined<R>[] {
  let known: { examined: Examined<R>; answer: string }[] = [];
  return (snapshot, { gated, listed }) => {
    const answerTo = ({ report }: Examined<R>): string =>
      JSON.stringify({ ...snapshot.recordFor(report.decisionKey), files: undefined });
    known = subjects.map((subject, index) => {
      const old = known[index];
      if (old && old.answer === answerTo(old.examined)) return old;
      folder.host.onProgress?.(() => `Following ${index + 1} of ${subjects.length}`);
      const examined = examine(folder, subject, snapshot, 'isListed' in subject && subject.isListed ? listed : gated);
      return { examined, answer: answerTo(examined) };
    });
    return known.map(({ examined }) => examined);
  };
}

export function scanOnce(folder: Folder, options: ScanOptions = {}): FinishedScan {
  const { snapshot = EMPTY_SNAPSHOT, inventory = walk(folder), only, archiveIssues = [] } = options;
  const policies = enforced(snapshot.policies);
  for (const { broken } of policies)
    if (broken) folder.report(broken.file, 'access', `the policy is broken, so nothing is allowed (${broken.reason})`);
  for (const { path, cause, message } of inventory.failures) folder.report(path, cause, message);
  const advisoryLists = summariesOf(folder, snapshot.advisories);
  const configs = options.configs ?? inventory.projects.flatMap((base) => findConfigs(folder, base, only));
  const listed = options.configs || only ? [] : inventory.listed.flatMap((base) => findListed(folder, base));
  const declared = declare(folder, [...configs, ...(options.more ?? []), ...listed], !only);
  const programs = inventory.repositories.length > 0 ? gitLaunches(folder, inventory.repositories) : [];
  const launchesUnder = examiner(folder, [...declared.launches, ...programs], examineLaunch);
  const settingsUnder = examiner(folder, declared.settings, examineSetting);
  const { advisories = [] } = snapshot;
  const locked = advisories.length > 0 ? [...maliciousDependencies(folder, inventory.lockfiles, advisories)] : [];
  const unpacking = archiveIssues.map(({ topic, file, message }) => ({
    topic,
    message,
    span: new Source(file, '').span(0, 0),
  }));

  const under = (now: Snapshot): Report => {
    // Listed launches must not use up the steps of gated ones, whose digests are the same with or without them.
    const budgets = { gated: new ScanBudgets(), listed: new ScanBudgets() };
    const launches = withoutRepeats(folder, inventory.repositories, launchesUnder(now, budgets));
    const settings = withoutRepeats(folder, inventory.repositories, settingsUnder(now, budgets));
    const aboutFiles = fileFindings(folder, [
      ...declared.notes.filter(({ topic }) => topic !== 'broken'),
      ...unpacking,
      ...locked,
    ]);
    const aboutListed = noteFindings(
      folder,
      declared.notes.filter(({ topic }) => topic === 'broken'),
    );
    const all = [...[...launches, ...settings].flatMap(({ findings }) => findings), ...aboutFiles];
    const findings = withAcceptances(folder, all, now).toSorted(byLocation);
    const judged = new Set(declared.launches.flatMap(({ key, file }) => (key.length === 0 ? file : [])));
    const buildScripts = inventory.buildScripts.filter((file) => !judged.has(file)).toSorted(topFirst);
    return {
      root: folder.root,
      complete: folder.problems.length === 0 && !all.some(({ rule }) => rule === 'unreadable'),
      ...fold(launches.map(({ report }) => report).toSorted(byLocation), findings, aboutListed),
      settings: settings.map(({ report }) => report).toSorted(byLocation),
      unchecked: [...folder.unchecked, ...buildScripts].map((file) => folder.relative(file)),
      advisoryLists,
      muted: all.length - findings.length,
    };
  };
  return { report: under(snapshot), under };
}
