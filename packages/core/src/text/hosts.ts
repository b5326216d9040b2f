export const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;

/** Undefined when the host is not there or is still a variable. */
export function hostOf(address: string): string | undefined {
  const url = URL_START.test(address) ? address : `http://${address}`;
  // A variable often stands where the port belongs.
  const known = url.replace(/:\$[^/@]{0,200}(?=\/|$)/, '');
  const host = URL.canParse(known) ? new URL(known).hostname : '';
  return host === '' || /[${}%]/.test(host) ? undefined : host;
}

/** This machine, also as a container sees it. */
export function isLoopback(host: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|host\.(docker|containers)\.internal)$/.test(host);
}

export function isUnder(host: string, domains: readonly string[]): boolean {
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}

const PRIVATE_ADDRESS =
  /^((0|10|127)\.|169\.254\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.)/;

/** As far as the name alone tells: nothing is looked up. `host` is in the form that `hostOf` gives. */
export function isPublic(host: string): boolean {
  if (host.startsWith('[')) return /^\[[23][\da-f]{3}:/.test(host);
  if (/^[\d.]+$/.test(host)) return !PRIVATE_ADDRESS.test(host);
  return /\.[a-z][\w-]*$/.test(host) && !/\.(localhost|local|localdomain|internal|lan|home\.arpa)$/.test(host);
}
