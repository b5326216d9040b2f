// Walks a shell script as if every branch ran, and follows data through pipes, variables and files.
import {
  type Command,
  type ParsedScript,
  parse,
  type Redirection,
  type Function as ShellFunction,
  type SyntaxNode,
} from 'unbash';
import { hostOf } from '../../text/hosts.ts';
import { concat, derived, literal, type Value } from '../process/effects.ts';
import type { Code, Process } from '../process/process.ts';
import { runBuiltin } from './builtins.ts';
import { Words } from './words.ts';

export function runShell(process: Process, code: Code): Value {
  const [self] = code.args ?? [];
  if (self) process.variables.set('BASH_SOURCE', self);
  if (self && !code.sourced) process.variables.set('0', self);
  const shell = new Shell(code, process);
  // Shells drop NUL bytes.
  const output = shell.script(
    parse(code.text.includes('\0') ? code.text.replaceAll('\0', '') : code.text),
    process,
    code.stdin,
  );
  shell.runUncalledFunctions();
  return output;
}

class Shell {
  private readonly functions = new Map<string, ShellFunction>();
  private readonly uncalled = new Set<ShellFunction>();
  private readonly running = new Set<ShellFunction>();
  private readonly words: Words;

  constructor(
    private readonly code: Code,
    private readonly main: Process,
  ) {
    this.words = new Words(code.args?.slice(1), (script, process, stdin) =>
      process.trace.budget.nested(() => this.script(script, process.fork(), stdin)),
    );
  }

  script(script: ParsedScript, process: Process, stdin: Value | undefined): Value {
    if (script.errors?.length) process.emit({ type: 'unknown', reason: 'part of it is not valid shell' });
    return this.sequence(script.commands, process, stdin);
  }

  /** A trap or another script may call them. */
  runUncalledFunctions(): void {
    for (const definition of this.uncalled) this.call(definition, undefined, this.main.fork(), undefined);
  }

  private sequence(nodes: readonly (SyntaxNode | undefined)[], process: Process, stdin: Value | undefined): Value {
    return concat(nodes.flatMap((node) => (node ? this.node(node, process, stdin) : [])));
  }

  private node(node: SyntaxNode, process: Process, stdin: Value | undefined): Value {
    process.trace.budget.spend(1, 'syntax');
    switch (node.type) {
      case 'Statement':
        return this.node(node.command, process, stdin);
      case 'Command':
        return this.command(node, process, stdin);
      case 'Pipeline':
        return node.commands.reduce((input, stage) => this.node(stage, process.fork(), input), stdin) ?? literal('');
      case 'AndOr': {
        const outputs = node.commands.map((command) => this.node(command, process, stdin));
        // Only one side of `||` gives the output, and the first is the intended one.
        const taken = outputs.filter((_, index) => node.operators[index - 1] !== '||');
        return { ...concat(outputs), text: concat(taken).text, known: concat(taken).known };
      }
      case 'CompoundList':
        return this.sequence(node.commands, process, stdin);
      case 'Subshell':
        return this.node(node.body, process.fork(), stdin);
      case 'BraceGroup':
      case 'Coproc':
      case 'ArithmeticFor':
      case 'CaseItem':
        return this.node(node.body, process, stdin);
      case 'If':
        return this.sequence([node.clause, node.then, ...node.elif, node.else], process, stdin);
      case 'Elif':
        return this.sequence([node.clause, node.then], process, stdin);
      case 'While':
        return this.sequence([node.clause, node.body], process, stdin);
      case 'For':
      case 'Select':
        return this.loop(
          node.name.value,
          node.wordlist?.flatMap((word) => this.words.fields(word, process, stdin)),
          node.body,
          process,
          stdin,
        );
      case 'Case':
        this.words.substitutionsIn([node.word, node.items.map(({ pattern }) => pattern)], process, stdin);
        return this.sequence(node.items, process, stdin);
      case 'Redirected':
        return this.redirected(node.redirects, process, stdin, (input) => this.node(node.command, process, input));
      case 'Function':
        this.functions.set(node.name.value, node);
        this.uncalled.add(node);
        return literal('');
      default:
        this.words.substitutionsIn(node, process, stdin);
        return literal('');
    }
  }

