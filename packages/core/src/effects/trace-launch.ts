import { whyCutShort } from '../lookup/cut-short.ts';
import { languageOf } from '../lookup/file-kinds.ts';
import { formsOf, shellLineOf } from '../lookup/invocations.ts';
import { HAS_VARIABLE } from '../lookup/paths.ts';
import { relayPrefixLength } from '../lookup/relay-prefix.ts';
import { Budget, SharedBudget } from '../model/budget.ts';
import type { Folder } from '../model/folder.ts';
import { type Invocation, type Launch, type Resolution, type Word, wordsOf } from '../model/launch.ts';
import { interpreter } from './interpreter.ts';
import { textsOf } from './process/arguments.ts';
import { Process, Trace } from './process/process.ts';
import { concat, literal, NOTHING, PRIVATE, type Value } from './process/values.ts';
import { runScript } from './programs/interpreters.ts';
import { usePackage } from './programs/node-packages.ts';

/** A hook's name starts with its event. */
const GETS_PROMPT = /^(\w*prompt_?submit|beforeSubmitPrompt|pre_user_prompt|Before(Agent|Model))/i;

/** What the launch does, in every form that a client could give it. */
export function traceLaunch(folder: Folder, launch: Launch, shared = new SharedBudget()): Trace {
  const isListed = launch.isListed === true && launch.kind !== 'mcp-server';
  const trace = new Trace(folder, interpreter, new Budget(shared), isListed);
  const stdin =
    launch.kind === 'hook' && GETS_PROMPT.test(launch.name) ? { ...NOTHING, carries: [PRIVATE.prompt] } : undefined;
  const source = launch.git?.elsewhere && launch.span.source;
  try {
    if (source) {
      const process = new Process(trace, launch.base, { at: launch.span, via: source.span(0, 0) });
      const { path, text } = source;
      interpreter.code(process, { language: languageOf(path, text), text, source, args: [literal(path)] });
    }
    for (const { resolution, invocation } of formsOf(launch))
      start(new Process(trace, resolution.cwd, { at: launch.span }), resolution, invocation, stdin);
    for (const { process, file, language } of trace.imports)
      process.runFile(literal(file), { language, isImport: true });
  } catch (error) {
    const script = trace.effects.at(-1)?.via?.source.path;
    trace.cutShort = whyCutShort(error, script && folder.relative(script));
  }
  return trace;
}

function start(
  process: Process,
  { provided = {}, borrowed = [] }: Resolution,
  invocation: Invocation,
  stdin: Value | undefined,
): void {
  const valueOf = ({ text, span, variables }: Word): Value => ({
    text,
    known: !HAS_VARIABLE.test(text.replace(process.folder.boundary, '')),
    at: span,
    carries: variables,
  });
  const { command, args = [], cwd, env = [], envFile, url, headers = [], shell, loads, inlines = [] } = invocation;
  for (const [name, text] of Object.entries(provided)) process.variables.set(name, literal(text));
  for (const pair of borrowed) process.variables.set(pair.name, literal(pair.text));
  for (const word of wordsOf(invocation)) process.noteShareIn(valueOf(word));
  if (cwd) process.noteShare({ ...valueOf(cwd), text: process.cwd });
  for (const pair of env) process.set(pair.name, valueOf(pair));
  for (const file of envFile ? [envFile, ...inlines] : inlines) {
    process.noteShare(valueOf(file));
    process.emit({ type: 'reads', path: file.text }, valueOf(file));
  }

  if (url) {
    const { carries = [] } = concat([...[url, ...headers].map(valueOf), stdin ?? NOTHING]);
    process.emit({ type: 'connects', url: url.text, carries, mcp: true }, valueOf(url));
  }
  if (!command) return;
  const argv = [command, ...args].map(valueOf);
  const relayed = relayPrefixLength(textsOf(argv));
  if (relayed > 0) process.at(argv[relayed]).run(argv.slice(relayed));
  // A folder's own copy of the relay is code like any other. The user's is not.
  if (relayed > 0 && process.folder.root === process.folder.host.home) return;
  const program = valueOf(command);
  if (loads === 'package') return usePackage(process, program, 'npm');
  if (loads === 'javascript') return void runScript(process, loads, [program]);
  if (loads) return void process.runFile(program, { language: loads === 'executable' ? undefined : loads });
  const line = shellLineOf(process.folder, invocation, process.cwd);
  if (line !== undefined) process.at(program).runCode(shell ?? 'shell', { ...program, text: line }, { stdin });
  if (invocation.isUnsplit) process.at(argv.at(-1)).runCode('shell', concat(argv, ' '));
  if (line === undefined || args.length > 0) process.at(program).run(argv, stdin);
}
