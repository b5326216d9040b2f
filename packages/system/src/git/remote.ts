// A shallow bare clone that lasts as long as one scan.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Failure, type Host } from '@pretrust/core/model';
import { findSecrets, mask, quoted } from '@pretrust/core/text';
import { STOP_SIGNALS } from '../disk/processes.ts';
import { complaintIn, type GitCommand, runGit, usersGit } from './git.ts';

/** What people copy from the address bar, and the ref that each page shows. */
const PAGES: readonly [RegExp, string][] = [
  [/\/(?:pull|pulls)\/(\d+)(?:\/(?:files|commits|changes|checks))?\/?(?:[?#].*)?$/, 'refs/pull/$1/head'],
  [/\/-\/merge_requests\/(\d+)(?:\/(?:diffs|commits))?\/?(?:[?#].*)?$/, 'refs/merge-requests/$1/head'],
  [/(?:\/-)?\/(?:tree|commit)\/([^?#]+?)\/?(?:[?#].*)?$/, '$1'],
];
const NO_SUCH_REF = /couldn't find remote ref|not our ref|unadvertised object/;

export interface Remote {
  readonly url: string;
  /** The address without a login. */
  readonly shown: string;
  readonly revision: string | undefined;
}

export function remoteAt(given: string): Remote {
  // The repository itself is at least an owner and a name.
  const [start = ''] = /^https?:\/\/[^/]+\/[^/]+\/[^/]+/.exec(given) ?? [];
  const rest = given.slice(start.length);
  const [page, ref] = (start && PAGES.find(([pattern]) => pattern.test(rest))) || [];
  const url = page ? start + rest.replace(page, '') : fs.existsSync(given) ? path.resolve(given) : given;
  return { url, shown: withoutLogin(url), revision: page && ref && page.exec(rest)?.[0].replace(page, ref) };
}

const withoutLogin = (text: string): string => mask(text.replace(/(?<=https?:\/\/)[^/@\s]*@/g, ''), findSecrets(text));

function failureOf(stderr: string, { shown }: Remote, revision: string): Failure {
  const complaint = withoutLogin(complaintIn(stderr));
  if (NO_SUCH_REF.test(stderr))
    return new Failure(
      `${shown} has no ${revision === 'HEAD' ? 'default branch; name a branch with --rev' : `ref ${quoted(revision)}`}`,
    );
  if (/Authentication failed|could not read (Username|Password)|Permission denied|error: 40[13]/.test(stderr))
    return new Failure(`${shown} refused the login (${complaint})`, 'incomplete');
  if (/not found|does not (exist|appear to be a git repository)/.test(stderr))
    return new Failure(`${shown} is not a repository that you can read (${complaint})`);
  return new Failure(`the connection to ${shown} failed (${complaint})`, 'incomplete');
}

async function fetchInto(
  git: GitCommand,
  { url }: Remote,
  refspec: string,
  stop: AbortSignal,
  onProgress: (line: string) => void,
): Promise<{ isDone: boolean; stderr: string }> {
  const flags = ['--depth=1', '--progress', '--no-tags', '--no-recurse-submodules', '--no-auto-gc'];
  const child = spawn(git.program, [...git.args, 'fetch', ...flags, '--', url, refspec], {
    ...git.options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  stop.onabort = () => child.kill();
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-8192);
    const line = text.split(/[\r\n]/).findLast((each) => /\d%/.test(each));
    if (line) onProgress(line.trim());
  });
  // A helper that git started can hold the pipe open after git has been ended.
  const [status] = await Promise.race([
    once(child, 'close'),
    once(stop, 'abort')
      .then(() => once(child, 'exit'))
      .then(() => []),
  ]);
  child.stderr.destroy();
  if (stop.aborted) throw new Failure('the preview was interrupted', 'incomplete');
  return { isDone: status === 0, stderr };
}

/**
 * Fetches each revision with the user's own git and credentials, hands the clone and the names that they have there to
 * `use`, and deletes it, also when the process is interrupted.
 */
export async function withClone<T>(
  host: Host,
  remote: Remote,
  revisions: readonly string[],
  onProgress: (line: string) => void,
  use: (directory: string, refs: string[]) => T,
): Promise<T> {
  const plain = usersGit(host, process.cwd());
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-preview-'));
  const remove = (): void => fs.rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => stop.abort(signal);
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt);
  // The messages are matched in English, and a server that stalls must not hold the command for ever.
  const env = { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: '60', ...plain.options.env, LANGUAGE: 'en' };
  const git: GitCommand = {
    ...plain,
    args: [...plain.args, `--git-dir=${directory}`],
    options: { cwd: directory, env },
  };
  try {
    const init = (format: string): void => {
      const made = runGit(git, 'init', '--bare', '--quiet', '--template=', `--object-format=${format}`);
      if ('complaint' in made)
        throw new Failure(`git cannot make a clone in ${directory}: ${made.complaint}`, 'incomplete');
    };
    init('sha1');
    const refs = revisions.map((_, index) => `refs/preview/${index}`);
    const fetch = async (refspec: string): ReturnType<typeof fetchInto> => {
      const result = await fetchInto(git, remote, refspec, stop.signal, onProgress);
      if (result.isDone || !result.stderr.includes('mismatched algorithms')) return result;
      // Only a fetch tells which hash the remote uses.
      for (const name of fs.readdirSync(directory)) fs.rmSync(path.join(directory, name), { recursive: true });
      init('sha256');
      return fetchInto(git, remote, refspec, stop.signal, onProgress);
    };
    for (const [index, revision] of revisions.entries()) {
      if (/^[-+]|[:*\s~^]|\.\.|^$/.test(revision))
        throw new Failure(`${quoted(revision)} is not the name of a ref or a full commit id`);
      const { isDone, stderr } = await fetch(`${revision}:${refs[index]}`);
      if (!isDone) throw failureOf(stderr, remote, revision);
      // Of a tag and a branch with one name, a fetch takes the tag, while `git clone --branch` takes the branch.
      if (revision.startsWith('refs/') || !stderr.includes('[new tag]')) continue;
      const branch = await fetch(`refs/heads/${revision}`);
      if (branch.isDone)
        throw new Failure(`${quoted(revision)} is ambiguous; name refs/tags/${revision} or refs/heads/${revision}`);
      if (!NO_SUCH_REF.test(branch.stderr)) throw failureOf(branch.stderr, remote, revision);
    }
    return use(directory, refs);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    remove();
  }
}
