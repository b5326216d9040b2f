// Windows connects to a network share's host, and signs in there as the user, at the first look at a path on it.
import type { Host } from './host.ts';
import { shareIn, withoutDevicePrefix } from './windows-paths.ts';

/** Windows' own limit on the links in one path. */
const MOST_LINKS = 63;
/** Where the user keeps programs and settings. In a company these are often on a share. */
const USER_PLACES = /^(PATH|\w*(APPDATA|_HOME|_CONFIG_DIR))$/i;

/** Gives the place on a foreign share that a path names or that its links lead to. */
export type ShareFinder = (path: string) => string | undefined;

/** Reads one link at a time from the top, since the system would follow each of them to its end. */
function finder(host: Host, mayEnter: (share: string) => boolean): ShareFinder {
  const { paths } = host;
  const directories = new Set<string>();
  const isForeign = (path: string): boolean => {
    const share = shareIn(path);
    return share !== undefined && !mayEnter(share);
  };
  const mayHoldMore = (entry: string): boolean => {
    try {
      return host.stat(entry) !== undefined;
    } catch {
      return true;
    }
  };

  const follow = (written: string, resolved: string, links: number): string | undefined => {
    const path = withoutDevicePrefix(resolved);
    // Resolving can lead out of a device's name with `..`, and can also make a kernel's name look local.
    const foreign = [path, written].find(isForeign);
    if (foreign !== undefined || links > MOST_LINKS) return foreign;
    let place = paths.parse(path).root;
    const names = path.slice(place.length).split(paths.sep).filter(Boolean);
    for (const [index, name] of names.entries()) {
      const entry = place.endsWith(paths.sep) ? place + name : place + paths.sep + name;
      if (!directories.has(entry)) {
        const target = host.readLink(entry);
        if (target !== undefined)
          return follow(
            target,
            paths.resolve(place, target, `.\\${names.slice(index + 1).join(paths.sep)}`),
            links + 1,
          );
        if (index === names.length - 1 || !mayHoldMore(entry)) break;
        directories.add(entry);
      }
      place = entry;
    }
    return undefined;
  };
  return (path) => follow(path, paths.resolve(path), 0);
}

/**
 * Every share is foreign but those that the `chosen` paths are on. Each call of the result gives a finder that
 * remembers the directories that it has seen.
 */
export function sharesBeyond(host: Host, chosen: Iterable<string>): () => ShareFinder {
  if (host.platform !== 'win32') return () => () => undefined;
  const places = Object.entries(host.env).flatMap(([name, value = '']) =>
    USER_PLACES.test(name) ? value.split(';') : [],
  );
  const own = new Set([host.home, ...places].map(shareIn));
  const enter = finder(host, (share) => Boolean(own.add(share)));
  for (const path of chosen) enter(path);
  return () => finder(host, (share) => own.has(share));
}

export const whyNotOpened = (place: string): string =>
  `it leads to the network share ${shareIn(place)}, which Pretrust does not open`;

const unguarded = new WeakMap<Host, Host>();

/** A host that never touches a foreign share. The shares of the `chosen` paths replace those of an earlier call. */
export function withoutShares(given: Host, chosen: readonly string[]): { host: Host; onShare: ShareFinder } {
  if (given.platform !== 'win32') return { host: given, onShare: () => undefined };
  const inner = unguarded.get(given) ?? given;
  // The real path of a mapped drive is its share.
  const onShare = sharesBeyond(inner, [...chosen, ...chosen.flatMap((path) => inner.realPath(path) ?? [])])();
  const checked = (path: string): string => {
    const place = onShare(path);
    if (place !== undefined) throw new Error(whyNotOpened(place));
    return path;
  };
  const host: Host = {
    ...inner,
    stat: (path) => inner.stat(checked(path)),
    list: (path) => inner.list(checked(path)),
    read: (path, offset, length) => inner.read(checked(path), offset, length),
    realPath: (path) => onShare(path) ?? inner.realPath(path),
    readLink: (path) => (onShare(inner.paths.dirname(inner.paths.resolve(path))) ? undefined : inner.readLink(path)),
  };
  unguarded.set(host, inner);
  return { host, onShare };
}
