import { SharedBudget } from '../command/budget.ts';
import type { Folder } from '../folder.ts';
import { gitLaunches } from '../git/launches.ts';
import type { Remark } from '../model.ts';
import { enforced } from '../policy/schema.ts';
import { withASay } from '../policy/verdict.ts';
import type { Location, Report } from '../report.ts';
import { Source } from '../syntax/source.ts';
import { type Decisions, NO_DECISIONS } from '../trust/decisions.ts';
import { type QuietRecord, quieted } from '../trust/quiet.ts';
import { compare } from '../util.ts';
import { findConfigs, type Match } from './config-files.ts';
import { declare } from './declare.ts';
import { examineLaunch, examineSetting } from './examine.ts';
import { fileFindings } from './findings.ts';
import { type Inventory, walk } from './walk.ts';

export interface ScanOptions {
  readonly decisions?: Decisions | undefined;
  readonly quiet?: readonly QuietRecord[] | undefined;
  /** The result of an earlier walk, or of none. */
  readonly inventory?: Inventory | undefined;
  /** Only configs at these of the clients' paths. */
  readonly only?: readonly string[] | undefined;
  /** Read these in place of the projects' configs. */
  readonly configs?: readonly Match[] | undefined;
  readonly oddities?: readonly Oddity[] | undefined;
}

/** What an archive's entries would do when unpacked, which the host made from them cannot show. */
export interface Oddity {
  readonly topic: Extract<Remark['topic'], `archive-${string}`>;
  readonly file: string;
  readonly message: string;
}

const byPlace = (a: Location, b: Location): number => compare(a.file, b.file) || a.line - b.line || a.column - b.column;

export function scan(folder: Folder, options: ScanOptions = {}): Report {
  const { decisions = NO_DECISIONS, inventory = walk(folder), only, oddities = [] } = options;
  const policies = enforced(decisions.policies);
  for (const { broken } of policies)
    if (broken) folder.report(broken.file, 'access', `the policy is broken, so nothing is allowed (${broken.reason})`);
  for (const { path, cause, message } of inventory.failures) folder.report(path, cause, message);
  const declared = declare(
    folder,
    options.configs ?? inventory.projects.flatMap((base) => findConfigs(folder, base, only)),
  );
  const programs = inventory.repositories.length > 0 ? gitLaunches(folder, inventory.repositories) : [];
  const shared = new SharedBudget();
  const launches = [...declared.launches, ...programs].map((launch) =>
    examineLaunch(folder, launch, decisions, shared),
  );
  const settings = declared.settings.map((setting) => examineSetting(folder, setting, decisions, shared));

  const unpacking = oddities.map(({ topic, file, message }) => ({
    topic,
    message,
    span: new Source(file, '').span(0, 0),
  }));
  const aboutFiles = fileFindings(folder, [...declared.remarks, ...unpacking]);
  const examined = [...launches, ...settings];
  const all = [...examined.flatMap(({ findings }) => findings), ...aboutFiles];
  const own = policies.every(({ userApprovals }) => userApprovals) ? (options.quiet ?? []) : [];
  const byPolicy = withASay(policies).flatMap(({ acceptFindings }) => acceptFindings);
  const findings = quieted(all, folder.realRoot, own, byPolicy).toSorted(byPlace);
  return {
    root: folder.root,
    complete: folder.problems.length === 0 && !examined.some(({ report }) => report.cutShort),
    launches: launches.map(({ report }) => report).toSorted(byPlace),
    settings: settings.map(({ report }) => report).toSorted(byPlace),
    findings,
    muted: all.length - findings.length,
  };
}
