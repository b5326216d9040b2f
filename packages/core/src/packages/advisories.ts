// Packages that are known to be malicious.
import { uniqueBy } from '../model/collections.ts';
import { type Ecosystem, type Package, splitSpec } from './names.ts';
import { compareVersions, isInRange, isRange } from './versions.ts';

/** From a version, `0` for the first, up to one that is fixed or up to and including a last one. */
export type Affected = readonly [introduced: string, fixed?: string | null, lastAffected?: string];

/** With neither versions nor ranges it is about every version. A tuple, since a list has hundreds of thousands. */
export type Advisory = readonly [id: string, versions?: readonly string[], ranges?: readonly Affected[]];

/** Either method throws when the list cannot be read. */
export interface AdvisoryList {
  readonly path: string;
  /** `updated` is a date. */
  summary(): { readonly updated: string; readonly records: number };
  about(ecosystem: Ecosystem, name: string): readonly Advisory[];
}

export interface AdvisoryMatch {
  readonly id: string;
  readonly package: Package;
  /** For a package with no exact version: a release that the advisory lists. */
  readonly release?: string | undefined;
  /** False if the package has a malicious release, and a version without it is known to be chosen. */
  readonly mayRun: boolean;
}

/** A version that cannot be compared is taken to be inside. */
function isInside(ecosystem: Ecosystem, version: string, [introduced, fixed, last]: Affected): boolean {
  const order = (other: string): number => compareVersions(ecosystem, version, other) ?? Number.NaN;
  return !(introduced !== '0' && order(introduced) < 0) && !(fixed && order(fixed) >= 0) && !(last && order(last) > 0);
}

/** The versions at which a range such as `^1.2` or `>=1,<3` starts. */
const startsOf = (range: string): string[] => range.match(/(?<![\w.]|(?:<|!=) ?)\d+(\.\d+){0,2}/g) ?? [];

/**
 * The newest release in the range runs, and nothing here knows which that is. So a listed release in the range may run,
 * unless the advisory names a fixed one that is in the range too.
 */
function releaseThatMayRun(
  [, versions = [], stretches = []]: Advisory,
  ecosystem: Ecosystem,
  range?: string,
): string | undefined {
  const isTaken = (version: string): boolean =>
    !range || !isRange(ecosystem, range) || isInRange(ecosystem, version === '0' ? '0.0.0' : version, range) !== false;
  const fixes = stretches.flatMap(([, fixed]) => (fixed && isTaken(fixed) ? fixed : []));
  const isPassed = (version: string): boolean =>
    version === '0' ? fixes.length > 0 : fixes.some((fixed) => (compareVersions(ecosystem, fixed, version) ?? 0) > 0);
  const reached = stretches.filter(
    (stretch) => isTaken(stretch[0]) || startsOf(range ?? '').some((start) => isInside(ecosystem, start, stretch)),
  );
  return [...versions.filter(isTaken), ...reached.map(([introduced]) => introduced)].findLast(
    (each) => !isPassed(each),
  );
}

function matchOf(advisory: Advisory, found: Package, range?: string): AdvisoryMatch | [] {
  const [id, versions = [], stretches = []] = advisory;
  const { ecosystem, version } = found;
  const match = { id, package: found, mayRun: true };
  if (versions.length + stretches.length === 0) return match;
  if (version !== undefined) {
    const isListed =
      versions.some((each) => compareVersions(ecosystem, version, each) === 0) ||
      stretches.some((stretch) => isInside(ecosystem, version, stretch));
    return isListed ? match : [];
  }
  const reached = releaseThatMayRun(advisory, ecosystem, range);
  const named = reached ?? versions.at(-1) ?? stretches.at(-1)?.[0];
  const [, fixed, last] = stretches.find(([introduced]) => introduced === '0') ?? [];
  return { ...match, release: named === '0' ? (last ?? `before ${fixed}`) : named, mayRun: reached !== undefined };
}

/** `onFault` hears of a list that cannot be read. `specs` are as a launch writes its packages, ranges included. */
export function advisoriesOn(
  lists: readonly AdvisoryList[],
  packages: readonly Package[],
  onFault: (list: AdvisoryList, error: unknown) => void,
  specs: readonly string[] = [],
): AdvisoryMatch[] {
  const rangesOf = ({ ecosystem, name }: Package): (string | undefined)[] => {
    const written = specs.map((spec) => splitSpec(ecosystem, spec)).filter((each) => each.name === name);
    return written.length > 0 ? written.map(({ version }) => version) : [undefined];
  };
  const matches = lists.flatMap((list) => {
    try {
      return packages.flatMap((each) =>
        list
          .about(each.ecosystem, each.name)
          .flatMap((advisory) => rangesOf(each).flatMap((range) => matchOf(advisory, each, range))),
      );
    } catch (error) {
      onFault(list, error);
      return [];
    }
  });
  const worstFirst = matches.toSorted((a, b) => Number(b.mayRun) - Number(a.mayRun));
  return uniqueBy(worstFirst, ({ id, package: { name } }) => `${id} ${name}`);
}
