import { advisoriesOn } from '../packages/advisories.ts';
import { packageOfText } from '../packages/names.ts';
import { namesPackage } from '../policy/packages.ts';
import { enforced } from '../policy/schema.ts';
import type { DecisionRecord, Snapshot } from './decisions.ts';

/** What has ended an approval since, as far as its record tells without a look at the folder: `policy`, or advisories' ids. */
export function overruledBy(
  { policies, advisories = [] }: Snapshot,
  record: Pick<DecisionRecord, 'packages' | 'despite' | 'definition'>,
): string[] {
  if (!record.packages?.length) return [];
  const packages = record.packages.flatMap((text) => packageOfText(text) ?? []);
  const rules = enforced(policies).flatMap(({ deny }) => deny.filter(({ repositories }) => !repositories));
  const isDenied = rules.some((rule) => 'package' in rule && packages.some((each) => namesPackage(rule.package, each)));
  // A scan is what reports a list that cannot be read.
  const matches = advisoriesOn(advisories, packages, () => undefined, record.definition.split(/["\s]/));
  // With no exact version the range decides, and only a scan knows one that is written in a script.
  const ids = matches.flatMap(({ id, mayRun, release, package: { name } }) =>
    mayRun && (release === undefined || record.definition.includes(name)) ? id : [],
  );
  return [...(isDenied ? ['policy'] : []), ...ids.filter((id) => !record.despite?.includes(id))];
}
