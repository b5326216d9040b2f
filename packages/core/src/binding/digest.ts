import { compare, groupBy, unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch, Subject } from '../model/launch.ts';
import type { SubjectReport } from '../model/report.ts';
import { sha256 } from '../model/sha256.ts';
import type { Json } from '../model/tree.ts';
import { type Hide, MASK, marked, mask } from '../text/masking.ts';
import { findSecrets } from '../text/secrets.ts';
import type { LaunchSecrets, Masking } from './launch-secrets.ts';
import { Binding } from './site/site.ts';

/** Part of what is hashed, so that a later scheme can never match an approval made under this one. */
const SCHEME = 'pretrust-1';

export function canonical(value: Json, hide: Hide): Json {
  if (typeof value === 'string') return hide(value);
  // JSON would print these as null.
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item: Json) => canonical(item, hide));
  const members = Object.entries(value).toSorted(([a], [b]) => compare(a, b));
  return Object.fromEntries(members.map(([key, member]) => [key, canonical(member, hide)]));
}

/** Only declared values, relative paths and bytes go in, so identical clones agree on any machine. */
export function contentOf(
  subject: Pick<Subject, 'definition'> & { kind: string },
  files: Iterable<[string, string]>,
  { hidden, omitted }: Masking,
): Content {
  const printed = (hide: Hide): string => JSON.stringify(canonical(subject.definition, hide), undefined, 2);
  const definition = printed((text) => mask(text, omitted));
  const sorted = [...files].toSorted(([a], [b]) => compare(a, b));
  const digest = `sha256:${sha256(JSON.stringify([SCHEME, subject.kind, definition, sorted]))}`;
  const left = new Set(omitted);
  const stars = (secret: string): string => (left.has(secret) ? MASK : marked(secret));
  const shown = hidden.length === omitted.length ? definition : printed((text) => mask(text, hidden, stars));
  const definitionDigest = definitionDigestOf(subject.kind, definition);
  return { digest, definitionDigest, definition: shown, files: Object.fromEntries(sorted) };
}

/** A hash for each of the folder's files that decides what the launch runs. */
export function* fileHashes(
  folder: Folder,
  launch: Launch,
  { files }: Binding,
  { omitted, omissible }: LaunchSecrets,
): Generator<[string, string]> {
  const hashOf = (value: Json): string =>
    sha256(JSON.stringify(canonical(value, (text) => mask(mask(text, omitted), omissible(findSecrets(text))))));
  const linkIn = (file: string): string => `link to ${folder.host.readLink(file) ?? 'a place outside the folder'}`;
  // Env files are bound by their variables, so that a comment or a rotated credential changes nothing.
  const variables = launch.resolutions.flatMap(({ invocation, borrowed = [] }) => [
    ...(invocation.env ?? []),
    ...borrowed,
  ]);
  const envFiles = new Map(groupBy(variables, ({ file }) => file ?? '').map((group) => [group[0].file, group]));
  for (const file of unique([...files.keys(), ...envFiles.keys()]).filter((each) => each !== undefined)) {
    const [name, parts] = [folder.relative(file, launch.base), files.get(file)];
    const declared = envFiles.get(file)?.map(({ name, text }) => [name, text]);
    // It goes by its name in the main work tree, so that an approval there can hold here.
    if (file === launch.file && launch.git?.elsewhere === 'git directory')
      yield [`.git/hooks/${folder.paths.basename(file)}`, folder.hash(file) ?? 'unreadable'];
    else if (files.has(file) && !parts)
      yield [name, folder.reallyOwns(file) ? (folder.hash(file) ?? 'unreadable') : linkIn(file)];
    else if (declared) yield [name, hashOf(Object.fromEntries([...(parts ?? []), ...declared]))];
    else yield [name, hashOf([...(parts ?? [])].toSorted(([a], [b]) => compare(a, b)))];
  }
}

export type Content = Pick<SubjectReport, 'digest' | 'definitionDigest' | 'definition' | 'files'>;

const definitionDigestOf = (kind: string, definition: string): string =>
  `sha256:${sha256(JSON.stringify([SCHEME, 'definition', kind.replace('part of ', ''), definition]))}`;

/** A stored definition may show a value that is masked by now. */
export const hasDefinition = (content: Content, kind: string, stored: string): boolean =>
  stored === content.definition || definitionDigestOf(kind, stored) === content.definitionDigest;
