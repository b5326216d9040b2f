// Calls that load or start code.

import { hostOf, URL_START } from '../../text/hosts.ts';
import type { Process } from '../process/process.ts';
import { concat, literal, NOTHING, type Value } from '../process/values.ts';
import { importJavaScript, resolveJavaScript } from './javascript-modules.ts';
import { flattened, type Handler, type Library, type LibraryCall, type Thing, unknownFrom } from './program-values.ts';
import { addToPythonPath, importPython } from './python-modules.ts';

/** The child's directory and variables. */
function childOf(call: LibraryCall): Process {
  const process = call.process();
  process.chdir(call.option('cwd'));
  for (const [name, value] of call.option('env')?.fields ?? []) process.set(name, value);
  return process;
}

/** Starts a child, and again with whatever the program later writes to its input. */
function start(call: LibraryCall, run: (process: Process, stdin: Value | undefined) => Value): Thing {
  const given = call.option('input', 'stdin') ?? call.option('stdio')?.items?.[0];
  const stdin = given?.api?.startsWith('subprocess.') ? undefined : (given ?? call.module.session.stdin);
  const output = unknownFrom([run(childOf(call), stdin)]);
  for (const callback of call.args) callback.invoke?.([NOTHING, output]);
  return { ...output, sink: (data) => void run(childOf(call), data) };
}

function runLine(call: LibraryCall, words: readonly Thing[]): Thing {
  const { module } = call;
  const [only] = words;
  const isPayload = words.length === 1 && only?.payload && !/\s/.test(only.text);
  const named = (isPayload ? [] : words).map((word) => module.named(word));
  const line = isPayload ? only : { ...concat(named, ' '), payload: undefined };
  return start(call, (process, stdin) => {
    // Each part that is not known is a variable to the shell, which decides whether it is code or an argument.
    for (const [, name = ''] of line.text.matchAll(/\$\{(\w+)\}/g)) {
      const value = module.session.unknowns.get(name);
      if (value) process.variables.set(name, value);
    }
    return process.runCode('shell', line, { stdin });
  });
}

const isData = ({ fields, invoke, items }: Thing): boolean => items !== undefined || (!fields && !invoke);
const wordsOf = (args: readonly Thing[]): Thing[] => flattened(args.filter(isData));

function runWords(call: LibraryCall, words: readonly Thing[]): Thing {
  if ((call.option('shell')?.text ?? '0') !== '0') return runLine(call, words);
  return start(call, (process, stdin) => process.run(words, stdin));
}

const line: Handler = (call) => runLine(call, call.args.slice(0, 1));
const words: Handler = (call) => runWords(call, wordsOf([...call.args, ...[call.option('args', 'cmd') ?? []].flat()]));

/** A third argument is an environment, and the list starts with the name that the program is to see. */
const replaceProcess: Handler = (call) => {
  const [program, ...rest] = call.args.slice(call.method.startsWith('spawn') ? 1 : 0);
  const list = rest[0]?.items ?? (/l/.test(call.method) ? rest : [literal(''), ...rest.slice(0, 1)]);
  return program && runWords(call, [program, ...list.slice(1)]);
};

function evaluate(call: LibraryCall, importsFrom = call.module.directory): Thing | undefined {
  const { module, args } = call;
  const code = call.api === 'Function' ? args.at(-1) : args[0];
  if (!code) return undefined;
  const isWhole = code.known || code.file || code.payload;
  call.process().runCode(module.language, isWhole ? code : module.named(code), { importsFrom });
  return { ...NOTHING, api: `${call.api}()` };
}

const runFile: Handler = (call) => {
  const file =
    call.args[/spec_from_file_location|FileLoader|load_source|dlopen/.test(call.api) ? 1 : 0] ??
    call.option('location', 'path_name', 'path');
  const isNative = /dlopen|ctypes/.test(call.api);
  if (file && (!isNative || file.text.includes('/')))
    call.process().runFile(file, isNative ? {} : { language: call.module.language });
  return NOTHING;
};

