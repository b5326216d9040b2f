import { EMPTY_SNAPSHOT, type Snapshot } from '../approvals/decisions.ts';
import { gitLaunches } from '../git/launches.ts';
import { ScanBudgets } from '../model/budget.ts';
import type { Folder } from '../model/folder.ts';
import { compare } from '../model/helpers.ts';
import type { FileNote } from '../model/launch.ts';
import { byLocation, type Report } from '../model/report.ts';
import { Source } from '../model/source.ts';
import { enforced } from '../policy/schema.ts';
import { withAcceptances } from './accepted.ts';
import { summariesOf } from './advisory-lists.ts';
import { type ConfigMatch, findConfigs, findListed } from './config-files.ts';
import { declare } from './declare.ts';
import { examineLaunch, examineSetting } from './examine.ts';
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

export function scan(folder: Folder, options: ScanOptions = {}): Report {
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
  // Listed launches must not use up the steps of gated ones, whose digests are the same with or without them.
  const [shared, sharedByListed] = [new ScanBudgets(), new ScanBudgets()];
  const launches = withoutRepeats(
    folder,
    inventory.repositories,
    [...declared.launches, ...programs].map((launch) =>
      examineLaunch(folder, launch, snapshot, launch.isListed ? sharedByListed : shared),
    ),
  );
  const settings = withoutRepeats(
    folder,
    inventory.repositories,
    declared.settings.map((setting) => examineSetting(folder, setting, snapshot, shared)),
  );

  const unpacking = archiveIssues.map(({ topic, file, message }) => ({
    topic,
    message,
    span: new Source(file, '').span(0, 0),
  }));
  const aboutFiles = fileFindings(folder, [...declared.notes.filter(({ topic }) => topic !== 'broken'), ...unpacking]);
  const aboutListed = noteFindings(
    folder,
    declared.notes.filter(({ topic }) => topic === 'broken'),
  );
  const examined = [...launches, ...settings];
  const all = [...examined.flatMap(({ findings }) => findings), ...aboutFiles];
  const findings = withAcceptances(folder, all, snapshot).toSorted(byLocation);
  return {
    root: folder.root,
    complete: folder.problems.length === 0 && !all.some(({ rule }) => rule === 'unreadable'),
    ...fold(launches.map(({ report }) => report).toSorted(byLocation), findings, aboutListed),
    settings: settings.map(({ report }) => report).toSorted(byLocation),
    unchecked: [...folder.unchecked, ...inventory.buildScripts.toSorted(topFirst)].map((file) => folder.relative(file)),
    advisoryLists,
    muted: all.length - findings.length,
  };
}
