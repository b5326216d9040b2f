import type { Host } from '../../model/host.ts';

type Machine = Pick<Host, 'home' | 'env' | 'platform'>;

export const configHome = ({ home, env }: Machine): string => env.XDG_CONFIG_HOME || `${home}/.config`;

/** Where desktop applications keep their settings. */
export function applicationData(host: Machine): string {
  if (host.platform === 'darwin') return `${host.home}/Library/Application Support`;
  return host.platform === 'win32' ? host.env.APPDATA || `${host.home}/AppData/Roaming` : configHome(host);
}
