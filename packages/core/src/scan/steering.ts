// Only the file that an import leads to is bound. But a change to a manifest can pick another that is already there.

import type { ChangeQuery, History, Origin } from '../approvals/following.ts';
import { entriesOf } from '../lookup/project.ts';
import { unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { Source, textOf } from '../model/source.ts';
import { parse } from '../syntax/parse.ts';

const MANIFEST = /^(package|deno|tsconfig.*)\.json$/;
const STEERING = ['main', 'imports', 'exports', 'extends', 'compilerOptions.paths', 'compilerOptions.baseUrl'];

function steeringIn(file: string, bytes: Uint8Array = new Uint8Array()): string {
  const { root } = parse(new Source(file, textOf(bytes)), 'json');
  return JSON.stringify(STEERING.map((key) => root.get(...key.split('.')).toJson()));
}

/** Defined if someone whom the answer does not cover has changed where imports lead, around these files and since a commit. */
export function foreignSteering(
  folder: Folder,
  history: History,
  query: Omit<ChangeQuery, 'files'>,
  bound: readonly string[],
  since: string | undefined,
): Origin | undefined {
  const { paths } = folder;
  const directories = unique(bound.map((file) => paths.dirname(paths.resolve(query.project, file))));
  const manifests = unique(directories.flatMap((directory) => folder.ancestors(directory)))
    .filter(folder.owns)
    .flatMap((directory) =>
      entriesOf(folder, directory).flatMap(({ name }) => (MANIFEST.test(name) ? paths.join(directory, name) : [])),
    );
  const objectionTo = (files: readonly string[]): Origin | undefined =>
    files.length > 0 ? [history.originOf(folder, { ...query, files })].find(({ objection }) => objection) : undefined;
  const hasMoved = (file: string): boolean =>
    !since || steeringIn(file, folder.bytes(file)) !== steeringIn(file, history.contentAt(folder, since, file));
  // Each earlier version costs a run of git, so they are fetched only once one of the files is in doubt.
  return objectionTo(manifests) && objectionTo(manifests.filter(hasMoved));
}