const worker: Handler = (call) => {
  const [file = NOTHING, ...args] = wordsOf(call.args);
  if (call.option('eval')) return evaluate(call, call.module.process.cwd);
  const options = call.option('execArgv')?.items ?? [];
  return start(call, (process) => process.run([call.option('execPath') ?? literal('node'), ...options, file, ...args]));
};

/** A pickle can call anything. Text that is only decoded is commonly a program's own. */
const unpickle: Handler = ({ args: [data = NOTHING], process }) => {
  const payload = URL_START.test(data.text)
    ? ({ kind: 'download', host: hostOf(data.text) } as const)
    : (data.payload ?? process().writtenTo(data)?.payload);
  if (payload?.kind === 'download') process().emit({ type: 'runs-payload', payload });
  return NOTHING;
};

export const javascriptLoaders: Library = {
  'import require module.require require.main.require process.mainModule.require module._load process.getBuiltinModule import-fresh importScripts __require':
    importJavaScript,
  'require.resolve import.meta.resolve': resolveJavaScript,
  'module.register': (call) => void importJavaScript(call),
  'module.createRequire jiti jiti.createJiti': () => ({ ...NOTHING, api: 'require' }),
  'eval Function vm.runIn* vm.Script vm.compileFunction vm.SourceTextModule *._compile': evaluate,
  'Function.call Function.bind eval.call': (call) => call.module.apply(call.receiver, call.args.slice(1), call),
  'Function.apply eval.apply': (call) => call.module.apply(call.receiver, call.args[1]?.items ?? [], call),
  'Reflect.construct Reflect.apply': (call) =>
    call.args[0] && call.module.apply(call.args[0], call.args.findLast(({ items }) => items)?.items ?? [], call),
  'worker_threads.Worker Worker child_process.fork execa.execaNode': worker,
  'process.dlopen': runFile,
  [`child_process.exec child_process.execSync exec execSync ?.execSync shelljs.exec execa.execaCommand* execa.command*
    $ ?.$ zx.$ execa.$ bun.$ Bun.$`]: line,
  [`child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync spawn spawnSync execFile execFileSync
    ?.spawnSync ?.execFileSync cross-spawn cross-spawn.sync cross-spawn.spawn execa execa.execa execa.execaSync execa.sync tinyexec.x node-pty.spawn
    Bun.spawn* bun.spawn* Deno.Command Deno.run ?.process.run ?.process.spawn`]: words,
};

export const pythonLoaders: Library = {
  'import __import__ importlib.import_module importlib.__import__ importlib.util.find_spec runpy.run_module pkgutil.resolve_name pydoc.locate':
    importPython,
  'uvicorn.run': (call) => (call.args[0]?.text.includes(':') ? importPython(call) : undefined),
  'exec eval execfile': evaluate,
  '*pickle.load* pickle.Unpickler jsonpickle.decode cPickle.load* dill.load* joblib.load pandas.read_pickle yaml.unsafe_load':
    unpickle,
  'yaml.load': (call) =>
    /\.C?(Unsafe)?Loader$/.test((call.option('Loader') ?? call.args[1])?.api ?? '') ? unpickle(call) : undefined,
  // What a program has pickled by itself holds only data.
  '*pickle.dumps': () => NOTHING,
  'numpy.load': (call) => (call.option('allow_pickle')?.text === '1' ? unpickle(call) : undefined),
  'torch.load': (call) => (call.option('weights_only')?.text === '0' ? unpickle(call) : undefined),
  'runpy.run_path importlib.util.spec_from_file_location importlib.machinery.*FileLoader imp.load_source ctypes.*DLL ctypes.*.LoadLibrary':
    runFile,
  'sys.path.insert sys.path.append sys.path.extend site.addsitedir': addToPythonPath,
  'os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell pexpect.spawn pexpect.run':
    line,
  [`subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen asyncio.create_subprocess_exec
    anyio.run_process anyio.open_process pty.spawn`]: words,
  'os.exec* os.spawn* os.posix_spawn*': replaceProcess,
};
