import { CLIENTS, Folder, findExecutable, memoize } from '@pretrust/core';
import { diskHost } from './disk-host.ts';

/** Whether this user seems to have the client of this name. */
export const isInstalled = memoize((name: string): boolean => {
  const host = diskHost();
  const home = new Folder(host, host.home);
  const { homes = [], programs = [] } = CLIENTS.find((client) => client.name === name) ?? {};
  return (
    homes.some((path) => home.peek(home.paths.join(host.home, path))) ||
    programs.some((program) => findExecutable(home, program, host.home))
  );
});