  private loop(
    name: string,
    items: Value[] | undefined,
    body: SyntaxNode,
    process: Process,
    stdin: Value | undefined,
  ): Value {
    const few =
      items &&
      items.length <= 4 &&
      items.every(({ text }) => !/[*?]/.test(text) || !process.folder.owns(process.path(text) ?? process.cwd));
    const rounds = few ? items : [{ ...derived(...(items ?? [])), text: `$${name}` }];
    return concat(
      rounds.map((item) => {
        process.variables.set(name, item);
        return this.node(body, process, stdin);
      }),
    );
  }

  private command(node: Command, shell: Process, stdin: Value | undefined): Value {
    const { source } = this.code;
    if (source) shell.origin = { ...shell.origin, via: source.span(node.pos, node.end - node.pos) };
    const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
      word.type === 'Word'
        ? this.words.fields(word, shell, stdin)
        : concat([literal(`${word.name}=`), this.words.assigned(word, shell, stdin)]),
    );
    // Assignments in front of a command are for that command alone.
    const scoped = node.name !== undefined && node.prefix.some(({ type }) => type === 'Assignment');
    const process = scoped ? shell.fork() : shell;
    for (const item of node.prefix)
      if (item.type === 'Assignment') process.set(item.name, this.words.assigned(item, process, stdin));

    return this.redirected(node.redirects, process, stdin, (input) => {
      const [program, ...args] = argv;
      if (!program) return node.redirects.length > 0 ? derived(input) : literal('');
      const definition = this.functions.get(program.text);
      if (definition && !this.running.has(definition)) return this.call(definition, args, process, input);
      // `read` is all but always given its own IFS, and sets the shell's variables all the same.
      const owner = program.text === 'read' ? shell : process;
      return runBuiltin({ name: program.text, args, stdin: input, process: owner }) ?? process.run(argv, input);
    });
  }

  private call(
    definition: ShellFunction,
    args: readonly Value[] | undefined,
    process: Process,
    stdin: Value | undefined,
  ): Value {
    this.uncalled.delete(definition);
    // A logging helper called a thousand times needs judging only as often as its input differs in kind.
    const visit = JSON.stringify([
      this.code.source?.path,
      definition.pos,
      args?.map(({ text, payload }) => [text, payload]),
      stdin?.payload,
    ]);
    if (this.code.source && process.trace.visited.has(visit) && this.running.size > 2)
      return derived(stdin, ...(args ?? []));
    process.trace.visited.add(visit);
    this.running.add(definition);
    const output = this.words.withArguments(args, () => this.node(definition.body, process, stdin));
    this.running.delete(definition);
    return output;
  }

  private redirected(
    redirects: readonly Redirection[],
    process: Process,
    stdin: Value | undefined,
    run: (stdin: Value | undefined) => Value,
  ): Value {
    let input = stdin;
    const targets: Value[] = [];
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        input = this.words.joined(redirect.body, process, stdin);
        continue;
      }
      const target = redirect.target ? this.words.joined(redirect.target, process, stdin) : literal('');
      const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined;
      const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target.text)?.[1];
      if (host) process.trace.socket = { kind: 'socket', host: hostOf(host) };
      const onDescriptor = redirect.operator === '<&' || (redirect.operator === '>&' && descriptor === 0);
      if (redirect.type === 'HereString') input = target;
      else if (onDescriptor || (host && redirect.operator.startsWith('<')))
        input = { ...derived(input), payload: process.trace.socket };
      else if (redirect.operator === '<') {
        process.reads(target);
        input = process.written(target) ?? { ...derived(target), file: target };
      } else if (descriptor !== 2 && !/^(\d|-|\/dev\/null)$/.test(target.text)) targets.push(target);
    }
    const output = run(input);
    for (const target of targets) {
      const content = concat([process.written(target) ?? literal(''), output]);
      process.trace.budget.spend(content.text.length, 'copied characters');
      process.write(target, content);
      if (target.text.startsWith('/dev/tcp/')) {
        process.emit({
          type: 'connects',
          url: `tcp://${target.text.split('/')[3]}`,
          carries: output.carries ?? [],
          mcp: false,
        });
      }
    }
    for (const redirect of redirects)
      if (redirect.type === 'Redirect') this.words.feed(redirect.target, process, output);
    return targets.length > 0 ? literal('') : output;
  }
}
