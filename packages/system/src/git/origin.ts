// Where a change to a launch's files came from. Git reads only its objects for this, so no filter or hook has a say.

import {
  type ChangeQuery,
  checkoutOf,
  commitOf,
  followedIn,
  type History,
  isSameRemote,
  type Origin,
  OWN_EDIT,
  repositoryAround,
} from '@pretrust/core';
import {
  Folder,
  foldCase,
  type Host,
  type LaunchReport,
  LIMITS,
  memoize,
  messageOf,
  unique,
} from '@pretrust/core/model';
import { type Question } from '@pretrust/core/present';
import { listOf } from '@pretrust/core/text';
import { orUndefined } from '../disk/host.ts';
import { Store } from '../store/store.ts';
import { CloneHistory, Unknowable } from './clone-history.ts';

/** Without what a formatter changes. */
const bare = (line: string): string => line.replace(/[\s"'`;,]/g, '');
const linesOf = (text: string): string[] => text.split('\n').map(bare);

/** Under another file's name, only a line of this length says where it came from, and only in a recent commit. */
const TELLING_LENGTH = 12;
const RECENT_COMMITS = 200;

/** Sorts the files of one work tree by where their content came from. */
class Sources {
  private readonly tip: string | undefined;
  /** The commits whose content is the user's choice: those that were approved, and the followed branch. */
  private readonly approved: readonly string[];
  private readonly followed: readonly string[];
  private readonly others: readonly string[];
  private readonly touched: ReadonlyMap<string, readonly string[]>;
  private readonly inAnyCase = new Map<string, string[]>();

  constructor(
    private readonly history: CloneHistory,
    private readonly branch: string | undefined,
    { follows, approved }: Omit<ChangeQuery, 'files' | 'project'>,
  ) {
    this.tip = branch === undefined ? undefined : history.commitAt(`refs/remotes/${branch}`);
    if (follows && !this.tip) throw new Unknowable(`${follows.branch} is gone`);
    this.approved = approved?.commits?.length
      ? approved.commits
      : [(approved && history.headAt(approved.decidedAt)) ?? []].flat();
    this.followed = follows && this.tip ? [this.tip, history.mergeBaseWith(this.tip) ?? this.tip] : [];
    this.others = history
      .commitsBehind([history.head], [...this.approved, ...this.followed])
      .filter((commit) => !history.own.has(commit));
    this.touched = history.touchedBy(this.others);
    for (const [path, commits] of this.touched)
      this.inAnyCase.set(foldCase(path), [...(this.inAnyCase.get(foldCase(path)) ?? []), ...commits]);
  }

  /** The sources of the files, and of those the ones that nothing vouches for. `files` has each one's bytes by its path. */
  of(
    files: ReadonlyMap<string, Uint8Array | undefined> | undefined,
    isGone: (path: string) => boolean,
  ): { from: string[]; untrusted: string[] } {
    const { history, approved, followed, branch = '' } = this;
    const from = new Set<string>();
    const commits = new Set(files ? [] : this.others);
    const edited = new Map<string, Uint8Array | undefined>();
    for (const [path, content] of files ?? []) {
      // A checkout may have changed the line endings.
      const ids: (string | undefined)[] = content
        ? [content, Buffer.from(Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n'), 'latin1')].map(
            (each) => history.idOf(each),
          )
        : [undefined];
      const isIn = (commit: string): boolean => ids.includes(history.treeOf(commit).get(path));
      // A link or a submodule on the way is one entry to git.
      const steps = foldCase(path).split('/');
      const touching = steps.flatMap((_, end) => this.inAnyCase.get(steps.slice(0, end + 1).join('/')) ?? []);
      if (content && approved.some(isIn)) from.add(OWN_EDIT);
      else if (content && followed.some(isIn)) from.add(branch);
      else if (touching.length > 0) for (const commit of touching) commits.add(commit);
      else if (!content && followed.some(isIn) && !approved.every(isIn)) from.add(branch);
      else edited.set(path, content);
    }
    // What another's commit put in a file that is gone may now be in any file that has been edited.
    if ([...edited.values()].some(Boolean))
      for (const [path, touching] of this.touched)
        for (const commit of isGone(path) ? touching : []) commits.add(commit);
    const borrowed = this.borrowedBy(edited, isGone);
    if (edited.size > borrowed.size) from.add(OWN_EDIT);
    const all = unique([...commits, ...borrowed.values()]);
    const offBranch = new Set(this.tip && all.length > 0 ? history.commitsBehind(all, [this.tip]) : all);
    const untrusted = [
      ...(all.length > all.filter((commit) => offBranch.has(commit)).length ? [branch] : []),
      ...all
        .filter((commit) => offBranch.has(commit))
        .slice(0, 3)
        .map(history.nameOf),
    ];
    return { from: unique([...untrusted, ...from]), untrusted: unique(untrusted) };
  }

  /**
   * A squash, `git checkout BRANCH -- FILE` or a reset leaves another's change looking like an edit of the user's. It is
   * known by its lines, for as long as the clone has the commit that made it.
   */
  private borrowedBy(
    edited: ReadonlyMap<string, Uint8Array | undefined>,
    isGone: (path: string) => boolean,
  ): Map<string, string> {
    const { history } = this;
    const trusted = [...this.approved, ...this.followed];
    const others = edited.size > 0 ? history.allCommits(trusted).filter((commit) => !history.own.has(commit)) : [];
    const patches = history.patchesOf(others, [...edited.keys()]);
    const recent = others.slice(0, RECENT_COMMITS);
    const gone = [...history.touchedBy(recent).keys()].filter(isGone);
    const isTelling = (line: string): boolean => bare(line).length >= TELLING_LENGTH;
    const moved = history
      .patchesOf(gone.length > 0 ? recent : [], gone)
      .filter(({ path = '' }) => isGone(path))
      .map((patch) => ({ ...patch, added: patch.added.filter(isTelling), removed: [] }));
    return new Map(
      [...edited].flatMap(([path, content]) => {
        const about = [...patches.filter((patch) => (patch.path ?? path) === path), ...moved];
        const now = new Set(about.length > 0 && content ? linesOf(Buffer.from(content).toString()) : []);
        const blobs =
          about.length > 0 ? unique(trusted.flatMap((commit) => history.treeOf(commit).get(path) ?? [])) : [];
        const before = new Set(blobs.flatMap((blob) => linesOf(history.textOf(blob))));
        const found = about.find(({ blob, added, removed }) => {
          const fresh = added.map(bare).filter((line) => line && !before.has(line));
          const lost = removed.map(bare).filter((line) => line && before.has(line));
          if (content?.length && blob === history.idOf(content)) return true;
          return fresh.length > 0
            ? fresh.filter((line) => now.has(line)).length * 2 >= fresh.length
            : lost.length > 0 && !lost.some((line) => now.has(line));
        });
        return found ? [[path, found.commit] as const] : [];
      }),
    );
  }
}

/** It keeps what git has told it, so it is for one moment, like the snapshot that holds it. */
export function historyOf(host: Host): History {
  const cloneAt = memoize((workTree: string) => new CloneHistory(host, workTree));
  const sourcesFor = memoize((question: string) => {
    const [workTree, branch, query] = JSON.parse(question);
    return new Sources(cloneAt(workTree), branch ?? undefined, query);
  });

  function originOf(folder: Folder, { project, files, follows, approved }: ChangeQuery): Origin {
    const repository = repositoryAround(folder, project);
    if (!repository) throw new Unknowable('the folder is no longer a git checkout');
    const { workTree } = repository;
    if (follows && !isSameRemote(followedIn(folder, repository, follows.branch), follows))
      throw new Unknowable(`${follows.branch} no longer comes from ${follows.remote}`);
    const history = cloneAt(workTree);
    // What a link leads to changes without the link.
    const paths =
      files &&
      unique(files.flatMap((file) => [file, folder.realPath(file) ?? file])).filter((file) =>
        folder.isInside(workTree, file),
      );
    for (const inner of paths?.flatMap((file) => repositoryAround(folder, folder.paths.dirname(file)) ?? []) ?? []) {
      const name = folder.relative(inner.workTree, workTree);
      if (inner.workTree !== workTree && (commitOf(folder, inner) ?? '') !== history.treeOf(history.head).get(name))
        throw new Unknowable(`${name} is a repository of its own, at a commit that this one does not record`);
    }
    const branch = (follows ?? checkoutOf(folder, project)?.followable)?.branch;
    const since = approved && { commits: approved.commits, decidedAt: approved.decidedAt };
    const contentOf = (file: string): Uint8Array | undefined =>
      folder.isFile(file) && folder.reallyOwns(file)
        ? (folder.stat(file)?.size ?? 0) > LIMITS.fileBytes
          ? folder.host.read(file, 0, folder.stat(file)?.size ?? 0)
          : folder.bytes(file)
        : undefined;
    const { from, untrusted } = sourcesFor(JSON.stringify([workTree, branch, { follows, approved: since }])).of(
      paths && new Map(paths.map((file) => [folder.relative(file, workTree), contentOf(file)])),
      (path) => !folder.peek(host.paths.join(workTree, path)),
    );
    return { from, objection: untrusted.length > 0 ? `it came from ${listOf(untrusted)}` : undefined };
  }

  return {
    originOf(folder, query) {
      try {
        return originOf(folder, query);
      } catch (error) {
        return {
          from: [],
          objection: error instanceof Unknowable ? error.message : `the history cannot be read (${messageOf(error)})`,
        };
      }
    },
    contentAt: (folder, commit, file) =>
      orUndefined(() => {
        const workTree = repositoryAround(folder, folder.paths.dirname(file))?.workTree ?? '';
        const blob = cloneAt(workTree).treeOf(commit).get(folder.relative(file, workTree));
        return blob === undefined ? undefined : Buffer.from(cloneAt(workTree).textOf(blob));
      }),
  };
}

/** A scan asks git only about a standing answer. A question says where any change came from. */
export function withOrigins({ host, store }: { host: Host; store: Store }, questions: readonly Question[]): Question[] {
  const [history, { recordFor }] = [historyOf(host), store.snapshot([])];
  const folderAt = memoize((root: string) => new Folder(host, root));
  const explained = (root: string, launch: LaunchReport): LaunchReport => {
    const { changes, directory, decisionKey, file } = launch;
    const approved = changes && !changes.from ? recordFor(decisionKey) : undefined;
    if (!changes || !approved || 'damaged' in approved) return launch;
    const project = host.paths.resolve(root, directory);
    const files = [
      ...changes.files.map((name) => host.paths.resolve(project, name)),
      ...(changes.before === undefined ? [] : [host.paths.resolve(root, file)]),
    ];
    return {
      ...launch,
      changes: { ...changes, from: history.originOf(folderAt(root), { project, files, approved }).from },
    };
  };
  return questions.map(({ launches: [first, ...rest], ...question }) => ({
    ...question,
    launches: [explained(question.root, first), ...rest.map((launch) => explained(question.root, launch))],
  }));
}
