import type { Program } from '../process/process.ts';
import { buildTools } from './build-tools.ts';
import { containers } from './containers.ts';
import { interpreters } from './interpreters.ts';
import { network } from './network.ts';
import { nodePackages } from './node-packages.ts';
import { pythonPackages } from './python-packages.ts';
import { shells } from './shells.ts';
import { taskRunners } from './task-runners.ts';
import { unknownProgram, utilities } from './utilities.ts';
import { wrappers } from './wrappers.ts';

/** Each table's keys are lists of names. */
const TABLES = [
  wrappers,
  shells,
  interpreters,
  nodePackages,
  pythonPackages,
  buildTools,
  taskRunners,
  containers,
  network,
  utilities,
];

const PROGRAMS = new Map(
  TABLES.flatMap((table) =>
    Object.entries(table).flatMap(([names, program]) => names.split(' ').map((name) => [name, program] as const)),
  ),
);

export function programName(command: string): string {
  const file = command.slice(Math.max(command.lastIndexOf('/'), command.lastIndexOf('\\')) + 1).toLowerCase();
  return file.replace(/\.(exe|cmd|bat|com)$/, '').replace(/^(python|pypy|pip|php|ruby|perl|lua)[\d.]*w?$/, '$1');
}

export function programFor(name: string): { program: Program; follows: boolean } {
  const program = PROGRAMS.get(name);
  return { program: program ?? unknownProgram, follows: program !== undefined };
}
