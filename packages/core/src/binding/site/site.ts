// What one round of the binder has found, and a place in the launch from which it goes on.

import { provenanceOf } from '../../git/provenance.ts';
import { isPattern, resolvePath, UNKNOWN_PART } from '../../lookup/paths.ts';
import { upwards } from '../../lookup/project.ts';
import type { Budget } from '../../model/budget.ts';
import { setOf, unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import type { Language, Launch } from '../../model/launch.ts';
import { Source } from '../../model/source.ts';
import type { Json } from '../../model/tree.ts';
import { type Package } from '../../packages/names.ts';
import { COMPUTED_COMMAND, MOVED_TO, Variables, written } from './variables.ts';
import { GAP, isComputed, joined, USERS } from './words.ts';

export interface Run {
  readonly language?: Language | undefined;
  /** From `$0` on. */
  readonly args?: readonly string[] | undefined;
  readonly stdin?: string | undefined;
  /** It runs inside its caller, as an import, a sourced file or `eval` does. */
  readonly isShared?: boolean;
}

export interface Reach {
  /** The only language that can be loaded, if there is one. */
  readonly language?: Language | undefined;
  /** The file is read as text and evaluated, so it need not be named like a script. */
  readonly evaluates?: boolean;
  /** Something only might load from there, so a file must look like code. */
  readonly isGuess?: boolean;
  /** A build tool's own files. A directory that holds one is a part of the project, and not another project. */
  readonly manifests?: readonly string[];
  readonly findsTests?: boolean;
}

/** `command` is a program that some package may supply. `usual command` is one that a machine has anyway. */
export type UsedAs = 'package' | 'command' | 'usual command' | 'everything';

/** All that can lead to a file. Each step binds files or queues further steps, so none imports another. */
export interface Steps {
  /** `shell` is the `$0` of the script whose functions the first word may name. */
  command: [words: readonly string[], stdin?: string | undefined, shell?: string | undefined];
  code: [text: string, run: Run & { language: Language }];
  script: [path: string, run?: Run];
  import: [language: Language, specifier: string, directory: string];
  variable: [name: string, value: string];
  /** A variable that is set for other programs to read. */
  exported: [name: string, value: string];
  envFile: [path: string];
  /** The configs of a program or a library, by its name. */
  tool: [name: string];
  config: [path: string];
  /** A file or directory that a program is given. `onlyCode` is for one that has no settings of the project's. */
  operand: [path: string, onlyCode?: boolean];
  /** The texts in a config, or in code that uses an unknown library, which may name the folder's code. */
  mentions: [texts: readonly string[], directory: string];
  handedOn: [texts: readonly string[], kind: 'arguments' | 'strings'];
  dependency: [ecosystem: 'npm' | 'python', as: UsedAs, name: string];
  /** Any file that fits a path, which may have gaps. A lone gap is the whole project. */
  widely: [pattern: string, reach?: Reach];
}

export type Step = { [K in keyof Steps]: { site: Site; kind: K; args: Steps[K] } }[keyof Steps];

export const INSTALLED = 'installed programs and packages';
export const OUTSIDE = 'files outside the folder';
export const DATA_FILES = 'the data and settings files that it reads';

export class Binding {
  /** The folder's files that decide what runs: whole (undefined), or just the labelled parts that do. */
  readonly files = new Map<string, Map<string, Json> | undefined>();
  /** Those that are bound only because something near them may load them. */
  readonly enclosed = new Set<string>();
  /** The directories that are bound widely, also the ones that hold no code yet. */
  readonly directories = new Set<string>();
  /** What decides what runs and cannot be bound. */
  readonly notCovered = new Set<string>();
  /** The files that it runs and the directories that it enters, whether or not they are there. */
  readonly sought = new Set<string>();
  /** The installed packages that it names, with their versions where the project locks them. */
  readonly locked: Package[] = [];
  /** The programs, packages and hosts that it names, which must never pass for a secret. */
  readonly names = new Set<string>();
  /** The arguments of the commands that stand in the declaration itself. */
  readonly commandLines: (readonly string[])[] = [];
  /** The code that is put together as it runs. A gap stands for any value at all. */
  readonly evaluated = new Set<string>();
  /** Inline code that is not the shell's, also where it is only a guess that it runs. */
  readonly inlinePrograms = new Set<string>();
  /** The steps to take. The second list waits until the variables are settled and the named files are known. */
  readonly pending: [Step[], Step[]] = [[], []];
  /** How much more may be parsed of the files that are bound widely. */
  unreadBytes = 128 * 1024;
  /** The limit at which it stopped. What lies beyond is not bound. */
  cutShort: string | undefined;
  /** Some of what is bound is code, and not only settings and versions. */
  hasCode = false;
  /** The files with a setting that may choose another package than the one that is named. */
  readonly steeredBy = new Set<string>();
  /** It is bound widely for a test runner or a build tool. */
  runsBuild = false;
  /** It runs a program that it has built, or each match of a wildcard, so such source is the launch itself. */
  runsSource = false;
  /** What holds for this round only. An earlier one may have taken one of the folder's modules for a library. */
  readonly notes = new Variables();
  private readonly seen = new Set<string>();

  /**
   * Allowing a listed launch starts nothing: it only accepts the findings. So an ordinary project is not hashed whole
   * for its linter's config. A plugin's server is bound as it would be once enabled.
   */
  readonly bindsNamedOnly: boolean;

  constructor(
    readonly folder: Folder,
    readonly launch: Launch,
    readonly variables: Variables,
    readonly budget: Budget,
  ) {
    this.bindsNamedOnly = launch.isListed === true && launch.kind !== 'mcp-server';
  }

  /** The second list is left alone once another round is due. */
  *steps(): Generator<Step> {
    const [first, late] = this.pending;
    for (let [at, lateAt] = [0, 0]; at < first.length || (lateAt < late.length && !this.variables.isStale); )
      yield (at < first.length ? first[at++] : late[lateAt++]) as Step;
  }

  isNew(...key: readonly unknown[]): boolean {
    const text = JSON.stringify(key);
    this.budget.spend(text.length, 'copied characters');
    return this.seen.size < this.seen.add(text).size;
  }
}

interface Place {
  /** A gap where it is not known. */
  readonly cwd: string;
  /** The file whose text is being followed. */
  readonly loader?: Source | undefined;
  /** The launch may load that file, and is not known to. */
  readonly isSupposed?: boolean;
  /** The words may be a command, and are not known to be one. */
  readonly isGuess?: boolean;
  /** That file is a tool's config. One that `runs` can hold command lines. */
  readonly config?: 'loads' | 'runs' | undefined;
  /** The tool that reads it only sets up an environment or tidies files, as `mise exec` and `terraform fmt` do. */
  readonly runsNoTask?: boolean;
  /** It is a part of a package script named `test` or `build`. */
  readonly isBuildStep?: boolean;
  /** A package manager has put its packages' programs on the search path. */
  readonly hasLocalPrograms?: boolean;
  /** The program that a package runner fetches from a registry. */
  readonly fetched?: string | undefined;
  /** The program whose package that runner has been given by name. */
  readonly supplied?: string | undefined;
}

/** These steps bind the same, whichever file asks for them. */
const ANY_LOADER = setOf('script dependency tool envFile operand');
/** A step that enters a directory and starts itself again would go deeper without end. */
const DEEPEST = 64;
/** A gap stays one gap, or a search path that is added to would be a new one in every round. */
const UNKNOWN_PARTS = new RegExp(`(?:\\0\\?\\0|${UNKNOWN_PART.source})+`, 'g');
const OWN_VARIABLE = /^(\$\{?(env:)?|%|\{env:)[A-Z_][A-Z\d_]*[}%]?$/;

export class Site {
  readonly folder: Folder;

  constructor(
    readonly binding: Binding,
    readonly place: Place,
  ) {
    this.folder = binding.folder;
  }

  /** The working directory, or the launch's own where that is not known. */
  get directory(): string {
    return isComputed(this.place.cwd) ? this.binding.launch.base : this.place.cwd;
  }

  /** The paths of these names from here up to the top of the project, whether or not they are there. */
  above(...names: readonly string[]): string[] {
    return names.flatMap((name) => upwards(this.folder, name, this.directory));
  }

  with(change: Partial<Place>): Site {
    return new Site(this.binding, { ...this.place, ...change });
  }

  /** The same place in another working directory, if one is given. */
  at(directory: string | undefined): Site {
    const wanted = directory === undefined ? this.place.cwd : this.path(directory || '.');
    const cwd = wanted.split(/[\\/]/, DEEPEST + 1).length > DEEPEST ? GAP : wanted;
    if (!isComputed(cwd)) this.binding.sought.add(cwd);
    return this.with({ cwd: isComputed(cwd) ? GAP : cwd });
  }

  follow<K extends keyof Steps>(kind: K, ...args: Steps[K]): void {
    const { loader, ...whole } = this.place;
    const isLate = kind === 'widely' || kind === 'dependency';
    // How the binder came to a place makes no difference to the files around it.
    const place = kind === 'widely' ? [whole.cwd, whole.hasLocalPrograms] : whole;
    if (this.binding.isNew(kind, args, place, ANY_LOADER.has(kind) || loader?.path))
      this.binding.pending[isLate ? 1 : 0].push({ site: this, kind, args } as Step);
  }

  /** Makes a file, or one labelled part of it, count towards the digest. False if it is not the folder's to change. */
  bind(file: string, part?: { label: string; content: Json; isCode?: boolean; steers?: boolean }): boolean {
    const { files, enclosed } = this.binding;
    if (isComputed(file) || !this.folder.isOwnFile(file) || provenanceOf(this.folder).isInstalled(file)) return false;
    if (!this.place.isSupposed) enclosed.delete(file);
    else if (!part && !files.has(file)) enclosed.add(file);
    this.binding.hasCode ||= !part || part.isCode === true;
    if (part?.steers) this.binding.steeredBy.add(file);
    if (!part) files.set(file, undefined);
    else if (!files.has(file)) files.set(file, new Map([[part.label, part.content]]));
    else files.get(file)?.set(part.label, part.content);
    return true;
  }

  /** The absolute path, with a gap for each wildcard and each variable that a client has left unfilled. */
  path(word: string): string {
    const { folder } = this;
    const { cwd } = this.place;
    const isRooted = /^[\0~$%]/.test(word) || folder.paths.isAbsolute(word);
    const from = isComputed(cwd) ? folder.root : cwd;
    if (!isComputed(word) && (isRooted || from === cwd)) {
      const exact = resolvePath(word, from, folder);
      const path = exact ?? folder.paths.resolve(from, word);
      if ((exact && !isPattern(word, folder)) || (folder.owns(path) && folder.stat(path)))
        return isRooted ? folder.inOwnSpelling(path) : path;
    }
    if (OWN_VARIABLE.test(word)) return USERS;
    // The folder's own path may hold any character.
    const top = word.startsWith(folder.boundary) ? folder.boundary : '';
    const pattern =
      top +
      word
        .slice(top.length)
        .replace(/^~/, () => folder.host.home)
        .replace(UNKNOWN_PARTS, GAP);
    return isRooted || pattern.startsWith('\0') ? pattern : `${cwd}/${pattern}`;
  }

  /** The file or directory of the folder's that a word names. */
  ownPath(word: string): string | undefined {
    const path = word === '' || word.length > 1024 || word.includes('\n') ? GAP : this.path(word);
    return !isComputed(path) && this.folder.owns(path) && this.folder.stat(path) ? path : undefined;
  }

  /** The values of a variable. One that no step sets is the user's own. */
  variable(name: string): string[] {
    if (name === 'PWD') return [this.place.cwd];
    const values = [...this.binding.variables.get(name)];
    if (values.length > 0) return values;
    if (name === 'HOME' || name === 'USERPROFILE') return ['~'];
    return [/^(?!(_|REPLY|OPTARG|MAPFILE|OLDPWD|BASH_\w+)$)[A-Z_][A-Z\d_]*$/.test(name) ? USERS : GAP];
  }

  /** The texts that come of putting the variables' values in for their references. */
  readonly filled = (text: string): string[] => {
    if (!isComputed(text)) return [text];
    const valuesOf = (piece: string): string[] => (/\w/.test(piece) ? this.variable(piece) : [`\0${piece}\0`]);
    return joined(text.split(/\0(\??|\w+)\0/).map((piece, index) => (index % 2 === 0 ? [piece] : valuesOf(piece))));
  };

  /** This place, and wherever else the launch may have moved to. */
  everywhere(): Site[] {
    return unique([this.place.cwd, ...this.binding.variables.get(MOVED_TO)]).map((cwd) => this.with({ cwd }));
  }

  mayMoveTo(directory: string): void {
    const { cwd } = this.at(directory).place;
    if (isComputed(cwd) || this.folder.peek(cwd)) this.binding.variables.add(MOVED_TO, cwd);
  }

  /** These texts matter only in a launch that runs a computed command. */
  handsOn(texts: () => readonly string[], kind: Steps['handedOn'][1]): void {
    if (!this.place.isSupposed) this.binding.notes.each(COMPUTED_COMMAND, () => this.follow('handedOn', texts(), kind));
  }

  writes(word: string): void {
    const path = this.path(word);
    for (const key of [path, this.anywhere(path)]) this.binding.notes.note(written(key));
  }

  /** What a launch writes and then runs can be made of any of the project's files. */
  runsIfWritten(path: string): void {
    for (const key of [this.anywhere(path), ...this.folder.ancestors(path).slice(1)])
      this.binding.notes.each(written(key), () => this.follow('widely', GAP, { evaluates: true }));
  }

  private anywhere(path: string): string {
    return `**/${this.folder.paths.basename(path)}`;
  }
}
