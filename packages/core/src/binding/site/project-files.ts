// The files under a directory, and where one project ends and another begins.

import { provenanceOf } from '../../git/provenance.ts';
import { entriesOf } from '../../lookup/project.ts';
import { PastLimit } from '../../model/budget.ts';
import { setOf } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { LIMITS } from '../../model/limits.ts';
import { memoize, memoizeFor, memoizeWeakly } from '../../model/memoize.ts';
import { parse } from '../../syntax/parse.ts';

const MANIFESTS =
  setOf(`package.json deno.json pyproject.toml setup.py go.mod Cargo.toml Gemfile composer.json cpanfile Makefile.PL
  pom.xml build.gradle build.gradle.kts mix.exs .git`);

const CACHES =
  setOf(`node_modules __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache .next .nuxt .turbo .nx .gradle .cache
  .parcel-cache .svelte-kit .terraform .direnv`);
export const isCache = (name: string): boolean => CACHES.has(name) || name === '.git';
/** These have parts that are bound by themselves, and others that change with every release. */
export const isManifest = (name: string): boolean =>
  MANIFESTS.has(name) || /[.-]lock(b|file|\.(json|ya?ml|hcl))?$|^tsconfig.*\.json$|^go\.sum$/.test(name);

/** Output directories, by the file beside them that makes them one. */
const OUTPUTS: readonly [RegExp, RegExp][] = [
  [/^target$/, /^(Cargo\.toml|pom\.xml|build\.sbt)$/],
  [/^build$/, /^build\.gradle/],
  [/^(bin|obj)$/, /\.[cf]sproj$/],
  [/^(_build|deps)$/, /^mix\.exs$/],
  [/^(coverage|playwright-report)$/, /^package\.json$/],
  [/^htmlcov$/, /^(pyproject\.toml|setup\.py)$/],
  [/\.egg-info$/, /./],
];

export const pathsIn = memoizeFor((folder: Folder, directory): readonly string[] =>
  entriesOf(folder, directory).map(({ name }) => folder.paths.join(directory, name)),
);

/** The names of the files that make a directory a project. */
const manifestsIn = memoizeFor((folder: Folder, directory): string[] => {
  const makesProject = (name: string): boolean => {
    // One that only sets the module type of a few scripts makes no project of them.
    const source = name === 'package.json' && folder.readUtf8(folder.paths.join(directory, name));
    return source
      ? parse(source, 'json').root.entries.some(([key]) => key !== 'type' && key !== 'private')
      : MANIFESTS.has(name);
  };
  return entriesOf(folder, directory)
    .map(({ name }) => name)
    .filter(makesProject);
});

/** The nearest project around a directory. The place of the launch's own config is one too. */
export function projectOf(folder: Folder, directory: string, base: string): string {
  const above = folder.ancestors(directory).filter((candidate) => folder.owns(candidate));
  return above.find((candidate) => candidate === base || manifestsIn(folder, candidate).length > 0) ?? folder.boundary;
}

/** Whether to enter a project that lies inside the directory. */
type Enters = (directory: string, manifests: readonly string[]) => boolean;

interface Listing {
  readonly files: string[];
  readonly directories: [path: string, isGenerated: boolean][];
}

/** The files of one directory and its directories. Of what an install or a build makes, only the tracked ones count. */
function listingOf(folder: Folder, directory: string, isGenerated: boolean): Listing {
  const provenance = provenanceOf(folder);
  const entries = entriesOf(folder, directory);
  const listing: Listing = { files: [], directories: [] };
  for (const { name, type } of entries) {
    const path = folder.paths.join(directory, name);
    const isLinkedDirectory = type === 'symlink' && folder.isDirectory(path);
    if (name === '.git') continue;
    if (type !== 'directory' && !isLinkedDirectory) {
      if (type !== 'other' && (!isGenerated || provenance.isTracked(path))) listing.files.push(path);
      continue;
    }
    const real = isLinkedDirectory ? (folder.realPath(path) ?? path) : path;
    if (!folder.owns(real)) continue;
    const isOutput =
      isGenerated ||
      CACHES.has(name) ||
      OUTPUTS.some(([output, beside]) => output.test(name) && entries.some((entry) => beside.test(entry.name))) ||
      entriesOf(folder, real).some((entry) => entry.name === 'pyvenv.cfg');
    if (!isOutput || provenance.holdsTracked(path)) listing.directories.push([real, isOutput]);
  }
  return listing;
}

const listings = memoizeFor((folder: Folder, directory) =>
  memoize((isGenerated: boolean) => listingOf(folder, directory, isGenerated)),
);

export function filesUnder(folder: Folder, top: string, enters: Enters): string[] {
  const found: string[] = [];
  const pending = new Map([[top, false]]);
  for (const [directory, isGenerated] of pending) {
    const { files, directories } = listings(folder, directory)(isGenerated);
    for (const file of files) found.push(file);
    for (const [inner, isOutput] of directories) {
      const manifests = manifestsIn(folder, inner);
      if (!pending.has(inner) && (manifests.length === 0 || enters(inner, manifests))) pending.set(inner, isOutput);
    }
    if (found.length > LIMITS.folderEntries)
      throw new PastLimit(`it may load any of more than ${LIMITS.folderEntries} files`);
  }
  return found;
}

/** With the projects inside it. The home is no project. */
export const filesOfFolder = memoizeWeakly((folder: Folder): string[] =>
  folder.holdsHome(folder.boundary)
    ? []
    : filesUnder(folder, folder.boundary, (_, manifests) => !manifests.includes('.git')),
);
