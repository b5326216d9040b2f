// The commands of a shell script. Every branch counts, and so does every function, whether or not it is called.

import type { Assignment, Command, HereDocBody, Redirection, SyntaxNode, Word, WordPart } from 'unbash';
import { repositoryAround } from '../../git/repositories.ts';
import { likelyTop } from '../../lookup/project.ts';
import { PastLimit } from '../../model/budget.ts';
import { isRecord, MOST_COMBINATIONS, unique } from '../../model/collections.ts';
import { memoize } from '../../model/memoize.ts';
import { BREAK, parseShell, shellReadings, spaced } from '../../syntax/shell.ts';
import { startsCode } from '../commands/command.ts';
import { bindVariable, isEnvFile } from '../commands/environment.ts';
import { filesOnPath } from '../commands/program-file.ts';
import { STARTING_OPTIONS } from '../commands/utilities.ts';
import { LOADS_NOTHING } from '../site/closed-lists.ts';
import { isCompiledSource } from '../site/code-files.ts';
import { SEARCHED } from '../site/search-paths.ts';
import type { Run, Site } from '../site/site.ts';
import { COMPUTED_NAME, shellFunction } from '../site/variables.ts';
import { choices, GAP, isComputed, joined, USERS, withGaps, withStandIns } from '../site/words.ts';

/** What these print is not the folder's text: it comes from the network, or sets a tool's variables. */
const PRINTS_NO_CODE =
  /^(curl|wget) (?!.*file:)|^ssh-agent|^[\w./~-]+ (activate|env|init|shellenv|hook|hook-env|export)(?= |$)(?<!^(echo|cat|printf) .*)/s;

