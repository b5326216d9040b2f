// Every decision on this machine, and revoking those on one package.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  fileOfKey,
  isPackageRule,
  keysInWorktrees,
  namesPackage,
  overruledBy,
  packageOfText,
  packagesOfRecord,
  rangeMeantBy,
  textOfPackageUrl,
} from '@pretrust/core';
import { compare, Failure, Folder, type Outcome, type Report, unique } from '@pretrust/core/model';
import { brief, count, listOf, quoted, visible, visibleJson } from '@pretrust/core/text';
import { ownLaunches } from '@pretrust/enforcement';
import { packageUrls } from '@pretrust/library/json';
import { type Context, fromHome, type StoredDecision, shownPath, storedDecisions } from '@pretrust/system';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { worstOutcome } from '../terminal/outcome.ts';
import { table } from '../terminal/table.ts';
import { paint, print } from '../terminal/terminal.ts';

/** Takes a policy's spelling, or the package URL that a report prints. */
function testFor(given: string | undefined): (packages: readonly string[]) => boolean {
  if (given === undefined) return () => true;
  const written = textOfPackageUrl(given) ?? given;
  const rule = rangeMeantBy(written) ?? written;
  if (!isPackageRule(rule))
    throw new Failure(`${quoted(given)} is not a package such as npm:docs-mcp, pypi:docs-mcp or npm:docs-mcp@>=1.2`);
  return (packages) => packages.flatMap((text) => packageOfText(text) ?? []).some((each) => namesPackage(rule, each));
}

/** In an incident, a config that could not be read must not pass for one without the package. */
const unreadIn = ({ root, findings }: Report): string[] =>
  unique(findings.filter(({ rule }) => rule === 'unreadable').map(({ file }) => path.resolve(root, file)));

function warnOfUnread(damaged: readonly string[], unread: readonly string[]): Outcome {
  for (const file of damaged) console.error(`pretrust: the decision in ${visible(file)} cannot be read`);
  for (const file of unread)
    console.error(`pretrust: ${visible(file)} cannot be read in full; "pretrust audit" says why`);
  return damaged.length + unread.length > 0 ? 'incomplete' : 'clean';
}

export function decisionsCommand(context: Context, flags: { format: 'text' | 'json'; package?: string }): Outcome {
  const isWanted = testFor(flags.package);
  const stored = storedDecisions(context);
  const decisions = stored.decisions
    .filter((record) => isWanted(packagesOfRecord(record)))
    .toSorted((a, b) => compare(a.place, b.place))
    .map((record) => ({
      folder: record.project,
      file: record.file,
      name: record.name,
      decision: record.decision,
      decidedAt: record.decidedAt,
      digest: record.digest,
      packages: packageUrls(packagesOfRecord(record)),
      overruledBy: record.decision === 'allowed' ? overruledBy(context.snapshot, record) : [],
    }));
  // These run with no decision at all, so an inventory without them would miss the likeliest place.
  const ownReport = ownLaunches(context);
  const unread = unreadIn(ownReport);
  const own = ownReport.launches
    .filter(({ packages }) => packages.length > 0 && isWanted(packages))
    .map(({ file, name, packages }) => ({
      file: path.resolve(context.host.home, file),
      name,
      packages: packageUrls(packages),
    }));

  if (flags.format === 'json')
    print(
      visibleJson({
        version: 1,
        machine: os.hostname(),
        home: context.host.home,
        decisions,
        own,
        damaged: stored.damaged,
        unread,
      }),
    );
  else {
    const rows = [
      ...decisions.map(({ decidedAt, decision, overruledBy: by, name, packages, folder }) => [
        decidedAt.slice(0, 10),
        by.length > 0 ? `overruled by ${listOf(by)}` : decision,
        name,
        packages.join(' '),
        fromHome(folder),
      ]),
      ...own.map(({ name, packages, file }) => ['', 'your own', name, packages.join(' '), fromHome(file)]),
    ];
    const [heading = '', ...lines] = table([
      ['Date', 'Decision', 'Name', 'Packages', 'Folder'],
      ...rows.map((row) => row.map(brief)),
    ]);
    print(
      ...(rows.length > 0
        ? [paint('bold', heading), ...lines]
        : [`There is no decision${flags.package ? ' on that package' : ''}.`]),
    );
  }
  return warnOfUnread(stored.damaged, unread);
}

/** Carries a change to every folder that still exists. */
export async function enforceIn(context: Context, records: readonly StoredDecision[]): Promise<Outcome> {
  const keys = new Set(records.map(({ place }) => place));
  // The user's own configs have the whole home as their project.
  const folders = unique(records.map(({ project }) => project)).filter(
    (folder) => folder !== context.host.home && fs.existsSync(folder),
  );
  const outcomes: Outcome[] = [];
  for (const folder of folders)
    outcomes.push(await enforceDecisions(context, folder, ({ decisionKey }) => keys.has(decisionKey)));
  return worstOutcome(outcomes);
}

/** Refusals stay, since forgetting one could only let the package start. */
export async function revokePackage(context: Context, given: string, everywhere: boolean): Promise<Outcome> {
  const isWanted = testFor(given);
  const here = new Folder(context.host, process.cwd());
  const keysOf = keysInWorktrees(context.host);
  const holdsHere = ({ place }: StoredDecision): boolean =>
    keysOf(place).some((key) => here.isInside(here.realRoot, fileOfKey(key)));
  const { decisions, damaged } = storedDecisions(context);
  const approvals = decisions.filter(
    (record) =>
      record.decision === 'allowed' && isWanted(packagesOfRecord(record)) && (everywhere || holdsHere(record)),
  );
  for (const { place } of approvals) context.store.revoke(place);
  print(
    `Revoked ${count(approvals.length, 'approval')} of ${brief(given)}${everywhere ? '' : ' in this folder; --everywhere takes all folders'}.`,
  );
  for (const { name, file } of approvals) print(`  ${quoted(name)} in ${shownPath(file)}`);
  const outcome = await enforceIn(context, approvals);
  // A decision that cannot be read now may be an approval that works again later.
  if (!everywhere) return worstOutcome([outcome, warnOfUnread(damaged, [])]);
  const own = ownLaunches(context);
  for (const { name, file } of own.launches.filter(({ packages }) => isWanted(packages)))
    print(
      `${quoted(name)} in your own ${visible(file)} needs no approval. Remove it there, or have a policy deny the package.`,
    );
  return worstOutcome([outcome, warnOfUnread(damaged, unreadIn(own))]);
}
