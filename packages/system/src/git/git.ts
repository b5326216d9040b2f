// The user's own git, run so that a repository cannot make it start a program or a fetch.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { Failure, Folder, type Host } from '@pretrust/core/model';
import { usersEnvironment, usersProgram } from '../disk/users-programs.ts';

/** These would send git to another repository than the one that it is given. Git sets them for its hooks. */
const PLACES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX)$/i;
const OUTPUT_BYTES = 128 * 1024 * 1024;

/** All that is needed to start git, as plain data that a worker can be given. */
export interface GitCommand {
  readonly program: string;
  readonly args: readonly string[];
  readonly options: { readonly cwd: string; readonly env: NodeJS.ProcessEnv; readonly input?: string };
}

/** `untrusted` is a directory whose programs must not be taken for git, even if it is on the PATH. */
export function usersGit(host: Host, untrusted: string): GitCommand {
  const folder = new Folder(host, untrusted);
  const program = usersProgram(folder, 'git');
  if (!program) throw new Failure('this needs git, which is not on the PATH', 'incomplete');
  const env = Object.fromEntries(Object.entries(usersEnvironment(folder)).filter(([name]) => !PLACES.test(name)));
  return {
    program,
    args: ['--no-pager', '-c', 'core.fsmonitor=false'],
    options: { cwd: path.dirname(process.execPath), env: { ...env, GIT_NO_LAZY_FETCH: '1' } },
  };
}

/**
 * For the commands that only read objects, refs, the index and the config. Their one way to a program is the fetch of a missing object, which
 * `GIT_NO_LAZY_FETCH` stops, and which a git too old for that variable cannot make without a protocol.
 */
export function readingGit(host: Host, directory: string, isBare: boolean, untrusted = directory): GitCommand {
  const { program, args, options } = usersGit(host, untrusted);
  const place = isBare ? [`--git-dir=${directory}`] : ['-C', directory];
  return {
    program,
    args: [...args, ...place],
    options: { ...options, env: { ...options.env, GIT_ALLOW_PROTOCOL: '' } },
  };
}

/** Git's own words for why it failed. */
export function complaintIn(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).filter((line) => /\S/.test(line));
  const errors = lines.filter((line) => /^(fatal|error|ssh):|denied/.test(line));
  return (errors.length > 0 ? errors.slice(0, 2) : lines.slice(-1))
    .map((line) => line.replace(/^(fatal|error): /, ''))
    .join('; ');
}

/** A failure has no `output`, so that it cannot pass for an empty answer. */
export type GitResult = { readonly output: string } | { readonly complaint: string };

export function runGit({ program, args, options }: GitCommand, ...more: string[]): GitResult {
  const { status, signal, stdout, stderr, error } = spawnSync(program, [...args, ...more], {
    ...options,
    encoding: 'utf8',
    maxBuffer: OUTPUT_BYTES,
    timeout: 120_000,
  });
  // With 1, these two answer that there is no such commit.
  const isNone = status === 1 && (more[0] === 'merge-base' || more.includes('--verify'));
  if (status === 0 || isNone) return { output: stdout };
  // A git that ends before it has read its input breaks the pipe, which is not the cause.
  const failure = error?.message.endsWith('EPIPE') ? undefined : error?.message;
  return { complaint: failure ?? (complaintIn(stderr) || `it ended with ${signal ?? status}`) };
}
