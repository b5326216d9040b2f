// What `pin` would look up and rewrite. Nothing here asks a registry.
import { bindSubject } from '../binding/bind.ts';
import { identify } from '../binding/identity.ts';
import type { EffectOf } from '../effects/process/effects.ts';
import { traceLaunch } from '../effects/trace-launch.ts';
import { limitsOf, type ReleaseLimits } from '../fixes/pin-limits.ts';
import { redirectOf } from '../fixes/pin-redirects.ts';
import { type Wanted, wantedBy } from '../fixes/pin-specs.ts';
import { mayBeSupplied } from '../lookup/package-runners.ts';
import { unique, uniqueBy } from '../model/collections.ts';
import { Failure, leftAlone } from '../model/errors.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import type { LaunchReport } from '../model/report.ts';
import type { Span } from '../model/source.ts';
import { mask } from '../text/masking.ts';
import { findSecrets } from '../text/secrets.ts';
import { brief, quoted } from '../text/visible.ts';
import { type ConfigMatch, findConfigs, findListed } from './config-files.ts';
import { declare } from './declare.ts';
import { sitesOf } from './pin-sites.ts';

export interface PinSite {
  /** The characters to replace. */
  readonly span: Span;
  readonly spec: string;
  readonly wanted: Wanted;
  /** Whose index settings apply to a Python package. */
  readonly installer: 'pip' | 'uv';
  readonly limits: ReleaseLimits;
}

export interface PinPlan {
  readonly sites: readonly PinSite[];
  /** A sentence for each unpinned package that cannot be rewritten. */
  readonly left: readonly string[];
}

/** An image's version tag can be moved, so only a digest counts here. */
const isLoose = ({ noun, spec, pinned }: EffectOf<'package'>): boolean =>
  noun === 'image' ? !spec.includes('@sha256:') : !pinned;

function checkEditable(folder: Folder, { file, span: { source } }: Launch): void {
  const refuse = (why: string): Failure => leftAlone(brief(folder.relative(file)), why);
  if (!folder.isInside(folder.realRoot, folder.host.realPath(file) ?? file))
    throw refuse('it lies outside this folder, or is a link that leads out of it');
  if (source.encoding.startsWith('utf-16')) throw refuse('it is not UTF-8');
}

function planOne(folder: Folder, matches: readonly ConfigMatch[], launch: Launch, name: string): PinPlan {
  const { effects, cutShort } = traceLaunch(folder, launch);
  if (cutShort) throw leftAlone(brief(folder.relative(launch.file)), cutShort);
  const { hidden } = bindSubject(folder, launch).secrets;
  const hide = (text: string): string => mask(text, hidden);
  // With a digest, the registry's image would run in place of one that the launch builds.
  const built = effects.flatMap((effect) =>
    effect.type === 'program' && /^(buildx |image )?build /.test(effect.args.join(' ')) ? effect.args : [],
  );
  const loose = effects
    .filter((effect) => effect.type === 'package')
    .filter((each) => isLoose(each) && !built.some((word) => word.replace(/^--tag=/, '') === each.spec));
  const words = [launch.declared.command, ...(launch.declared.args ?? [])].map((word) => word?.text).join(' ');
  const installer = /\buvx?\b/.test(words) ? 'uv' : 'pip';
  const sites: PinSite[] = [];
  const left: string[] = [];
  for (const { spec, ecosystem, at, via } of uniqueBy(loose, ({ spec, via }) => `${via?.source.path} ${spec}`)) {
    const wanted = ecosystem && wantedBy(ecosystem, spec);
    // Until the project is installed, npx would fetch a namesake of the program that is meant.
    const isSupplied = ecosystem === 'npm' && /\bnpx (?!-)/.test(words) && mayBeSupplied(folder, launch.base, spec);
    const spans = wanted && !via && !isSupplied ? sitesOf(folder, matches, launch, spec, wanted) : [];
    if (wanted && spans.length > 0) {
      checkEditable(folder, launch);
      const redirect = ecosystem !== 'oci' && redirectOf(folder, launch, effects, spec);
      if (redirect)
        throw new Failure(
          `nothing was changed, because ${quoted(name)} ${redirect}, and Pretrust asks only your own registry`,
          'findings',
        );
      const limits = limitsOf(folder, launch, spec);
      sites.push(...spans.map((span) => ({ span, spec, wanted, installer, limits }) as const));
      continue;
    }
    const { source, offset } = via ?? at;
    const place = `${brief(folder.relative(source.path))}:${source.position(offset).line}`;
    const why = isSupplied
      ? "it may stand for a program of the project's dependencies; if it does, install them instead"
      : wanted
        ? `it is ${via ? 'named in a script' : 'not written out in one piece'}`
        : 'it is not a plain name in an npm, PyPI or image registry';
    left.push(`${place}: pin ${brief(mask(hide(spec), findSecrets(spec)))} by hand, because ${why}.`);
  }
  return { sites, left };
}

/** Throws when any of the launches must not be edited, so that its files never come to disagree. */
export function planPins(folder: Folder, chosen: readonly LaunchReport[]): PinPlan {
  const bases = unique(chosen.map(({ directory }) => folder.paths.resolve(folder.root, directory))).toSorted();
  const matches = [findConfigs, findListed].flatMap((find) => bases.flatMap((base) => find(folder, base)));
  const { launches, notes } = declare(folder, matches);
  const faults = [...folder.problems, ...notes.filter(({ topic }) => topic === 'broken')];
  const byId = new Map(launches.map((launch) => [identify(folder, launch).id, launch]));
  const plans = chosen.map(({ id, name, file }): PinPlan => {
    const launch = byId.get(id);
    if (!launch) return { sites: [], left: [`${brief(file)} is not a config that Pretrust can rewrite.`] };
    if (faults.some(({ span }) => span.source.path === launch.file)) throw leftAlone(brief(file), 'it does not parse');
    // A file that another refers to can be read only together with that one.
    const own = matches.filter((match) => match.file === launch.file);
    const isEnough = declare(folder, own).launches.some((other) => identify(folder, other).id === id);
    return planOne(folder, isEnough ? own : matches, launch, name);
  });
  return { sites: plans.flatMap(({ sites }) => sites), left: unique(plans.flatMap(({ left }) => left)) };
}
