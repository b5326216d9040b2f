// Follows a Python import.

import { moduleCandidates } from '../../lookup/python-modules.ts';
import { unique } from '../../model/collections.ts';
import type { Process } from '../process/process.ts';
import { literal, NOTHING, optionsOf, withText } from '../process/values.ts';
import { importFile } from './import-file.ts';
import { flattened, type Handler, type LibraryCall, type Module, type Thing } from './program-values.ts';

function moduleFiles(process: Process, directories: readonly string[], name: string): string[] {
  const candidates = directories.flatMap((directory) => moduleCandidates(process.folder, directory)(name));
  return candidates.flatMap(({ file, exists }) => (exists || process.writtenTo(literal(file))?.payload ? file : []));
}

/** A variable that no script can name. It holds the project that a runner such as uv has installed. */
export const PROJECT_DIRECTORY = 'Python project';

const declaredPath = (process: Process): string[] => process.variables.get('PYTHONPATH')?.text.split(/[:;]/) ?? [];

function searchDirectories(process: Process): string[] {
  const project = process.variables.get(PROJECT_DIRECTORY)?.text;
  const entries = ['.', 'src', ...declaredPath(process), ...(project ? [project, `${project}/src`] : [])];
  return entries.flatMap((entry) => process.path(entry) ?? []);
}

/** The files that `python -m`, or an entry point, runs. */
export const pythonModule = (process: Process, name: string): string[] =>
  /^[\w.-]+$/.test(name) ? moduleFiles(process, searchDirectories(process), name) : [];

/** Python looks beside its script, and first imports two modules from wherever PYTHONPATH points. */
export function startPython(module: Module): void {
  const { process, session, directory } = module;
  session.pythonPath.add(directory);
  const declared = declaredPath(process).flatMap((entry) => process.path(entry || '.') ?? []);
  for (const name of ['sitecustomize', 'usercustomize'])
    for (const file of moduleFiles(process, declared, name)) importFile(module, process, file);
}

export const addToPythonPath: Handler = (call) => {
  const { pythonPath, pythonImports } = call.module.session;
  const process = call.process();
  for (const { known, text } of flattened(call.args.slice(-1)).flatMap(optionsOf)) {
    const directory = known ? process.path(text || '.') : undefined;
    if (directory === undefined || pythonPath.has(directory)) continue;
    pythonPath.add(directory);
    // An import inside a function may run after this, wherever it stands.
    for (const name of pythonImports)
      for (const file of moduleFiles(process, [directory], name)) importFile(call.module, process, file);
  }
};

/** `import_module` can be told to count its dots from another package. */
function fullName({ api, args: [name = NOTHING, second], option }: LibraryCall): Thing {
  const anchor = api !== 'import' && name.text.startsWith('.') ? (option('package') ?? second) : undefined;
  return anchor?.known && !anchor.text.startsWith('__') ? withText(name, (text) => anchor.text + text) : name;
}

export const importPython: Handler = (call) => {
  const { api, args, module } = call;
  const { session, directory } = module;
  const process = call.process();
  const { paths } = process.folder;
  const { text, known, options } = fullName(call);
  // The name after `from ... import` may be a module itself.
  const member = api === 'import' ? args[1]?.text : /runpy/.test(api) ? '__main__' : undefined;
  const name = text.replace(/:.*/, '');
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const bases =
    dots > 0
      ? [paths.join(directory, '../'.repeat(dots - 1))]
      : unique([...session.pythonPath, directory, ...searchDirectories(process)]);

  if (!known) {
    // The packages above a computed name are imported whatever it is.
    const above = options ? '' : (/^[\w.]*\./.exec(name)?.[0] ?? '');
    for (const file of moduleFiles(process, bases, above)) importFile(module, process, file);
    return NOTHING;
  }

  const whole = [...name.split('.'), member === '*' ? '' : member].filter(Boolean).join('.');
  if (dots === 0) session.pythonImports.add(whole);
  const own = (dots > 0 ? ['__init__', whole] : [whole]).flatMap((each) => moduleFiles(process, bases, each));
  const last = own.map((file) => importFile(module, process, file)).at(-1);
  if (!last) return { ...NOTHING, api: dots > 0 ? undefined : whole };
  const stem = own.at(-1)?.replace(/([\\/]__init__)?\.py$/, '');
  return !member || member === '*' || stem?.endsWith(paths.sep + member) ? last : (last.fields?.get(member) ?? NOTHING);
};
