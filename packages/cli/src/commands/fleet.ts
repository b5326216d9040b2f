import path from 'node:path';
import { compare, groupBy, messageOf, type Outcome, uniqueBy } from '@pretrust/core/model';
import { clip } from '@pretrust/core/text';
import * as v from 'valibot';
import { FLEET_FORMATS, type Fleet, type Machine } from '../formats/fleet.ts';
import { readReport, reportsAt } from '../terminal/reports.ts';
import { print } from '../terminal/terminal.ts';

/** One long value must not widen every row of a table. */
const text = (most: number) =>
  v.pipe(
    v.string(),
    v.transform((value) => clip(value, most)),
  );
const Protections = v.array(v.object({ name: text(100), protected: v.boolean(), reason: v.nullish(text(500), '') }));

/** As much of `doctor`'s report as the summary needs. */
const Report = v.object({
  host: text(100),
  user: v.optional(text(100)),
  hasPolicy: v.optional(v.boolean()),
  pretrust: text(40),
  time: v.optional(v.string()),
  agents: Protections,
  editors: v.optional(Protections, []),
  faults: v.optional(v.array(text(500)), []),
  log: v.optional(v.object({ reasons: v.record(text(200), v.number()) }), { reasons: {} }),
});
type Report = v.InferOutput<typeof Report> & { readonly file: string };

function reportIn(file: string): Report {
  const { success, output, issues } = v.safeParse(Report, readReport(file));
  if (success) return { ...output, file };
  throw new Error(
    `${file} is not a JSON report of doctor: ${v.getDotPath(issues[0]) ?? 'an object'} is missing or has another form`,
  );
}

function machineOf({ host, user, hasPolicy, file, pretrust, time, agents, editors, faults }: Report): Machine {
  const open = [...agents, ...editors].filter((each) => !each.protected);
  const problems = [...open.map(({ name, reason }) => (reason ? `${name}: ${reason}` : name)), ...faults];
  return { host, user, hasPolicy, file, pretrust, time, protected: problems.length === 0, problems };
}

function summaryOf(all: readonly Report[]): Omit<Fleet, 'unreadable'> {
  // Without a time it cannot be told which of a machine's reports is the latest.
  const latestFirst = all.toSorted((a, b) => compare(b.time ?? '', a.time ?? ''));
  const reports = uniqueBy(latestFirst, ({ host, user, time, file }) => JSON.stringify([host, user, time ? '' : file]));
  const reasons = reports.flatMap(({ log }) => Object.entries(log.reasons));
  return {
    outdated: all.length - reports.length,
    machines: reports.map(machineOf).toSorted((a, b) => compare(a.host, b.host)),
    versions: groupBy(reports, ({ pretrust }) => pretrust)
      .map((alike) => ({ pretrust: alike[0].pretrust, machines: alike.length }))
      .toSorted((a, b) => b.machines - a.machines),
    refusals: groupBy(reasons, ([reason]) => reason)
      .map((alike) => ({
        reason: alike[0][0],
        times: alike.reduce((sum, [, times]) => sum + times, 0),
        machines: alike.length,
      }))
      .toSorted((a, b) => b.times - a.times),
  };
}

export function fleetCommand(places: readonly string[], { format }: { format: keyof typeof FLEET_FORMATS }): Outcome {
  const unreadable: Fleet['unreadable'][number][] = [];
  const reports = uniqueBy(places.flatMap(reportsAt), (file) => path.resolve(file)).flatMap((file) => {
    try {
      return reportIn(file);
    } catch (error) {
      unreadable.push({ file, reason: messageOf(error) });
      return [];
    }
  });
  const fleet = { ...summaryOf(reports), unreadable };
  print(FLEET_FORMATS[format](fleet));
  if (unreadable.length > 0) return 'incomplete';
  return fleet.machines.every((machine) => machine.protected) ? 'clean' : 'findings';
}
