// What one clone's history says: its commits, which of them were made here, and what each changed.

import fs from 'node:fs';
import { groupsByKey, type Host, memoize, unique } from '@pretrust/core/model';
import { unlessMissing } from '../disk/host.ts';
import { type GitCommand, readingGit, runGit } from './git.ts';

/** The history cannot answer. The message completes "because". */
export class Unknowable extends Error {}

/** One commit's change to one file. */
export interface Patch {
  readonly commit: string;
  /** Undefined where git had to quote it. */
  readonly path: string | undefined;
  /** Each line starts with its sign, or with a space. */
  readonly hunks: readonly (readonly string[])[];
}

/** The id that git gives the content of a file that a commit deletes. */
export const DELETED = /^0+$/;

/** A command's arguments in the reflog. They end at the first colon and space, and a commit's own subject follows. */
const ARGUMENTS = '(?:(?!: ).)*';
/** The reflog's words for a commit that was written here, and for a copy of another commit. */
const WRITTEN = new RegExp(
  `^(commit( \\((initial|amend|merge)\\))?: |revert: |(merge|pull)${ARGUMENTS}: Merge made by)`,
);
const COPIED = new RegExp(
  `^((rebase|pull)${ARGUMENTS} \\((pick|reword|squash|fixup|edit|continue|merge)\\)|cherry-pick|commit \\(cherry-pick\\)): `,
);
const PICKED = new RegExp(`^((rebase|pull)${ARGUMENTS} \\((pick|reword)\\)|cherry-pick): `);
/** Git notes where it fetched from without the login and the ending. */
const asFetched = (address: string): string =>
  address.replace(/^([\w+]+:\/\/)?[^/]*@/, '$1').replace(/\/*(\.git)?\/*$/, '');
const commitsListedIn = (squashMessage: string): string[] => squashMessage.match(/(?<=^commit )[\da-f]{40,64}/gm) ?? [];
/** More paths than this could pass the system's limit on a command line. */
const MOST_PATHS = 200;

export class CloneHistory {
  readonly head: string;
  /** Newest first. */
  private readonly reflog: { commit: string; stamp: string; ref: string; time: number; action: string }[];
  /** An author's name proves nothing, so a commit is the user's only if the reflog shows it being made. */
  readonly own = new Set<string>();
  /** For each commit that the user has made by amending another's, that other commit. */
  readonly amended = new Map<string, string>();
  /** For each commit that git has copied with no help, the user's own that have its author and date. */
  private readonly originals = new Map<string, readonly string[]>();
  /** For each commit that the user has amended, what it became. */
  private readonly amendments = new Map<string, string>();
  /** Why the history cannot say who made a change. The commits' own trees can still be read. */
  readonly flaw: string | undefined;
  private readonly git: GitCommand;

  constructor(host: Host, workTree: string) {
    const git = readingGit(host, workTree, false);
    this.git = {
      ...git,
      args: [...git.args, '--no-replace-objects', '--literal-pathspecs', '-c', 'core.quotePath=false'],
    };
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
      this.flaw = "git's reflog is missing or out of date";
    if (this.ask(['rev-parse', '--is-shallow-repository']).trim() !== 'false')
      this.flaw = `the clone is shallow, which "git fetch --unshallow" in ${host.paths.basename(workTree)} changes`;
    this.findOwn();
  }

  private findOwn(): void {
    const { own, amended } = this;
    const [stamps, latest] = [new Map<string, readonly string[]>(), new Map<string, string>()];
    const squashesOthers = (commit: string, action: string): boolean =>
      action.startsWith('commit: Squashed commit of the following') &&
      commitsListedIn(this.ask(['cat-file', 'commit', commit])).some((part) => !own.has(part));
    for (const { commit, stamp, ref, action } of this.reflog.toReversed()) {
      const before = latest.get(ref);
      latest.set(ref, commit);
      const isAmend = action.startsWith('commit (amend)');
      if (isAmend && before) this.amendments.set(before, commit);
      if (isAmend && !own.has(before ?? '')) {
        if (before && before !== commit) amended.set(commit, amended.get(before) ?? before);
      } else if (WRITTEN.test(action) && !squashesOthers(commit, action)) {
        own.add(commit);
        stamps.set(stamp, [...(stamps.get(stamp) ?? []), commit]);
      }
      // A rebase keeps a commit's author and date.
      const originals = COPIED.test(action) && !action.endsWith(': fast-forward') && stamps.get(stamp);
      if (!originals || own.has(commit)) continue;
      own.add(commit);
      if (PICKED.test(action)) this.originals.set(commit, originals);
      else stamps.set(stamp, [...originals, commit]);
    }
  }

  /** Anyone can give a commit the user's name and date. Gives the copies that do to these files what their originals do not. */
  forgedAmong(commits: readonly string[], paths: readonly string[]): string[] {
    const picks = commits.filter((commit) => this.originals.has(commit));
    const all = unique(picks.flatMap((pick) => [pick, ...(this.originals.get(pick) ?? [])]));
    const patches = groupsByKey(this.patchesOf(all, paths, '--find-renames'), ({ commit }) => commit);
    const linesOf = (commit: string): string[] =>
      (patches.get(commit) ?? []).flatMap(({ hunks }) => hunks.flat()).filter((line) => /^[+-].*\w/.test(line));
    return picks.filter((pick) => {
      const known = new Set(this.originals.get(pick)?.flatMap(linesOf));
      // A merge that prefers the user's side removes lines that their commit never saw.
      const mayRemove = linesOf(pick).some((line) => known.has(line));
      return linesOf(pick).some((line) => !known.has(line) && !(mayRemove && line.startsWith('-')));
    });
  }

  withAmendments(commits: readonly string[]): string[] {
    const all = new Set(commits);
    for (const commit of all) all.add(this.amendments.get(commit) ?? commit);
    return [...all];
  }

  /** A remote that was pointed at a fork and back has the fork's branches until its next fetch. */
  isFetchedFromNoRemote(branch: string): boolean {
    const tip = this.commitAt(`refs/remotes/${branch}`);
    const sources = lines(this.gitFile('FETCH_HEAD')).flatMap((line) => {
      const [, commit, name, address = ''] = /^(\w+)\t.*\tbranch '(.*)' of (.*)/.exec(line) ?? [];
      return commit === tip && address !== '.' && branch.endsWith(`/${name}`) ? asFetched(address) : [];
    });
    const addresses = sources.length > 0 ? this.ask(['remote', '-v']).match(/(?<=\t).*(?= \(fetch\))/g) : [];
    return sources.length > 0 && !addresses?.some((address) => sources.includes(asFetched(address)));
  }

  /** Whether the last fetch into a remote's branch, such as `origin/main`, was told to take it from somewhere else. */
  isFetchedOver(branch: string): boolean {
    const { action = '' } = this.reflog.find(({ ref }) => ref === `refs/remotes/${branch}`) ?? {};
    const words = action.split(': ', 1).join('').split(' ');
    return words.some((word) => {
      const [, source, target] = /^\+?(?:refs\/heads\/)?(.*):(?:refs\/)?remotes\/(.*)/.exec(word) ?? [];
      if (!target || !(target === branch || (branch.startsWith(target.slice(0, -1)) && target.endsWith('*'))))
        return false;
      return !words.some((remote) => `${remote}/${source}` === target);
    });
  }

  readonly commitAt = memoize(
    (ref: string): string | undefined =>
      this.ask(['rev-list', '--ignore-missing', '-1', ref, '--']).trim() || undefined,
  );

  readonly mergeBaseWith = memoize(
    (commit: string): string | undefined => this.ask(['merge-base', this.head, commit]).trim() || undefined,
  );

  /** What was checked out at a time. The reflog counts whole seconds, and the one in doubt is left out. */
  headAt(time: string): string | undefined {
    return this.reflog.find((entry) => entry.ref === 'HEAD' && entry.time < Math.floor(Date.parse(time) / 1000))
      ?.commit;
  }

  /** The id of each file and submodule in a commit. One that git has dropped has none. */
  readonly treeOf = memoize((commit: string): ReadonlyMap<string, string> => {
    const entries = this.commitAt(commit) ? this.ask(['ls-tree', '-r', '-z', '--full-tree', commit]).split('\0') : [];
    return new Map(
      entries.map((entry) => [
        entry.slice(entry.indexOf('\t') + 1),
        entry.slice(0, entry.indexOf('\t')).split(' ')[2] ?? '',
      ]),
    );
  });

  readonly textOf = memoize((blob: string): string => this.ask(['cat-file', 'blob', blob]));

  storedOf(ids: readonly string[]): ReadonlySet<string> {
    return new Set(ids.length > 0 ? this.ask(['cat-file', '--batch-check'], ids).match(/^\w+(?= blob )/gm) : []);
  }

  /** The commits behind `tips` that are not behind `trusted`. */
  commitsBehind(tips: readonly string[], trusted: readonly string[]): string[] {
    if (this.flaw) throw new Unknowable(this.flaw);
    const revisions = [...tips, ...trusted.map((commit) => `^${commit}`)].filter(Boolean);
    return lines(this.ask(['rev-list', '--ignore-missing', '--stdin'], revisions));
  }

  /** What leads to every commit that the clone still knows of, apart from the user's stashes. */
  everyTip(): string[] {
    return unique([
      ...lines(this.ask(['rev-list', '--no-walk', '--exclude=refs/stash', '--all'])),
      ...this.reflog.map(({ commit }) => commit),
      'FETCH_HEAD',
      'ORIG_HEAD',
      'MERGE_HEAD',
      'CHERRY_PICK_HEAD',
      // The next fetch forgets where a squash that is not yet committed came from.
      ...commitsListedIn(this.gitFile('SQUASH_MSG')),
    ]);
  }

  /** The files that each commit changes, with the id of their new content. It may give more than `paths`. */
  changesOf(
    commits: readonly string[],
    paths: readonly string[] = [],
  ): { commit: string; path: string; blob: string }[] {
    const fields = this.compared(commits, paths, '--raw', '-z').split('\0');
    const changes = [];
    for (let at = 0, commit = ''; at < fields.length; at++) {
      const field = fields[at] ?? '';
      if (field.startsWith(':')) changes.push({ commit, blob: field.split(' ')[3] ?? '', path: fields[++at] ?? '' });
      else commit = field;
    }
    return changes;
  }

  patchesOf(commits: readonly string[], paths: readonly string[], ...options: string[]): Patch[] {
    const output = this.compared(commits, paths, '-p', '--text', '--no-ext-diff', '--no-textconv', ...options);
    // Every line of a file's content starts with a sign or a space here, so none can pass for a header.
    return output.split(/\n(?=[\da-f]{40,64}\n)/).flatMap((block) => {
      const [commit = '', ...diffs] = block.split('\ndiff --git ');
      return diffs.map((diff): Patch => {
        const [header = '', ...hunks] = diff.split('\n@@ ');
        return {
          commit,
          path: /^a\/(.*) b\/\1(\n|$)/.exec(header)?.[1],
          hunks: hunks.map((hunk) => hunk.split('\n').filter((line, index) => index > 0 && /^[ +-]/.test(line))),
        };
      });
    });
  }

  private compared(commits: readonly string[], paths: readonly string[], ...options: string[]): string {
    const command = ['diff-tree', '--stdin', '-r', '-m', '--root', '--no-renames', ...options];
    return commits.length > 0 ? this.ask([...command, '--', ...(paths.length > MOST_PATHS ? [] : paths)], commits) : '';
  }

  /** The nearest branch that has a commit, or the one that it is a copy of. */
  readonly nameOf = memoize((copy: string): string => {
    const { stamp } = this.reflog.find((entry) => entry.commit === copy && COPIED.test(entry.action)) ?? {};
    const remote = stamp
      ? lines(this.ask(['log', '--no-show-signature', '--format=%H %an %ae %at', '--remotes', '--not', 'HEAD', '--']))
      : [];
    const commit = remote.find((line) => line.endsWith(` ${stamp}`))?.split(' ')[0] ?? copy;
    const among = (refs: string): string =>
      this.ask(['name-rev', '--name-only', '--exclude=HEAD', `--refs=refs/${refs}/*`, commit]).replace(
        /^undefined\n/,
        '',
      );
    // The user's own branch has it too, once it is merged.
    const output = among('remotes') || among('heads');
    return output && !/^(main|master)\b/.test(output)
      ? `branch ${output.trim().replace(/^remotes\/|[~^].*/g, '')}`
      : `commit ${commit.slice(0, 7)}`;
  });

  private gitFile(name: string): string {
    const file = this.ask(['rev-parse', '--path-format=absolute', '--git-path', name]).trim();
    return unlessMissing(() => fs.readFileSync(file, 'utf8')) ?? '';
  }

  private ask(args: readonly string[], input: readonly string[] = []): string {
    const result = runGit(
      { ...this.git, options: { ...this.git.options, input: input.map((line) => `${line}\n`).join('') } },
      ...args,
    );
    if ('output' in result) return result.output;
    throw new Unknowable(`git cannot read the history (${result.complaint})`);
  }
}

const lines = (text: string): string[] => text.split('\n').filter(Boolean);
