// The core is a pure function of its host. So a result stands for as long as the host gives the answers that it gave.

import type { Host } from './host.ts';
import { type Entry, type Stat } from './host.ts';
import { sha256 } from './sha256.ts';

/** A question to the host, with its answer. A `read` also has an offset and a length. */
export type Observation = readonly [
  kind: 'stat' | 'link' | 'real' | 'list' | 'tracked' | 'read',
  path: string,
  answer: string,
  ...range: number[],
];

function answerTo(host: Host, [kind, path, , offset = 0, length = 0]: Observation, room: Uint8Array): string {
  if (kind === 'read') return host.sha256([host.read(path, offset, length, room)]);
  if (kind === 'list') return listingOf(host.list(path));
  if (kind === 'tracked') return sha256(host.trackedPaths?.(path)?.join('\0') ?? 'no index');
  return String(
    kind === 'stat' ? statOf(host.stat(path)) : kind === 'link' ? host.readLink(path) : host.realPath(path),
  );
}

const listingOf = (entries: readonly Entry[]): string =>
  sha256(
    entries
      .map(({ name, type }) => `${type} ${name}`)
      .toSorted()
      .join('\0'),
  );
const statOf = (stat: Stat | undefined): string | undefined =>
  stat?.type === 'file' ? `file ${stat.size}` : stat?.type;

export function stillHold(host: Host, observations: readonly Observation[]): boolean {
  const room = new Uint8Array(64 * 1024);
  try {
    return observations.every((observation) => answerTo(host, observation, room) === observation[2]);
  } catch {
    return false;
  }
}

interface Observed {
  readonly host: Host;
  /** Nothing once the host has failed, or contradicted itself. An absent path is noted by what `nearest` gives for it. */
  observations(nearest: (path: string) => string): Observation[] | undefined;
}

/** A host that notes what it is asked. */
export function observed(host: Host): Observed {
  const noted = new Map<string, Observation>();
  const withoutLinks = new Set<string>();
  const readWhole = new Set<string>();
  let isUsable = true;
  function ask<T>(question: () => T, observe: (answer: T) => Observation): T {
    const wasUsable = isUsable;
    isUsable = false;
    const answer = question();
    const observation = observe(answer);
    const key = observation.with(2, '').join('\0');
    isUsable = wasUsable && (noted.get(key) ?? observation)[2] === observation[2];
    noted.set(key, observation);
    return answer;
  }
  return {
    host: {
      ...host,
      stat: (path) =>
        ask(
          () => host.stat(path),
          (stat) => ['stat', path, String(statOf(stat))],
        ),
      readLink: (path) =>
        ask(
          () => host.readLink(path),
          (target) => ['link', path, String(target)],
        ),
      realPath: (path) =>
        ask(
          () => host.realPath(path),
          (real) => ['real', path, String(real)],
        ),
      trackedPaths: (path) =>
        ask(
          () => host.trackedPaths?.(path),
          (paths) => ['tracked', path, sha256(paths?.join('\0') ?? 'no index')],
        ),
      list: (path) =>
        ask(
          () => host.list(path),
          (entries) => {
            if (entries.every(({ type }) => type !== 'symlink')) withoutLinks.add(path);
            noted.set(`listed ${path}`, ['real', path, String(host.realPath(path))]);
            return ['list', path, listingOf(entries)];
          },
        ),
      // One byte more shows whether the file goes on.
      read: (path, offset, length) =>
        ask(
          () => host.read(path, offset, length + 1),
          (bytes) => {
            if (offset === 0 && bytes.length <= length) readWhole.add(path);
            return ['read', path, host.sha256([bytes]), offset, length + 1];
          },
        ).subarray(0, length),
    },
    observations(nearest) {
      const absent = [...noted].filter(([, [, path, answer]]) => answer === 'undefined' && nearest(path) !== path);
      for (const [key] of absent) noted.delete(key);
      try {
        for (const path of new Set(absent.map(([, [, each]]) => nearest(each))))
          if (this.host.stat(path)?.type === 'directory') this.host.list(path);
      } catch {
        return undefined;
      }
      // One that has appeared in the meantime would be in the listing, and not in the result.
      isUsable &&= stillHold(
        host,
        absent.map(([, observation]) => observation),
      );
      const seen = new Set<string>();
      // A listing with no link in it says what is there and where it really lies, and a file's bytes say how large it is.
      const isImplied = ([kind, path, answer, offset, length = 0]: Observation): boolean => {
        if (kind === 'read')
          return (
            readWhole.has(path) &&
            (offset !== 0 || length <= (host.stat(path)?.size ?? 0) || seen.size === seen.add(path).size)
          );
        if (kind === 'list' || kind === 'tracked' || !withoutLinks.has(host.paths.dirname(path))) return false;
        return kind !== 'stat' || !answer.startsWith('file') || readWhole.has(path);
      };
      return isUsable ? [...noted.values()].filter((observation) => !isImplied(observation)) : undefined;
    },
  };
}
