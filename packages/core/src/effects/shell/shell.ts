// Walks a shell script through every branch, and follows data through pipes, variables and files.

import type { AndOr, Command, If, ParsedScript, SyntaxNode } from 'unbash';
import { PastLimit } from '../../model/budget.ts';
import { combinations, groupBy } from '../../model/collections.ts';
import { memoizeWeakly } from '../../model/memoize.ts';
import { parseShell } from '../../syntax/shell.ts';
import type { Code, Process, Trace } from '../process/process.ts';
import { concat, derived, derivedFrom, type Input, literal, optionsOf, type Value } from '../process/values.ts';
import { anyOutput, type Branch, hasMovedOn, oneOf, resume, SKIPPED, type State, stateOf } from './branches.ts';
import { runBuiltin } from './builtins.ts';
import { redirected } from './redirections.ts';
import { setArguments, Words } from './words.ts';

interface ShellFunction {
  readonly shell: Shell;
  readonly body: SyntaxNode;
  /** It may return early or keep its variables to itself, so what it sets may not reach its caller. */
  readonly mayLeaveNoTrace: boolean;
  isCalled: boolean;
  isRunning: boolean;
}

/** The functions of each running shell. A sourced file and `eval` share those of their caller. */
const running = memoizeWeakly((_trace: Trace): Map<string, ShellFunction>[] => []);

/** A loop over more words than this is walked once, for any of them. */
const MOST_ROUNDS = 12;

export function runShell(process: Process, code: Code): Value {
  const [self, ...args] = code.args ?? [];
  const stack = running(process.trace);
  const shared = code.sourced ? stack.at(-1) : undefined;
  const functions = shared ?? new Map<string, ShellFunction>();
  // Whether a variable is exported can be the user's doing, so only a download is taken not to get through.
  for (const [name, value] of shared ? [] : process.variables)
    if (value.isUnexported && value.payload) process.variables.delete(name);
  const callersFile = process.variables.get('BASH_SOURCE');
  if (self) process.variables.set('BASH_SOURCE', self);
  if (self && !code.sourced) process.variables.set('0', self);
  const restore = shared && args.length === 0 ? undefined : setArguments(process, code.args && args);

  stack.push(functions);
  const shell = new Shell(code, functions);
  const { script, excess } = parseShell(code.text, code.source);
  const output = shell.script(script, process, code.stdin);
  if (excess) throw new PastLimit(excess);
  // A trap or another script may call a function, but only a computed name can call one that a line names just once.
  const hasUncalled = !shared && [...functions.values()].some(({ isCalled }) => !isCalled);
  const isAllSeen = hasUncalled && !code.source && !process.trace.effects.some(({ type }) => type === 'unknown');
  const namedOnce = isAllSeen ? wordsUsedOnce(code.text) : undefined;
  for (const [name, definition] of shared ? [] : functions) {
    const isDead = namedOnce?.has(name) && !name.startsWith('command_not');
    if (!definition.isCalled && !isDead) definition.shell.call(definition, undefined, process.fork(), undefined);
  }
  stack.pop();
  restore?.();
  if (callersFile) process.variables.set('BASH_SOURCE', callersFile);
  return output;
}

function wordsUsedOnce(text: string): Set<string> {
  const groups = groupBy(text.split(/[^\w:.-]+/), (word) => word);
  return new Set(groups.flatMap((group) => (group.length === 1 ? group : [])));
}

/** Whether the shell ends with this, so that nothing after it sees what it did. */
function exits(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'Command') return node.name?.value === 'exit';
  if (node?.type === 'Statement') return exits(node.command);
  if (node?.type === 'BraceGroup') return exits(node.body);
  return node?.type === 'CompoundList' && exits(node.commands.at(-1));
}

class Shell {
  private readonly words = new Words((script, process, stdin) =>
    process.trace.budget.nested(() => this.script(script, process.fork(), stdin)),
  );
  private readonly mayExportAll: boolean;
  private readonly mayReplaceBuiltins: boolean;
  private depth = 0;

