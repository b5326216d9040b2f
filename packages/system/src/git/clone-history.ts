// What one clone's history says: its commits, which of them were made here, and what each changed.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { type Host, memoize, unique } from '@pretrust/core/model';
import { orUndefined } from '../disk/host.ts';
import { type GitCommand, readingGit, runGit } from './git.ts';

/** The history cannot answer. The message completes "because". */
export class Unknowable extends Error {}

/** One commit's change to one file. */
export interface Patch {
  readonly commit: string;
  /** Undefined where git had to quote it. */
  readonly path: string | undefined;
  readonly blob: string;
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

/** The reflog's words for a commit that was written here, and for a copy of another commit. */
const WRITTEN =
  /^(commit( \((initial|amend|merge)\))?: (?!Squashed commit of the following)|revert: |(merge|pull)[^:]*: Merge made by)/;
const COPIED =
  /^((rebase|pull)[^:]* \((pick|reword|squash|fixup|edit|continue|merge)\)|cherry-pick|commit \(cherry-pick\)): /;
/** More paths than this could pass the system's limit on a command line. */
const MOST_PATHS = 200;

export class CloneHistory {
  readonly head: string;
  /** Newest first. */
  private readonly reflog: { commit: string; stamp: string; ref: string; time: number; action: string }[];
  /** An author's name proves nothing, so a commit is the user's only if the reflog shows it being made. */
  readonly own: ReadonlySet<string>;
  private readonly git: GitCommand;

  constructor(host: Host, workTree: string) {
    const git = readingGit(host, workTree, false);
    this.git = {
      ...git,
      args: [...git.args, '--no-replace-objects', '--literal-pathspecs', '-c', 'core.quotePath=false'],
    };
    if (this.ask(['rev-parse', '--is-shallow-repository']).trim() !== 'false')
      throw new Unknowable('the clone is shallow');
    this.head = this.commitAt('HEAD') ?? '';
    const format = '--format=%H%x00%an %ae %at%x00%gD%x00%gs';
    const entries = this.head
      ? this.ask([
          'log',
          '--walk-reflogs',
          '--no-show-signature',
          '--date=unix',
          format,
          'HEAD',
          '--exclude=refs/stash',
          '--all',
          '--',
        ])
      : '';
    this.reflog = lines(entries).map((line) => {
      const [commit = '', stamp = '', selector = '', action = ''] = line.split('\0');
      const [, ref = '', time] = /^(.*)@\{(\d+)\}$/.exec(selector) ?? [];
      return { commit, stamp, ref, time: Number(time), action };
    });
    if (this.head && this.reflog.find(({ ref }) => ref === 'HEAD')?.commit !== this.head)
      throw new Unknowable("git's reflog is missing or out of date");
    const written = this.reflog.filter(({ action }) => WRITTEN.test(action));
    const stamps = new Set(written.map(({ stamp }) => stamp));
    // A rebase keeps a commit's author and date.
    const copies = this.reflog.filter(
      ({ action, stamp }) => COPIED.test(action) && !action.endsWith(': fast-forward') && stamps.has(stamp),
    );
    this.own = new Set([...written, ...copies].map(({ commit }) => commit));
  }

  readonly commitAt = memoize(
    (ref: string): string | undefined =>
      this.ask(['rev-list', '--ignore-missing', '-1', ref, '--']).trim() || undefined,
  );

  readonly mergeBaseWith = memoize(
    (commit: string): string | undefined =>
      runGit(this.git, 'merge-base', this.head, commit).output.trim() || undefined,
  );

  /** What was checked out at a time. The reflog counts whole seconds, and the one in doubt is left out. */
  headAt(time: string): string | undefined {
    return this.reflog.find((entry) => entry.ref === 'HEAD' && entry.time < Math.floor(Date.parse(time) / 1000))
      ?.commit;
  }

  /** The id of each file and submodule in a commit. One that git has dropped has none. */
  readonly treeOf = memoize((commit: string): ReadonlyMap<string, string> => {
    const entries = runGit(this.git, 'ls-tree', '-r', '-z', '--full-tree', commit).output.split('\0');
    return new Map(
      entries.map((entry) => [
        entry.slice(entry.indexOf('\t') + 1),
        entry.slice(0, entry.indexOf('\t')).split(' ')[2] ?? '',
      ]),
    );
  });

  readonly textOf = memoize((blob: string): string => this.ask(['cat-file', 'blob', blob]));

  idOf(content: Uint8Array): string {
    return createHash(this.head.length === 64 ? 'sha256' : 'sha1')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex');
  }

