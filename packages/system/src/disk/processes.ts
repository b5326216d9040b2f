import os from 'node:os';
import { orUndefined } from './host.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** As a shell reports a program that the signal has ended. */
export const exitCodeOf = (signal: NodeJS.Signals): number => 128 + os.constants.signals[signal];

export const isRunning = (pid: number): boolean => orUndefined(() => process.kill(pid, 0)) === true;
