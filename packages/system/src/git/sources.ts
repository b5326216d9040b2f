// Sorts the files of one work tree by where their content came from.

import { OWN_EDIT } from '@pretrust/core';
import { foldCase, groupBy, memoize, unique } from '@pretrust/core/model';
import { blobIdsOf } from './blob-ids.ts';
import { EditedText } from './borrowed.ts';
import { type CloneHistory, DELETED, Unknowable } from './clone-history.ts';

/** Only so many commits are searched for code that is now under another file's name. */
const RECENT_COMMITS = 200;

/** The commits whose content is the user's choice. */
export interface Trusted {
  readonly approved: readonly string[];
  /** The followed branch's tip, and the part of it that is checked out. */
  readonly followed: readonly string[];
  /** The branch that a question names, whether or not it is followed. */
  readonly branch?: { readonly name: string; readonly tip: string } | undefined;
  /** Its path, where these are the commits of a submodule. */
  readonly submodule?: string;
  /** The checkout around the submodule asks for the commit that the followed branch does. */
  readonly isAsFollowed?: boolean;
}

export interface ChangedFile {
  /** As git spells it. */
  readonly path: string;
  /** Undefined once it is gone. Of a link, it is the link's own text. */
  readonly content: Uint8Array | undefined;
  /** The user was last shown other content, so the commit of that approval does not vouch for it. */
  readonly isUnseen: boolean;
}

/** In words. Nothing vouches for the `untrusted` ones, which are among those that it is `from`. */
export interface Sorted {
  readonly from: readonly string[];
  readonly untrusted: readonly string[];
}

export class Sources {
  constructor(
    private readonly history: CloneHistory,
    private readonly trusted: Trusted,
    /** Whether a path is not in the work tree. */
    private readonly isGone: (path: string) => boolean,
  ) {}

  /** The commits of a submodule that the trusted commits record. */
  trustedIn(submodule: string): Trusted {
    const { approved, followed, branch } = this.trusted;
    const recorded = (commits: readonly string[]): string[] =>
      commits.flatMap((commit) => this.history.treeOf(commit).get(submodule) ?? []);
    const [tip] = recorded(branch ? [branch.tip] : []);
    return {
      submodule,
      isAsFollowed: recorded([this.history.head])[0] === recorded(followed).at(-1),
      approved: recorded(approved),
      followed: recorded(followed),
      branch: branch && tip ? { name: branch.name, tip } : undefined,
    };
  }

  /** Without `files`, a change to any file counts. */
  of(files: readonly ChangedFile[] | undefined): Sorted {
    const { history } = this;
    const { approved, followed, submodule, branch: { name = '', tip = undefined } = {} } = this.trusted;
    const from = new Set<string>();
    const commits = files ? [] : this.othersBehind([history.head], approved);
    const edited: ChangedFile[] = [];
    const formsOf = memoize((content: Uint8Array | undefined) => (content ? blobIdsOf(content, history.head) : []));
    const stored = history.storedOf((files ?? []).flatMap(({ content }) => formsOf(content).slice(0, 1)));
    for (const file of files ?? []) {
      const { path, content, isUnseen } = file;
      const forms: (string | undefined)[] = formsOf(content);
      // Where git has these very bytes, a commit made them so and no checkout did. A line ending can change what a script does.
      const ids = !content ? [undefined] : stored.has(forms[0] ?? '') ? forms.slice(0, 1) : forms;
      const isIn = (commit: string): boolean => ids.includes(history.treeOf(commit).get(path));
      if (content && approved.slice(Number(isUnseen)).some(isIn)) from.add(OWN_EDIT);
      // A clone without trees has that of the merge base, and may lack that of the tip.
      else if (content && followed.toReversed().some(isIn)) from.add(name);
      else if (this.checkedOutIn(path).length > 0) commits.push(...this.checkedOutIn(path));
      else if (this.isSetBack(path))
        throw new Unknowable(`the submodule ${submodule} is at an older commit than ${name} has`);
      else if (!content && followed.some(isIn) && !approved.every(isIn)) from.add(name);
      else edited.push(file);
    }
    const borrowed = this.borrowedBy(edited);
    if (edited.length > borrowed.length) from.add(OWN_EDIT);
    const all = unique([...commits, ...borrowed, ...this.renamedInto(edited), ...this.forgedInto(edited)]);
    const offBranch = new Set(tip && all.length > 0 ? history.commitsBehind(all, [tip]) : all);
    const strangers = all.filter((commit) => offBranch.has(commit));
    const nameOf = (commit: string): string => history.nameOf(commit) + (submodule ? ` of ${submodule}` : '');
    const untrusted = [...(all.length > strangers.length ? [name] : []), ...strangers.slice(0, 3).map(nameOf)];
    return { from: [...untrusted, ...from], untrusted };
  }

  /** An amended commit stands for the one that it was, since what the user has added to that is their own. */
  private othersBehind(tips: readonly string[], known: readonly string[]): string[] {
    const { history } = this;
    const behind = (from: readonly string[]): string[] =>
      history.commitsBehind(from, [...known, ...this.trusted.followed]);
    const commits = behind(tips).filter((commit) => !history.own.has(commit));
    const originals = commits.flatMap((commit) => history.amended.get(commit) ?? []);
    const untrusted = new Set(originals.length > 0 ? behind(originals) : []);
    return [
      ...commits.filter((commit) => !history.amended.has(commit)),
      ...originals.filter((commit) => untrusted.has(commit)),
    ];
  }

