export const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;

/** Undefined when the host is not there or is still a variable. */
export function hostOf(address: string): string | undefined {
  const url = URL_START.test(address) ? address : `http://${address}`;
  // A variable often stands where the port belongs.
  const known = url.replace(/:\$[^/]*(?=\/|$)/, '');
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
