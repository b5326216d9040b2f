// A server as the clients' lists know it, and the other ways to write the same one.
import { uniqueBy } from '../model/collections.ts';
import { withoutWindowsSpelling } from '../policy/packages.ts';

export type Server = { readonly command: readonly string[] } | { readonly url: string };

export const wordsIn = (server: Server): readonly string[] => ('url' in server ? [server.url] : server.command);
export const serverKey = (server: Server): string => JSON.stringify('url' in server ? server.url : server.command);

export const plainSpelling = (server: Server): Server =>
  'url' in server ? server : { command: withoutWindowsSpelling(server.command) };

/** What each runner's file ends in on Windows. */
const ENDINGS = new Map(
  Object.entries({ npx: 'cmd', pnpx: 'cmd', bunx: 'exe', uvx: 'exe', docker: 'exe', podman: 'exe' }),
);

/** The server itself comes first. */
export function spellingsOf(server: Server): Server[] {
  if ('url' in server) return [server];
  const plain = plainSpelling(server);
  const [program = '', ...args] = wordsIn(plain);
  const ending = ENDINGS.get(program);
  if (!ending) return [server];
  const spelled = [program, `${program}.${ending}`]
    .flatMap((name) => [{ command: [name, ...args] }, { command: ['cmd', '/c', name, ...args] }])
    // Behind cmd, an argument such as `a&b` would be a second command.
    .filter((each) => serverKey(plainSpelling(each)) === serverKey(plain));
  return uniqueBy([server, ...spelled], serverKey);
}

/** With no path at all, a client would take the pattern for every path of the host. */
export function allowedAddress(pattern: string): Server {
  const { origin, pathname, search } = new URL(pattern);
  return { url: origin + pathname + search };
}

/** A client compares text, while a deny rule also covers the other scheme, a final slash, a query and all of a bare host. */
export function deniedAddresses(pattern: string): Server[] {
  const { host, port, pathname } = new URL(pattern);
  const isPrefix = pathname === '/' || pathname.endsWith('/*');
  const path = pathname.replace(/\*$/, '').replace(/(?<!\/)\/+$/, '');
  const endings = ['', ...(path ? ['?*'] : []), ...(isPrefix ? ['/*'] : ['/', '/?*'])];
  if (!path && !port) endings.push(':*/*');
  return ['https', 'http'].flatMap((scheme) => endings.map((end) => ({ url: `${scheme}://${host}${path}${end}` })));
}
