// Pins the packages and images of some launches: plans, looks everything up, and only then writes.
import nodePath from 'node:path';
import { type AdvisoryList, advisoriesOn, compareVersions, type PinSite, packageIn, planPins } from '@pretrust/core';
import { Failure, type Folder, groupBy, type LaunchReport, leftAlone, uniqueBy } from '@pretrust/core/model';
import { listOf, visible } from '@pretrust/core/text';
import { type Context, openFolder } from './context.ts';
import { readText, withLock, writeText } from './disk/files.ts';
import { lookUpFailed } from './registries/http.ts';
import { checkRegistry, imageDigest } from './registries/images.ts';
import { npmVersion } from './registries/npm.ts';
import { pythonVersion } from './registries/pypi.ts';
import { excludesNewer, pythonIndexes } from './registries/python-settings.ts';
import { User } from './registries/user.ts';
import { uvVersion } from './registries/uv.ts';

export interface Pinned {
  /** Both hold lines that are safe to show. */
  readonly changed: readonly string[];
  readonly left: readonly string[];
}

type Edit = PinSite & { readonly pinned: string };

async function lookUp(user: User, { wanted, installer, limits }: PinSite): Promise<string> {
  if (wanted.ecosystem !== 'pypi')
    return wanted.ecosystem === 'npm' ? npmVersion(user, wanted, limits) : imageDigest(user, wanted);
  const fromUv = installer === 'uv' ? await uvVersion(user, wanted, limits) : undefined;
  if (fromUv) return fromUv;
  if (installer === 'uv' && (limits.excludeNewer || excludesNewer(user)))
    throw lookUpFailed('only uv can apply "exclude-newer", and it is not on the PATH');
  return pythonVersion(pythonIndexes(user, installer), wanted);
}

/** The folder's limit on a release's age replaces the user's in a package manager. Here it can only add to it. */
async function versionFor(user: User, site: PinSite): Promise<string> {
  const { python, ...age } = site.limits;
  const own = await lookUp(user, { ...site, limits: { python } });
  const limited = Object.values(age).some(Boolean) ? await lookUp(user, site) : own;
  return (compareVersions(site.wanted.ecosystem, limited, own) ?? 0) < 0 ? limited : own;
}

const questionOf = ({ wanted: { ecosystem, name, selector }, installer, limits }: PinSite): string =>
  JSON.stringify([ecosystem, name, selector || 'latest', ecosystem === 'pypi' && installer, limits]);

/** Each package is asked for once, so that every file gets the same version. */
async function versionsFor(user: User, sites: readonly PinSite[]): Promise<Map<string, string>> {
  const versions = new Map<string, string>();
  for (const site of uniqueBy(sites, questionOf)) versions.set(questionOf(site), await versionFor(user, site));
  return versions;
}

const changedMeanwhile = (file: string): Failure =>
  leftAlone(visible(file), 'it changed while the registry was being asked');

/** While a release is hijacked it is also the newest, and a pin would keep it after the registry has dropped it. */
function refuseMalicious(edits: readonly Edit[], lists: readonly AdvisoryList[]): void {
  for (const { wanted, pinned } of edits) {
    const release = packageIn(wanted.ecosystem, pinned);
    if (!release) continue;
    // The review that follows a pin reports a list that cannot be read.
    const ids = advisoriesOn(lists, [release], () => undefined).map(({ id }) => id);
    if (ids.length > 0)
      throw new Failure(`nothing was changed, because ${pinned} is listed as malicious in ${listOf(ids)}`, 'findings');
  }
}

function write(folder: Folder, edits: readonly Edit[]): void {
  // Several clients' configs may be links to one file.
  const realOf = ({ span: { source } }: Edit): string => folder.host.realPath(source.path) ?? source.path;
  const files = groupBy(edits, realOf).map((group) => {
    const [file, { path, text: before }] = [realOf(group[0]), group[0].span.source];
    if (!folder.isInside(folder.realRoot, file) || readText(file) !== before)
      throw changedMeanwhile(folder.relative(path));
    const after = uniqueBy(group, ({ span }) => String(span.offset))
      .toSorted((a, b) => b.span.offset - a.span.offset)
      .reduce(
        (text, { span, pinned }) => text.slice(0, span.offset) + pinned + text.slice(span.offset + span.length),
        before,
      );
    return { file, before, after };
  });
  for (const [index, { file, after }] of files.entries()) {
    try {
      writeText(file, after);
    } catch (error) {
      for (const written of files.slice(0, index)) writeText(written.file, written.before);
      throw error;
    }
  }
}

/** `allowedRegistries` are image registries that the user has agreed to ask. */
export async function pinLaunches(
  context: Context,
  directory: string,
  launches: readonly LaunchReport[],
  allowedRegistries: readonly string[] = [],
): Promise<Pinned> {
  const asked = openFolder(context, directory);
  const { sites, left } = planPins(asked, launches);
  if (sites.length === 0) return { changed: [], left };
  const user = new User(asked);
  for (const { wanted } of sites) if (wanted.ecosystem === 'oci') checkRegistry(user, wanted, allowedRegistries);
  const versions = await versionsFor(user, sites);

  // Another `pin` may have written to the same files by now, so the places are found again.
  return withLock(nodePath.join(context.store.directory, 'pin'), async () => {
    const folder = openFolder(context, directory);
    const plan = planPins(folder, launches);
    if (plan.left.length > left.length) throw changedMeanwhile(launches[0]?.file ?? '.');
    const edits = plan.sites.map((site): Edit => {
      const version = versions.get(questionOf(site));
      if (version === undefined) throw changedMeanwhile(folder.relative(site.span.source.path));
      return { ...site, pinned: site.wanted.prefix + version };
    });
    refuseMalicious(edits, context.snapshot.advisories ?? []);
    write(folder, edits);
    const changed = edits.map(({ span: { source, offset }, spec, pinned }) =>
      visible(`${folder.relative(source.path)}:${source.position(offset).line}: ${spec} is now ${pinned}`),
    );
    return { changed, left };
  });
}