  /** Gives those of the commits that touch a path, in any case. */
  private touchedBy(commits: readonly string[]): (path: string) => string[] {
    const groups = groupBy(this.history.changesOf(commits), ({ path }) => foldCase(path));
    const touched = new Map(groups.map((group) => [foldCase(group[0].path), group.map(({ commit }) => commit)]));
    // A link or a submodule on the way is one entry to git.
    return (path) =>
      foldCase(path)
        .split('/')
        .flatMap((_, end, steps) => touched.get(steps.slice(0, end + 1).join('/')) ?? []);
  }

  /** The key is a list of approved commits. */
  private readonly touchedSince = memoize((known: string) =>
    this.touchedBy(this.othersBehind([this.history.head], known.split(' ').filter(Boolean))),
  );

  /** The commits of an approved one that are no longer checked out. */
  private readonly undoneOf = memoize((approved: string) => {
    const { history, trusted } = this;
    return this.touchedBy(history.commitsBehind([approved], [history.head, ...trusted.followed]));
  });

  /** Another's commit can move a submodule back, to code that the submodule's own history vouches for. */
  private isSetBack(path: string): boolean {
    const { submodule, approved, followed, isAsFollowed } = this.trusted;
    // After a pull, a submodule lags until it is updated.
    const start = isAsFollowed ? approved[0] : followed.at(-1);
    if (submodule === undefined || start === undefined || followed.length === 0 || approved.includes(this.history.head))
      return false;
    return this.lackedOf(start)(path).length > 0;
  }

  private readonly lackedOf = memoize((commit: string) =>
    this.touchedBy(this.history.commitsBehind([commit], [this.history.head])),
  );

  /** The others' commits by which what is checked out of a file differs from all that the user has chosen. */
  private checkedOutIn(path: string): string[] {
    const { followed } = this.trusted;
    const approved = this.history.withAmendments(this.trusted.approved);
    // An approved commit says nothing for an earlier state of the file, which it may have mended.
    const undone = (commit: string): string[] =>
      this.undoneOf(commit)(path).filter((each) => followed.length > 0 || !this.history.own.has(each));
    const known = approved.filter((commit) => undone(commit).length === 0);
    const hasNoStart = known.length + followed.length === 0 && approved.length > 0;
    return hasNoStart ? approved.flatMap(undone) : this.touchedSince(known.join(' '))(path);
  }

  /** What another's commit put in a file that is gone may now be in any new file. */
  private renamedInto(edited: readonly ChangedFile[]): string[] {
    const { history, trusted } = this;
    if (!edited.some(({ path, content }) => content && this.trustedBlobs(path).length === 0)) return [];
    const changes = history.changesOf(this.othersBehind([history.head], trusted.approved));
    return groupBy(changes, ({ path }) => path).flatMap(([{ path, blob, commit }]) =>
      !DELETED.test(blob) && this.isGone(path) ? commit : [],
    );
  }

  private forgedInto(edited: readonly ChangedFile[]): string[] {
    const { history, trusted } = this;
    if (edited.length === 0) return [];
    const since = history.commitsBehind([history.head], [...trusted.approved, ...trusted.followed]);
    return history.forgedAmong(
      since,
      edited.map(({ path }) => path),
    );
  }

  /** The version that the user's work starts from is first. */
  private trustedBlobs(path: string): string[] {
    const { approved, followed } = this.trusted;
    return unique(
      [...followed.toReversed(), ...approved].flatMap((commit) => this.history.treeOf(commit).get(path) ?? []),
    );
  }

  /** For each file that only looks like the user's edit, the commit that it has its change from. */
  private borrowedBy(edited: readonly ChangedFile[]): string[] {
    if (edited.length === 0) return [];
    const { history, isGone } = this;
    const { approved } = this.trusted;
    const others = this.othersBehind(history.everyTip(), approved);
    const paths = edited.map(({ path }) => path);
    const patches = history.patchesOf(others, paths);

    const recent = others.slice(0, RECENT_COMMITS);
    const gone = unique(history.changesOf(recent).map(({ path }) => path)).filter(isGone);
    const moved = history.patchesOf(gone.length > 0 ? recent : [], gone).filter(({ path = '' }) => isGone(path));

    // The history behind an approval is long, so it is searched only for a whole file that git already has.
    const idsOf = memoize((content: Uint8Array | undefined) =>
      content?.length ? blobIdsOf(content, history.head) : [],
    );
    const mayBeOld = history.storedOf(edited.flatMap(({ content }) => idsOf(content))).size > 0;
    const versions = history.changesOf(mayBeOld ? [...others, ...this.othersBehind(approved, [])] : [], paths);

    return edited.flatMap(({ path, content }) => {
      const same = versions.find((version) => version.path === path && idsOf(content).includes(version.blob));
      const own = patches.filter((patch) => (patch.path ?? path) === path);
      if (same || own.length + moved.length === 0) return same?.commit ?? [];
      const text = new EditedText(Buffer.from(content ?? '').toString(), this.trustedBlobs(path).map(history.textOf));
      return (
        (own.find((patch) => text.holds(patch)) ?? moved.find((patch) => text.holdsNearlyAllOf(patch)))?.commit ?? []
      );
    });
  }
}