const SETS_BY_NAME = /\b(printf -v "?\$|(local|declare|typeset) -\w*n |read( -\w+){0,5} "?\$|eval "?\$\{?\w+\}?=)/;

/** These change what a name or a path leads to. Most are zsh's, whose scripts are read as bash. */
const NOT_UNDERSTOOD = /\$\w+:[AahtrP]\b|\$\{[=~^(]|(^|;)[ \t]*(autoload |setopt .{0,99}cd)|\bCDPATH=["']?[\w./$]/m;

/** Without comments and messages. */
const wordsIn = (code: string): string[] => code.replace(/\s#.*|"[^"$\n]*"/g, '').split(/[\s;&|(){}]+/);

export function bindShell(site: Site, text: string, run: Run): void {
  shellReadings(withStandIns(text)).forEach((reading, index) => {
    const { script, excess } = parseShell(reading, text === site.place.loader?.text ? site.place.loader : undefined);
    if (excess) throw new PastLimit(excess);
    if (SETS_BY_NAME.test(reading)) site.binding.notes.note(COMPUTED_NAME);
    if (NOT_UNDERSTOOD.test(reading) && !site.place.isGuess) site.follow('widely', GAP, { language: 'shell' });
    if (script.errors?.length && index === 0 && !site.place.isGuess) site.follow('widely', GAP);
    new Script(site, run, reading).walkAll(script);
  });
}

class Script {
  /** Where the next command may run. */
  private directories: string[];
  private readonly visited = new Set<string>();
  /** Functions and traps, which can run at any point. */
  private readonly later: (() => void)[] = [];
  /** Where a function of one of these names is defined later, the program of that name has run already. */
  private readonly called = new Set<string>();
  private readonly siteIn = memoize((cwd: string) => this.site.with({ cwd }));
  private isRepeated: boolean;
  private isOptional = false;
  /** The files that the next command gets as its input, through `<` or from `cat`. */
  private fed: readonly string[] = [];
  private args: readonly string[] | undefined;
  /** What the script has words split at and joined by, besides white space. */
  private readonly separators: readonly string[];

  constructor(
    private readonly site: Site,
    private readonly run: Run,
    private readonly text: string,
  ) {
    this.directories = site.everywhere().map(({ place }) => place.cwd);
    this.isRepeated = run.isShared === true;
    this.args = /\b(shift|set +(--|[^-+]))/.test(text) ? undefined : (run.args ?? []);
    this.separators = unique(
      Array.from(text.matchAll(/\bIFS=['"]?([,:;|])['"]?[ \t]*(?=[;\n])/g), ([, mark = '']) => mark),
    );
  }

  walkAll(script: SyntaxNode): void {
    this.walk(script, this.run.stdin);
    [this.args, this.isRepeated] = [undefined, true];
    this.directories = unique([...this.site.everywhere().map(({ place }) => place.cwd), ...this.visited]);
    for (const action of this.later) action();
  }

  private get self(): string {
    return this.run.args?.[0] ?? GAP;
  }

  private get sites(): Site[] {
    return this.directories.map(this.siteIn);
  }

  /** Gives what the node can print. */
  private walk(node: SyntaxNode, stdin: string | undefined): string[] {
    this.site.binding.budget.spend(1, 'syntax');
    const all = (nodes: readonly SyntaxNode[], walk = (each: SyntaxNode, _index: number) => this.walk(each, stdin)) =>
      nodes.map(walk).filter(({ length }) => length > 0);
    const only = ([first = [], other]: string[][]): string[] => (other ? [GAP] : first);
    switch (node.type) {
      case 'Command':
        return this.command(node, stdin);
      case 'Statement': {
        const { fed } = this;
        const output = node.background ? this.apart(node.command, stdin) : this.walk(node.command, stdin);
        this.fed = fed;
        return output;
      }
      case 'Script':
        return only(all(node.commands));
      case 'CompoundList':
        return this.maybe(() => only(all(node.commands)));
      case 'AndOr': {
        const outputs = all(node.commands, (each, index) =>
          index === 0 ? this.walk(each, stdin) : this.maybe(() => this.walk(each, stdin)),
        );
        return node.operators.includes('&&') ? only(outputs) : outputs.flat();
      }
      case 'Pipeline':
        return node.commands.reduce(
          (input: string[], stage, index) =>
            this.maybe(() => this.walk(stage, index === 0 ? stdin : input.length === 1 ? input[0] : GAP)),
          [],
        );
      case 'Subshell':
        return this.apart(node.body, stdin);
      case 'Redirected':
        return this.walk(node.command, this.redirect(node.redirects, stdin));
      case 'Function': {
        const name = node.name.value;
        // One that wraps the program of its own name must not hide that program.
        if (!this.called.has(name) && !wordsIn(this.text.slice(node.body.pos, node.body.end)).includes(name))
          this.site.binding.variables.note(shellFunction(name), this.isOptional ? '' : this.self);
        this.later.push(() => this.walk(node.body, GAP));
        return [];
      }
      case 'Word':
        return this.texts(node);
      case 'ArithmeticCommandExpansion':
        return node.script ? this.apart(node.script, stdin) : [];
      default: {
        const { isRepeated } = this;
        this.isRepeated ||= /For$|^While$|^Select$/.test(node.type);
        if (node.type === 'For' || node.type === 'Select')
          this.set(node.name.value, node.wordlist?.flatMap((word) => this.fields(word).flat()) ?? [GAP]);
        // The parser computes some members lazily, so they are not own properties.
        const { expression, parts } = node as { expression?: unknown; parts?: unknown };
        all(
          unique([expression, parts, ...Object.values(node)].flat()).filter(
            (child): child is SyntaxNode => isRecord(child) && 'type' in child,
          ),
        );
        this.isRepeated = isRepeated;
        return [GAP];
      }
    }
  }

  /** What follows sees it either done or not. */
  private maybe(walk: () => string[]): string[] {
    const { directories, isOptional } = this;
    this.isOptional = true;
    const output = walk();
    const after = unique([...directories, ...this.directories]);
    [this.directories, this.isOptional] = [after.length > MOST_COMBINATIONS ? [GAP] : after, isOptional];
    return output;
  }

  /** A subshell's `cd` ends with it. */
  private apart(node: SyntaxNode, stdin: string | undefined): string[] {
    const { directories, isRepeated } = this;
    this.isRepeated = false;
    const output = this.site.binding.budget.nested(() => this.walk(node, stdin));
    [this.directories, this.isRepeated] = [directories, isRepeated];
    return output;
  }

  private set(name: string, values: readonly string[]): void {
    for (const site of this.sites) for (const text of values) bindVariable(site, name, text);
  }

  private export(name: string): void {
    const sites = SEARCHED.test(name) ? [] : this.sites;
    this.site.binding.variables.each(name, (value) => sites.forEach((site) => site.follow('exported', name, value)));
  }

  private assign({ name, value, append, index }: Assignment, isForOneCommand = false): string {
    const itemOf = (word: Word): string[] => this.texts(word).map((text) => text.replace(/^\[[^\]]*\]=/, ''));
    const values = value.type === 'Word' ? this.texts(value).map(spaced) : joined(value.elements.map(itemOf), BREAK);
    if (index) this.texts(index);
    // Where it may be skipped, the variable may also stay empty.
    const mayStayEmpty = this.isOptional && !isForOneCommand;
    const isFirst = mayStayEmpty && !this.site.binding.variables.has(name) && !SEARCHED.test(name);
    this.set(name, append || index ? [...values, GAP] : isFirst ? [...values, ''] : values);
    if (isForOneCommand) this.export(name);
    // In zsh this list is the search path.
    if (name === 'path' && value.type !== 'Word')
      this.set('PATH', value.elements.filter(({ text }) => !text.includes('path')).flatMap(itemOf));
    // A command that is built up word by word keeps its program.
    const separator = value.type === 'Word' ? values[0]?.match(/^ /)?.[0] : BREAK;
    if (append && separator)
      this.site.binding.variables.each(
        name,
        (text) => /^\w[^\0]*$/.test(text) && this.set(name, [text + separator + GAP]),
      );
    return name;
  }

  /** Gives the command's input. */
  private redirect(redirects: readonly Redirection[], stdin: string | undefined): string | undefined {
    return redirects.reduce((input, redirect) => {
      const word = redirect.type === 'HereDoc' ? redirect.body : redirect.target;
      const texts = word ? this.texts(word) : [];
      if (redirect.type !== 'Redirect') return texts.length === 1 ? texts[0] : GAP;
      for (const site of this.sites)
        for (const file of texts.filter((text) => !/^(\d|-|\/dev\/\w+)$/.test(text)))
          if (redirect.operator.includes('>')) site.writes(file);
          else if (isEnvFile(file)) site.follow('envFile', site.path(file));
          else this.noteInput([file]);
      return redirect.operator.startsWith('<') && texts[0] !== '/dev/null' ? GAP : input;
    }, stdin);
  }

  private command(node: Command, outer: string | undefined): string[] {
    for (const item of node.prefix) if (item.type === 'Assignment') this.assign(item, node.name !== undefined);
    const fields = [...(node.name ? [node.name] : []), ...node.args].map((word) =>
      word.type === 'Word' ? this.fields(word) : [[this.assign(word)]],
    );
    const stdin = this.redirect(node.redirects, outer);
    const lines = choices(fields, [GAP])
      .map((line) => line.flat())
      .map((line) => (/^(builtin|command)$/.test(line[0] ?? '') && /^[^-]/.test(line[1] ?? '') ? line.slice(1) : line));
    const moves = ([name = '']: readonly string[]): boolean => /^(cd|pushd|popd)$/.test(name);
    const others = lines.filter((line) => !moves(line));
    const shell = node.name?.value === 'command' ? undefined : this.self;
    const output = this.sites.flatMap((site) => others.flatMap((line) => this.simple(site, line, stdin, shell)));
    const targets = lines
      .filter(moves)
      .map((line) => line.slice(1).find((word) => !/^-./.test(word)) ?? (line[0] === 'cd' ? '~' : '-'));
    if (targets.length > 0) this.move(others.length > 0 ? [...targets, '.'] : targets);
    return unique(output);
  }

  private move(targets: readonly string[]): void {
    const { folder } = this.site;
    for (const directory of this.directories) this.visited.add(directory);
    const moved = this.sites.flatMap((site) =>
      targets.flatMap((target) => {
        if (target === '-') return [...this.visited];
        if (this.isRepeated) site.mayMoveTo(target);
        const { cwd } = site.at(target).place;
        // Where the directory is missing, the script goes on without having moved.
        return isComputed(cwd) || !folder.owns(cwd) || folder.isDirectory(cwd) ? cwd : [cwd, site.place.cwd];
      }),
    );
    this.directories = unique(moved).length > MOST_COMBINATIONS ? [GAP] : unique(moved);
    for (const directory of this.directories) this.visited.add(directory);
  }

  private simple(site: Site, words: readonly string[], stdin: string | undefined, shell?: string): string[] {
    const [name, ...args] = words;
    const operands = args.filter((word) => !/^-./.test(word));
    const [first = ''] = operands;
    const { self } = this;
    const shared = {
      language: 'shell',
      args: [self, ...(this.args?.slice(1) ?? [GAP])],
      stdin,
      isShared: true,
    } as const;
    if (name === undefined) return [];
    this.called.add(name);
    if (name === 'eval') site.follow('code', args.join(' '), shared);
    else if (name === 'trap' || name === 'alias') {
      const code = first.replace(name === 'alias' ? /^[^=]*=/ : /^-$/, '');
      this.later.push(() => this.sites.forEach((each) => each.follow('code', code, shared)));
    } else if (/^(source|\.|source_env\w*)$/.test(name)) {
      const own = operands.length > 1 ? { ...shared, args: [self, ...operands.slice(1)] } : shared;
      for (const file of [first, ...(first.includes('/') ? [] : filesOnPath(site, first))])
        site.follow('script', file, own);
      if (name.startsWith('source_env')) site.follow('config', site.path(`${first}/.envrc`));
      // A virtual environment's script puts its programs first on the search path.
      if (/venv\/(bin|Scripts)\/activate$/.test(first)) this.set('PATH', [`${first}/..`]);
    } else if (name === 'PATH_add') this.set('PATH', operands);
    else {
      const setsUnknown =
        /^(read|mapfile|readarray|getopts|let)$/.test(name) ||
        /^(printf -v|(declare|local|typeset) -\w*n)/.test(words.join(' '));
      for (const word of setsUnknown ? operands.filter((each) => /^\w+$/.test(each)) : []) this.set(word, [GAP]);
      for (const [key, value] of name === 'export' ? operands.map((word) => word.split(/=(.*)/s)) : []) {
        if (key && value !== undefined) this.set(key, [value]);
        if (key) this.export(key);
      }
      // Most lines of a script only print or test, and one step can stand for them all.
      const mayStart = startsCode(name) || STARTING_OPTIONS.has(name);
      const isPlain =
        LOADS_NOTHING.has(name) && !mayStart && !args.some((word) => /env|:\/\/|^(node|python|\w*sh)/.test(word));
      if (isPlain && site.place.loader) site.follow('command', [name, GAP]);
      else site.follow('command', words, stdin, shell);
      if (name === 'cat') this.noteInput(operands);
      else if (stdin === GAP && !mayStart && !LOADS_NOTHING.has(name)) this.feed(site, args);
    }
    return this.output(site, name, args, operands);
  }

  private noteInput(files: readonly string[]): void {
    this.fed = [...this.fed.slice(-MOST_COMBINATIONS), ...files];
  }

  /** An unknown program may do with its input what it does with a file that it is given. */
  private feed(site: Site, args: readonly string[]): void {
    const paths = this.fed.flatMap((file) => site.ownPath(file) ?? []);
    site.binding.budget.spend(this.fed.length, 'tokens');
    for (const path of paths) site.with({ config: 'runs' }).follow('operand', path, !args.includes('-'));
    const sources = this.fed.filter(isCompiledSource).map((file) => site.path(file));
    for (const pattern of sources.filter(isComputed)) site.follow('widely', pattern, { isGuess: true });
  }

  /** The few commands by which a script finds a path. Whatever any other prints is a gap. */
  private output(site: Site, name: string, args: readonly string[], [first = '', other]: readonly string[]): string[] {
    const { folder, place } = site;
    const line = [name, ...args].join(' ');
    if (/^(true|:|exit|test|\[|export|local|set)$/.test(name)) return [];
    if (name === 'pwd') return [place.cwd];
    if (name === 'echo' && !/^-|\\/.test(args.join(' '))) return [args.join(' ')];
    if (other === undefined && !isComputed(first)) {
      if (name === 'dirname' || name === 'basename') return [folder.paths[name](first)];
      if (/^(realpath|readlink -[fe]) /.test(line))
        return [site.ownPath(first) ? (folder.realPath(site.path(first)) ?? GAP) : site.path(first)];
      if (/^(which|command -v) /.test(line))
        return [first, ...filesOnPath(site, first).filter((file) => !isComputed(file))];
    }
    if (/^git (-C \S+ )?rev-parse --show-toplevel$/.test(line))
      return [repositoryAround(folder, site.directory)?.workTree ?? likelyTop(folder)];
    return [PRINTS_NO_CODE.test(line) && !(name.includes('/') && site.ownPath(name)) ? USERS : GAP];
  }

  /** The arguments that a word becomes, for each value that it can have. */
  private fields(word: Word): string[][] {
    const keepsEmpty = /["']/.test(word.text) && !word.text.includes('@');
    return this.texts(word).map((text) => text.split(BREAK).filter((field) => keepsEmpty || field !== ''));
  }

  private texts(word: Word | HereDocBody): string[] {
    this.site.binding.budget.spend(word.text.length, 'characters');
    if (!word.parts) return [withGaps(word.type === 'Word' ? word.value : word.text)];
    const splits = (part: WordPart): boolean => word.type === 'Word' && part.type.endsWith('Expansion');
    return joined(
      word.parts.map((part, index, all) =>
        this.partBefore(part, all[index + 1]).flatMap((text) => (splits(part) ? this.split(text) : text)),
      ),
    );
  }

  /** The folder's own path may hold a space, and its author did not mean to split there. */
  private split(text: string): string[] {
    const { boundary } = this.site.folder;
    const at = (separator: string | RegExp): string =>
      text
        .split(boundary)
        .map((piece) => piece.replaceAll(separator, BREAK))
        .join(boundary);
    return unique([/\s+/g, ...this.separators].map(at));
  }

  /** Order and scope are not followed, so a variable that puts a directory before a name may be unset here. */
  private partBefore(part: WordPart, next: WordPart | undefined): string[] {
    const texts = this.part(part);
    const isPrefix = part.type === 'ParameterExpansion' && /^\w/.test(next?.text ?? '');
    return isPrefix && texts.some((text) => text.endsWith('/')) ? [...texts, ''] : texts;
  }

  private part(part: WordPart): string[] {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted')
      return [withGaps(part.value)];
    if (part.type === 'DoubleQuoted')
      return joined(part.parts.map((each, index, all) => this.partBefore(each, all[index + 1])));
    if (part.type === 'SimpleExpansion') return this.variable(part.text.slice(1));
    if (part.type === 'CommandExpansion' || part.type === 'ProcessSubstitution') {
      const output = part.script ? this.apart(part.script, this.run.stdin) : [GAP];
      if (part.type === 'ProcessSubstitution') return [output.join() === USERS ? '/dev/fd/63' : GAP];
      return output.length > 0 ? output : [''];
    }
    if (part.type !== 'ParameterExpansion') return this.walk(part, undefined);
    const { parameter, operation, index, prefix } = part;
    const values = this.variable(parameter, index?.text === '@');
    const isWhole = !prefix && (!index || (parameter === 'BASH_SOURCE' && index.text === '0'));
    if (operation?.type === 'Default' && operation.operator.endsWith('?')) this.texts(operation.operand);
    if (isWhole && (!operation || operation.operator.endsWith('?'))) return values;
    if (isWhole && operation?.type === 'Default' && /[-=]$/.test(operation.operator)) {
      const fallback = this.texts(operation.operand);
      if (operation.operator.endsWith('=')) this.set(parameter, fallback.map(spaced));
      return unique([
        ...values.filter((value) => value !== '' && (value !== USERS || fallback.join() === '')),
        ...fallback,
      ]);
    }
    if (isWhole && operation?.type === 'Default') return ['', ...this.texts(operation.operand)];
    if (isWhole && part.text.endsWith('%/*}'))
      return values.map((value) => (isComputed(value) ? GAP : this.site.folder.paths.dirname(value)));
    if (!prefix && !operation && /^[@*]$/.test(index?.text ?? '')) return values;
    return this.walk(part, undefined);
  }

  private variable(name: string, keepsItems = false): string[] {
    const { args, run, site } = this;
    if (name === '0') return [run.args?.[0] ?? 'sh'];
    if (name === 'BASH_SOURCE') return [site.place.loader?.path ?? GAP];
    if (name === 'SHELL' || name === 'BASH')
      return site.variable(name).map((value) => (value === USERS ? 'sh' : value));
    if (name === 'PWD') return this.directories;
    // A client gives a script no more arguments than it declares, and git gives a hook none that are the folder's.
    if (/^[1-9]$/.test(name)) return [args ? (args[Number(name)] ?? '') : GAP];
    const values = /^[@*]$/.test(name) ? [args?.slice(1).join(BREAK) ?? GAP] : site.variable(name);
    if (keepsItems || name === '@') return values;
    // A list by its bare name is its first item in bash, and all of them in zsh.
    const readings = (items: string[]): string[] => [
      ...(name === '*' ? [] : items.slice(0, 1)),
      ...[' ', ...this.separators].map((mark) => items.join(mark)),
    ];
    return unique(values.flatMap((value) => readings(value.split(BREAK))));
  }
}
