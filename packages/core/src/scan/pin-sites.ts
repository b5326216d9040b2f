// Where in a config's text a package is named.
// A name can stand in a command many times, as in `uvx --from docs docs`, and inside any format's quoting. So each
// place is tried: it is the right one if reading the edited file again shows that package pinned and the rest the same.
import { traceLaunch } from '../effects/trace-launch.ts';
import type { Wanted } from '../fixes/pin-specs.ts';
import { unique, uniqueBy } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import { invocationKey, type Launch, type Resolution } from '../model/launch.ts';
import { overlay } from '../model/overlay.ts';
import type { Span } from '../model/source.ts';
import type { ConfigMatch } from './config-files.ts';
import { declare } from './declare.ts';

/** Each try parses the file again. */
const MOST_TRIES = 32;

const spansOf = ({ invocation: { command, args = [] } }: Resolution, file: string): Span[] =>
  [command, ...args].flatMap((word) => (word?.span.source.path === file ? word.span : []));

/** Also as a JSON writer may have escaped it. */
function patternOf(spec: string): RegExp {
  const spellings = spec.split('').map((char) => {
    const code = char.charCodeAt(0).toString(16).padStart(4, '0');
    return `(?:${char === '/' ? '\\\\?' : ''}\\u${code}|\\\\u${code}|\\\\u${code.toUpperCase()})`;
  });
  return new RegExp(spellings.join(''), 'g');
}

/** The packages of the commands that have a word at this offset. */
function packagesAt(folder: Folder, launches: readonly Launch[], file: string, at: number): string[] {
  return launches.flatMap((launch) => {
    const here = launch.resolutions.filter((resolution) =>
      spansOf(resolution, file).some(({ offset, length }) => offset <= at && at < offset + length),
    );
    return uniqueBy(here, ({ invocation }) => invocationKey(invocation))
      .flatMap((resolution) => traceLaunch(folder, { ...launch, resolutions: [resolution] }).effects)
      .flatMap((effect) => (effect.type === 'package' ? effect.spec : []));
  });
}

/** `matches` are the configs from which the launch was read. */
export function sitesOf(
  folder: Folder,
  matches: readonly ConfigMatch[],
  launch: Launch,
  spec: string,
  { ecosystem, prefix }: Wanted,
): Span[] {
  const { file } = launch;
  const { source } = launch.span;
  const pinned = prefix + (ecosystem === 'oci' ? `sha256:${'0'.repeat(64)}` : '0.0.0');
  const packagesWith = (text: string, at: number): string[] => {
    const files = new Map([[folder.host.realPath(file) ?? file, new TextEncoder().encode(text)]]);
    const edited = new Folder(overlay(folder.host, files), folder.root);
    return packagesAt(edited, declare(edited, matches).launches, file, at);
  };
  const isSite = ({ offset, length }: Span): boolean => {
    const before = packagesWith(source.text, offset);
    const after = packagesWith(source.text.slice(0, offset) + pinned + source.text.slice(offset + length), offset);
    const changed = after.flatMap((each, index) => (each === before[index] ? [] : [[before[index], each]]));
    return (
      after.length === before.length &&
      changed.length > 0 &&
      changed.every(([from, to]) => from === spec && to === pinned)
    );
  };
  const pattern = patternOf(spec);
  const candidates = unique(launch.resolutions.flatMap((resolution) => spansOf(resolution, file))).flatMap(
    ({ offset, length }) =>
      Array.from(source.text.slice(offset, offset + length).matchAll(pattern), (found) =>
        source.span(offset + found.index, found[0].length),
      ),
  );
  const distinct = uniqueBy(candidates, ({ offset }) => String(offset));
  return distinct.length > MOST_TRIES ? [] : distinct.filter(isSite);
}
