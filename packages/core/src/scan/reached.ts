// What a launch reaches, as the plain data that a policy and the advisories are held against.

import { type Snapshot } from '../approvals/decisions.ts';
import { Binding } from '../binding/site/site.ts';
import { Trace } from '../effects/process/process.ts';
import { STEERS_RUNNER, variableRisk } from '../lookup/environment.ts';
import { unique, uniqueBy } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import { type Launch, onlyProjectOf, type Setting } from '../model/launch.ts';
import { type AdvisoryMatch, advisoriesOn } from '../packages/advisories.ts';
import { packageIn, packageText } from '../packages/names.ts';
import { type Candidate, type Reached } from '../policy/match.ts';
import { scopeTest } from '../policy/scope.ts';
import { reportList } from './advisory-lists.ts';

function isSelfContained({ effects, folder, cutShort }: Trace, { hasCode }: Binding): boolean {
  const isOwn = (directory: string): boolean => folder.paths.isAbsolute(directory) && folder.owns(directory);
  return (
    !hasCode &&
    !cutShort &&
    effects.every((effect) => {
      if (effect.type === 'variable')
        return !STEERS_RUNNER.test(effect.name) && !variableRisk(effect.name, effect.value, isOwn);
      if (effect.type === 'registry') return !effect.via;
      return !['script', 'project', 'unknown', 'runs-payload'].includes(effect.type);
    })
  );
}

export function reachedBy(trace: Trace, binding: Binding): Reached {
  const { effects } = trace;
  const isContained = isSelfContained(trace, binding);
  const isSteered = binding.steeredBy.size > 0;
  const fetched = effects.filter((effect) => effect.type === 'package');
  const versioned = new Set(
    binding.locked.flatMap(({ ecosystem, name, version }) => (version ? `${ecosystem}:${name}` : [])),
  );
  // `npx` takes the project's own copy of a package that it is given without a version.
  const packages = [
    ...fetched.flatMap(
      ({ ecosystem, spec, isAnew }) =>
        (ecosystem && (isAnew || !versioned.has(`${ecosystem}:${spec}`)) && packageIn(ecosystem, spec)) || [],
    ),
    ...binding.locked.filter((each) => !versioned.has(packageText(each))),
  ];
  return {
    programs: effects.flatMap((effect) => (effect.type === 'program' ? [[effect.name, ...effect.args]] : [])),
    urls: effects.flatMap((effect) => (effect.type === 'connects' ? effect.url : [])),
    specs: fetched.map(({ spec }) => spec),
    packages: uniqueBy(packages, packageText),
    isSelfContained: isContained && !isSteered,
    ...(isContained && isSteered && { isOnlySteered: true }),
  };
}

/** As much of a launch as a decision needs. */
export interface DecisionInputs {
  readonly digest: string;
  readonly definitionDigest: string;
  readonly cutShort: boolean;
  readonly reached?: Reached | undefined;
}

/** What the launch is to a policy and to the advisories. */
export function candidateOf(
  folder: Folder,
  subject: Launch | Setting,
  snapshot: Snapshot,
  { digest, definitionDigest, cutShort, reached }: DecisionInputs,
): { candidate: Omit<Candidate, 'isFollowed'>; advisories: AdvisoryMatch[] } {
  const launch = subject.kind === 'setting' ? subject.loads : subject;
  const advisories = advisoriesOn(
    snapshot.advisories ?? [],
    reached?.packages ?? [],
    (list, error) => reportList(folder, list, error),
    reached?.specs,
  );
  const project = folder.isHome(subject.base) ? onlyProjectOf(subject) : undefined;
  const isIn = scopeTest(folder, project ?? subject.base, snapshot.repository);
  const run = launch && reached && { ...reached, launch };
  return {
    advisories,
    candidate: {
      kind: subject.kind,
      isIn,
      digest,
      definitionDigest,
      cutShort,
      run,
      advisories: unique(advisories.filter(({ mayRun }) => mayRun).map(({ id }) => id)),
    },
  };
}
