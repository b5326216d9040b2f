import { byEachName } from '../../model/collections.ts';
import { buildTools } from './build-tools.ts';
import { containers } from './containers.ts';
import { filters } from './filters.ts';
import { hookRunners } from './hook-runners.ts';
import { interpreters } from './interpreters.ts';
import { mise } from './mise.ts';
import { network } from './network.ts';
import { nodePackages } from './node-packages.ts';
import { pythonPackages } from './python-packages.ts';
import { shells } from './shells.ts';
import { taskRunners } from './task-runners.ts';
import { utilities } from './utilities.ts';
import { wrappers } from './wrappers.ts';

export const PROGRAMS = byEachName(
  wrappers,
  shells,
  interpreters,
  nodePackages,
  pythonPackages,
  buildTools,
  taskRunners,
  hookRunners,
  { mise },
  containers,
  network,
  filters,
  utilities,
);
