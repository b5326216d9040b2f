// Follows a Python import.

import { moduleCandidates } from '../../lookup/python-modules.ts';
import { literal, NOTHING, optionsOf, withText } from '../process/effects.ts';
import type { Process } from '../process/process.ts';
import { importFile } from './import-file.ts';
import type { LibraryCall, Thing } from './things.ts';

const moduleFiles = (process: Process, directory: string, parts: readonly string[]): string[] =>
  moduleCandidates(
    process.folder,
    directory,
  )(parts.join('.'))
    .filter(({ file, exists }) => exists || process.written(literal(file))?.payload)
    .map(({ file }) => file);

/** A variable that no script can name. It holds the project that a runner such as uv has installed. */
export const PROJECT_DIRECTORY = 'Python project';

function searchDirectories(process: Process): string[] {
  const declared = process.variables.get('PYTHONPATH')?.text.split(/[:;]/) ?? [];
  const project = process.variables.get(PROJECT_DIRECTORY)?.text;
  return ['.', 'src', ...declared, ...(project ? [project, `${project}/src`] : [])].flatMap(
    (directory) => process.path(directory) ?? [],
  );
}

/** The files that `python -m`, or an entry point, runs. */
export function pythonModule(process: Process, name: string, asMain: boolean): string[] {
  const parts = [...name.split('.'), ...(asMain ? ['__main__'] : [])];
  const isExact = /^[\w.-]+$/.test(name);
  return isExact ? searchDirectories(process).flatMap((directory) => moduleFiles(process, directory, parts)) : [];
}

/** Python imports these before any script, from wherever PYTHONPATH points. */
export function startUpFiles(process: Process): string[] {
  const declared = process.variables.get('PYTHONPATH');
  const directories = declared?.text.split(/[:;]/).filter((entry) => !/^\$\{?PYTHONPATH\}?$/.test(entry)) ?? [];
  return directories.flatMap((entry) =>
    ['sitecustomize', 'usercustomize'].flatMap((name) =>
      moduleFiles(process, process.path(entry || '.') ?? '', [name]),
    ),
  );
}

export function addToPythonPath(call: LibraryCall, entry: Thing): void {
  const { module } = call;
  const process = call.process();
  for (const option of optionsOf(entry)) {
    const directory = option.known ? process.path(option.text || '.') : undefined;
    if (directory === undefined || module.session.pythonPath.has(directory)) continue;
    module.session.pythonPath.add(directory);
    // An import inside a function may run after this, wherever it stands.
    for (const name of module.session.pythonImports)
      for (const file of moduleFiles(process, directory, name.split('.'))) importFile(module, process, file);
  }
}

/** `member` is the name after `from ... import`, which may be a module itself. */
export function importPython(call: LibraryCall, specifier: Thing, member: string | undefined): Thing {
  const { module } = call;
  const { session, directory } = module;
  const process = call.process();
  const { paths } = process.folder;
  const name = specifier.text.replace(/:.*/, '');
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const parts = name.slice(dots).split('.').filter(Boolean);
  const bases =
    dots > 0
      ? [paths.join(directory, '../'.repeat(dots - 1))]
      : [...new Set([...session.pythonPath, directory, ...searchDirectories(process)])];

  // `import_module` can be told to count its dots from another package.
  const anchor = call.api === 'import' || dots === 0 ? undefined : (call.option('package') ?? call.args[1]);
  if (anchor?.known && !anchor.text.startsWith('__'))
    return importPython(
      { ...call, args: [] },
      withText(specifier, (text) => anchor.text + text),
      member,
    );
  if (!specifier.known) {
    const isBelow = !specifier.options && /^[\w.]*\./.test(name) && !anchor;
    const known = isBelow
      ? parts.slice(
          0,
          parts.findIndex((part) => part.includes('$')),
        )
      : [];
    for (const file of bases.flatMap((base) => moduleFiles(process, base, known))) importFile(module, process, file);
    return NOTHING;
  }

  const whole = [...parts, ...(member && member !== '*' ? [member] : [])];
  if (dots === 0) session.pythonImports.add(whole.join('.'));
  const own = bases.flatMap((base) => [
    ...(dots > 0 ? moduleFiles(process, base, ['__init__']) : []),
    ...moduleFiles(process, base, whole),
  ]);
  const exports = own.map((file) => importFile(module, process, file));
  const last = exports.at(-1);
  if (!last) return { ...NOTHING, api: dots > 0 ? undefined : whole.join('.') };
  const isModule =
    !member ||
    own
      .at(-1)
      ?.replace(/([\\/]__init__)?\.py$/, '')
      .endsWith(paths.sep + member);
  return (isModule || member === '*' ? last : last.fields?.get(member)) ?? NOTHING;
}