  constructor(
    private readonly code: Code,
    private readonly functions: Map<string, ShellFunction>,
  ) {
    this.mayExportAll = /\bset +-\w*a|allexport/.test(code.text);
    this.mayReplaceBuiltins = /\b(alias|enable)\b|\b(exit|true|false) *\(|\bfunction +(exit|true|false)\b/.test(
      code.text,
    );
  }

  script(script: ParsedScript, process: Process, stdin: Input): Value {
    if (script.errors?.length) {
      const cause = this.code.text.includes('\r\n') ? ' with its Windows line endings' : '';
      process.emit({ type: 'unknown', reason: `part of it is not valid shell${cause}` });
    }
    return this.sequence(script.commands, process, stdin);
  }

  call(definition: ShellFunction, args: readonly Value[] | undefined, process: Process, stdin: Input): Value {
    definition.isCalled = true;
    // A logging helper called a thousand times needs judging only as often as its input differs in kind.
    const given = args?.map(({ text, payload }) => [text, payload]);
    const isNew = process.trace.isNew(this.code.source?.path, definition.body.pos, given, stdin?.payload);
    if (this.code.source && !isNew && this.depth > 2) return derived(stdin, ...(args ?? []));

    definition.isRunning = true;
    this.depth++;
    const before = definition.mayLeaveNoTrace ? [stateOf(process)] : [];
    const restore = setArguments(process, args);
    const output = this.node(definition.body, process, stdin);
    restore();
    if (before[0]) resume(process, [{ ...before[0], written: process.trace.written }, stateOf(process)]);
    this.depth--;
    definition.isRunning = false;
    return output;
  }

  private sequence(nodes: readonly SyntaxNode[], process: Process, stdin: Input): Value {
    const end = nodes.findIndex((node) => this.isPlain(node, /^exit$/));
    return concat(nodes.slice(0, end + 1 || undefined).map((node) => this.node(node, process, stdin)));
  }

  private node(node: SyntaxNode, process: Process, stdin: Input): Value {
    process.trace.budget.spend(1, 'syntax');
    switch (node.type) {
      case 'Statement':
        return this.node(node.command, process, stdin);
      case 'Command':
        return this.command(node, process, stdin);
      case 'Pipeline':
        return node.commands.reduce((input, stage) => this.node(stage, process.fork(), input), stdin) ?? literal('');
      case 'AndOr':
        return this.andOr(node, process, stdin);
      case 'CompoundList':
        return this.sequence(node.commands, process, stdin);
      case 'Subshell':
        return this.node(node.body, process.fork(), stdin);
      case 'BraceGroup':
      case 'Coproc':
        return this.node(node.body, process, stdin);
      case 'If':
        return this.conditional(node, process, stdin);
      case 'While':
        return this.repeat(process, () => this.sequence([node.clause, node.body], process, stdin));
      case 'ArithmeticFor':
        return this.repeat(process, () => this.node(node.body, process, stdin));
      case 'For':
      case 'Select': {
        const items = node.wordlist?.flatMap((word) => this.words.fields(word, process, stdin).flat());
        return this.loop(node.name.value, items, node.body, process, stdin);
      }
      case 'Case':
        this.words.substitutionsIn([node.word, node.items.map(({ pattern }) => pattern)], process, stdin);
        return oneOf(process, [SKIPPED, ...node.items.map(({ body }) => this.branch(body, process, stdin))]);
      case 'Redirected':
        return redirected(this.words, node.redirects, process, stdin, (input) =>
          this.node(node.command, process, input),
        );
      case 'Function':
        this.define(node.name.value, node.body, process);
        return literal('');
      default:
        this.words.substitutionsIn(node, process, stdin);
        return literal('');
    }
  }

  /** A built-in by itself, which nothing in the script has replaced, and so does the same on every run. */
  private isPlain(node: SyntaxNode | undefined, names: RegExp): boolean {
    if (node?.type === 'Statement') return !node.background && this.isPlain(node.command, names);
    if (node?.type === 'CompoundList') return node.commands.length === 1 && this.isPlain(node.commands[0], names);
    const name = node?.type === 'Command' && node.redirects.length === 0 ? (node.name?.text ?? '') : '';
    return names.test(name) && !this.functions.has(name) && !this.mayReplaceBuiltins;
  }

  private define(name: string, body: SyntaxNode, process: Process): void {
    const earlier = this.functions.get(name);
    // Which of two definitions counts may depend on a branch.
    if (earlier && earlier.body !== body && !earlier.isRunning)
      earlier.shell.call(earlier, undefined, process.fork(), undefined);
    const mayLeaveNoTrace = /\b(local|declare|typeset|return)\b/.test(this.code.text.slice(body.pos, body.end));
    this.functions.set(name, { shell: this, body, mayLeaveNoTrace, isCalled: false, isRunning: false });
  }

  private branch(body: SyntaxNode, process: Process, stdin: Input): Branch {
    return { run: () => this.node(body, process, stdin), leaves: exits(body) };
  }

  private conditional(node: If, process: Process, stdin: Input): Value {
    const tests = this.sequence([node.clause, ...node.elif.map(({ clause }) => clause)], process, stdin);
    const bodies = [node.then, ...node.elif.map(({ then }) => then), ...(node.else ? [node.else] : [])];
    if (this.isPlain(node.clause, /^true$/)) return this.node(node.then, process, stdin);
    const branches = bodies
      .slice(Number(this.isPlain(node.clause, /^false$/)))
      .map((body) => this.branch(body, process, stdin));
    return concat([tests, oneOf(process, node.else ? branches : [SKIPPED, ...branches])]);
  }

  /** What follows `&&` sees all before it done. What follows `||` may see any of it undone. */
  private andOr({ commands, operators }: AndOr, process: Process, stdin: Input): Value {
    const start = operators.includes('||') ? [stateOf(process)] : [];
    const ends: State[] = [];
    const outputs: Value[][] = [[]];
    // After `false`, nothing runs until the next `||`, and after `true` until the next `&&`.
    const skipped = this.isPlain(commands[0], /^false$/) ? '&&' : this.isPlain(commands[0], /^true$/) && '||';
    const resumesAt = 1 + [...operators, undefined].findIndex((operator) => operator !== skipped);
    commands.forEach((command, index) => {
      if (index > 0 && index < resumesAt) return;
      if (operators[index - 1] === '||') {
        resume(process, [...start, ...ends]);
        outputs.push([]);
      }
      const { written } = stateOf(process);
      outputs.at(-1)?.push(this.node(command, process, stdin));
      // Only a download that failed ends the list here, and that has left nothing to run.
      const goesOn =
        operators[index] === '&&' && command.type === 'Command' && /^(curl|wget)$/.test(command.name?.value ?? '');
      if (!exits(command)) ends.push({ ...stateOf(process), ...(goesOn && { written }) });
    });
    resume(process, ends);
    return anyOutput(outputs.map((run) => concat(run)));
  }

  /** Rounds of which there may be any number. A second one sees what the first changed. */
  private repeat(process: Process, round: () => Value): Value {
    const start = stateOf(process);
    const output = round();
    const again = hasMovedOn(process, start);
    resume(process, [start, stateOf(process)]);
    if (!again) return output;
    const second = stateOf(process);
    const later = round();
    // What still changes will go on changing.
    for (const [name, value] of process.variables) {
      const seen = second.variables.get(name);
      const isNew = seen && !optionsOf(seen).some(({ text }) => text === value.text);
      if (isNew) process.variables.set(name, { ...derived(seen, value), text: `$${name}` });
    }
    resume(process, [second, stateOf(process)]);
    return derived(output, later);
  }

  private loop(name: string, items: Value[] | undefined, body: SyntaxNode, process: Process, stdin: Input): Value {
    const round = (item: Value): Value => {
      process.variables.set(name, item);
      return this.node(body, process, stdin);
    };
    if (!items || items.length > MOST_ROUNDS)
      return this.repeat(process, () => round({ ...derivedFrom(items ?? []), text: `$${name}` }));
    // Any round may be the last, through `break`.
    const ends: State[] = [];
    const outputs = items.map((item) => {
      const output = round(item);
      ends.push(stateOf(process));
      return output;
    });
    resume(process, ends);
    return concat(outputs);
  }

  private command(node: Command, shell: Process, stdin: Input): Value {
    const { source } = this.code;
    if (source) shell.origin = { at: shell.origin.at, via: source.span(node.pos, node.end - node.pos) };
    const words = [...(node.name ? [node.name] : []), ...node.args].map((word) =>
      word.type === 'Word' ? this.words.fields(word, shell, stdin) : [[this.words.declared(word, shell, stdin)]],
    );
    // Assignments in front of a command are for that command alone.
    const scoped = node.name !== undefined && node.prefix.some(({ type }) => type === 'Assignment');
    const process = scoped ? shell.fork() : shell;
    for (const item of node.prefix.filter((each) => each.type === 'Assignment')) {
      const earlier = process.variables.get(item.name);
      const isUnexported = !scoped && (earlier ? earlier.isUnexported : !this.mayExportAll);
      // In Node 20, an object that starts with a spread and gains a key takes a hidden class of its own.
      process.set(item.name, Object.assign({}, this.words.assigned(item, process, stdin), { isUnexported }));
    }

    const run = ([program, ...args]: readonly Value[], input: Input): Value => {
      if (!program) return node.redirects.length > 0 ? (input ?? literal('')) : literal('');
      const definition = this.functions.get(program.text);
      if (definition && !definition.isRunning) return definition.shell.call(definition, args, process, input);
      // `read` is all but always given its own IFS, and sets the shell's variables all the same.
      const owner = program.text === 'read' ? shell : process;
      const output = runBuiltin({ name: program.text, args, stdin: input, process: owner });
      return output ?? process.run([program, ...args], input);
    };
    const lines = combinations(words)?.map((line) => line.flat()) ?? [
      words.flatMap(([first = [], other]) => (other ? first.map((word) => ({ ...word, known: false })) : first)),
    ];
    const branches = (input: Input): Branch[] => lines.map((line) => ({ run: () => run(line, input) }));
    return redirected(this.words, node.redirects, process, stdin, (input) => oneOf(process, branches(input)));
  }
}