  /** The commits behind `tips` that are not behind `trusted`. */
  commitsBehind(tips: readonly string[], trusted: readonly string[], ...options: string[]): string[] {
    return lines(
      this.ask(
        ['rev-list', '--ignore-missing', ...options, '--stdin'],
        [...tips, ...trusted.map((commit) => `^${commit}`)].filter(Boolean),
      ),
    );
  }

  /** Every commit that the clone still knows of, apart from the user's stashes. */
  allCommits(trusted: readonly string[]): string[] {
    const tips = [
      ...unique(this.reflog.map(({ commit }) => commit)),
      'FETCH_HEAD',
      'ORIG_HEAD',
      'MERGE_HEAD',
      'CHERRY_PICK_HEAD',
      ...this.squashed(),
    ];
    return this.commitsBehind(tips, trusted, '--exclude=refs/stash', '--all');
  }

  /** The commits of a squash that is not yet committed. The next fetch forgets where they came from. */
  private squashed(): string[] {
    const file = this.ask(['rev-parse', '--path-format=absolute', '--git-path', 'SQUASH_MSG']).trim();
    return orUndefined(() => fs.readFileSync(file, 'utf8'))?.match(/(?<=^commit )[\da-f]{40,64}/gm) ?? [];
  }

  /** For each path that these commits touch, those that do. */
  touchedBy(commits: readonly string[]): Map<string, string[]> {
    const touched = new Map<string, string[]>();
    const fields =
      commits.length > 0
        ? this.ask(['diff-tree', '--stdin', '-r', '-m', '--root', '--no-renames', '--raw', '-z'], commits).split('\0')
        : [];
    for (let at = 0, commit = ''; at < fields.length; at++) {
      if (!fields[at]?.startsWith(':')) commit = fields[at] ?? '';
      else {
        const path = fields[++at] ?? '';
        touched
          .set(path, touched.get(path) ?? [])
          .get(path)
          ?.push(commit);
      }
    }
    return touched;
  }

  patchesOf(commits: readonly string[], paths: readonly string[]): Patch[] {
    const options = [
      '--stdin',
      '-r',
      '-m',
      '--root',
      '--no-renames',
      '-p',
      '-U0',
      '--text',
      '--full-index',
      '--no-ext-diff',
      '--no-textconv',
    ];
    const output =
      commits.length > 0
        ? this.ask(['diff-tree', ...options, '--', ...(paths.length > MOST_PATHS ? [] : paths)], commits)
        : '';
    // Every line of a file's content starts with a sign here, so none can pass for a header.
    return output.split(/\n(?=[\da-f]{40,64}\n)/).flatMap((block) => {
      const [commit = '', ...diffs] = block.split('\ndiff --git ');
      return diffs.map((diff): Patch => {
        const [header = '', ...hunks] = diff.split('\n@@ ');
        const changed = hunks.flatMap((hunk) => hunk.split('\n').slice(1));
        const signed = (sign: string): string[] =>
          changed.flatMap((line) => (line.startsWith(sign) && line.slice(1).trim()) || []);
        return {
          commit,
          path: /^a\/(.*) b\/\1(\n|$)/.exec(header)?.[1],
          blob: /\nindex \w+\.\.(\w+)/.exec(header)?.[1] ?? '',
          added: signed('+'),
          removed: signed('-'),
        };
      });
    });
  }

  /** The nearest branch that has a commit, or the one that it is a copy of. */
  readonly nameOf = memoize((copy: string): string => {
    const { stamp } = this.reflog.find((entry) => entry.commit === copy && COPIED.test(entry.action)) ?? {};
    const remote = stamp
      ? lines(this.ask(['log', '--no-show-signature', '--format=%H %an %ae %at', '--remotes', '--not', 'HEAD', '--']))
      : [];
    const commit = remote.find((line) => line.endsWith(` ${stamp}`))?.split(' ')[0] ?? copy;
    const among = (refs: string): string =>
      runGit(this.git, 'name-rev', '--name-only', '--no-undefined', `--refs=refs/${refs}/*`, commit).output;
    // The user's own branch has it too, once it is merged.
    const output = among('remotes') || among('heads');
    return output && !/^(main|master)\b/.test(output)
      ? `branch ${output.trim().replace(/^remotes\/|[~^].*/g, '')}`
      : `commit ${commit.slice(0, 7)}`;
  });

  private ask(args: readonly string[], input: readonly string[] = []): string {
    const { output, complaint } = runGit(
      { ...this.git, options: { ...this.git.options, input: input.map((line) => `${line}\n`).join('') } },
      ...args,
    );
    if (complaint !== undefined) throw new Unknowable(`git cannot read the history (${complaint})`);
    return output;
  }
}

const lines = (text: string): string[] => text.split('\n').filter(Boolean);
