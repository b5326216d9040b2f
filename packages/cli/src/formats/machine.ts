import path from 'node:path';
import { installedClients } from '@pretrust/core';
import { memoize, type Report } from '@pretrust/core/model';
import { pastedWord, visible } from '@pretrust/core/text';
import { blockStatuses, enforcersFor } from '@pretrust/enforcement';
import type { Context } from '@pretrust/system';
import { configsAboveLine } from '../terminal/configs-above.ts';
import type { Machine } from './overview.ts';

/** Nothing is read until the overview asks for it. */
export function machineFor(context: Context): (report: Report) => Machine {
  const installed = memoize(installedClients);
  return ({ root, launches, revision }) => {
    const statuses = memoize((folder: string) => blockStatuses(enforcersFor(context), folder));
    const where = path.relative('.', root);
    const all = launches.some(({ kind, isListed }) => kind !== 'mcp-server' && !isListed) ? ' --all' : '';
    const isOnDisk = context.host.stat(root)?.type === 'directory';
    const isFolder = isOnDisk && !revision;
    return {
      above: () => (isOnDisk ? configsAboveLine(context, root, revision?.name) : []),
      installed: () => installed(context.host),
      statusesOf: (launch) => (revision ? [] : statuses(root)(launch)),
      review: isFolder ? `pretrust review${all}${where && ` ${visible(pastedWord(where))}`}` : undefined,
    };
  };
}
