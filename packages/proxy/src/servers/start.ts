import { relayPrefixLength } from '@pretrust/core';
import { environmentValue, type Host, type Pair, type Resolution, type Word } from '@pretrust/core/model';

/** How a server is started or reached. It holds the user's secrets, and is never for output. */
export interface Start {
  /** Without the wrapper. Empty for a remote server. */
  readonly argv: readonly string[];
  /** The words of `pretrust run ... --`, if it is declared behind that. */
  readonly wrapper: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly url: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
}

export function startOf({ invocation, cwd }: Resolution, host: Host): Start {
  // A resolution leaves the user's secrets as variables.
  const real = ({ text, variables = [] }: Word): string =>
    text.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
      variables.includes(name) ? (environmentValue(host, name) ?? whole) : whole,
    );
  const byName = (pairs: readonly Pair[] = []): Record<string, string> =>
    Object.fromEntries(pairs.map((pair) => [pair.name, real(pair)]));
  const { command, args = [], env, url, headers } = invocation;
  const words = command ? [command, ...args].map(real) : [];
  const length = relayPrefixLength(words);
  return {
    argv: words.slice(length),
    wrapper: words.slice(0, length),
    cwd,
    env: byName(env),
    url: url && real(url),
    headers: byName(headers),
  };
}
