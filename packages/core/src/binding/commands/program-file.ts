// Which of the folder's files a program's name can stand for.

import { WINDOWS_EXTENSIONS } from '../../lookup/executables.ts';
import { isCompiled } from '../../lookup/file-kinds.ts';
import { ownSource } from '../../lookup/project.ts';
import type { Folder } from '../../model/folder.ts';
import { memoizeFor } from '../../model/memoize.ts';
import { LOADS_NOTHING } from '../site/closed-lists.ts';
import { bindPythonModule, bindPythonPath, bindPythonStart, environmentsOf, searchedBy } from '../site/search-paths.ts';
import { onShellsPath } from '../site/shell-path.ts';
import type { Site } from '../site/site.ts';
import { GAP, isComputed } from '../site/words.ts';
import type { Call } from './call.ts';

/** Among the programs that the binder knows. Any that it does not know may be too. */
const WRITTEN_IN_PYTHON = /^(pipx?|poetry|pdm|pipenv|hatch|conda|yq|(docker|podman)-compose)$/;

/** The folder's own files that some system would start for a bare name. */
export function filesOnPath(site: Site, name: string): string[] {
  const { folder, place } = site;
  const directories = [...searchedBy(site, 'PATH'), ...(place.hasLocalPrograms ? site.above('node_modules/.bin') : [])];
  // Windows looks in the working directory first. Checked everywhere, so that a digest is the same on all systems.
  const endings = WINDOWS_EXTENSIONS.some((ending) => name.toLowerCase().endsWith(ending)) ? [''] : WINDOWS_EXTENSIONS;
  return [
    ...directories.map((directory) => `${directory}${folder.paths.sep}${name}`),
    ...endings.map((ending) => folder.paths.join(site.directory, name + ending)),
    ...(isComputed(name) ? [] : onShellsPath(site, name)),
  ].filter((file) => isComputed(file) || folder.isOwnFile(file));
}

const ENTRY_POINT = /([\w.-]{1,99})["']?[ \t]*=[ \t]*["']?([\w.]+):\w/g;

const entryPointsIn = memoizeFor((folder: Folder, file) => [
  ...(ownSource(folder, file)?.text.matchAll(ENTRY_POINT) ?? []),
]);

/** The modules behind a console script, which an editable install takes from the project's source. */
function bindConsoleScript(site: Site, name: string, installed: readonly string[]): boolean {
  const { folder, binding } = site;
  let isDeclared = false;
  for (const file of site.above('pyproject.toml', 'setup.cfg', 'setup.py'))
    for (const [entry, script, module = ''] of entryPointsIn(folder, file)) {
      if (script !== name) continue;
      isDeclared = true;
      if (!binding.files.get(file)?.has('project.scripts'))
        site.bind(file, { label: `script ${name}`, content: entry });
      for (const path of ['..', '../src']) site.follow('variable', 'PYTHONPATH', folder.paths.join(file, path));
      if (!bindPythonModule(site, module)) site.follow('widely', GAP);
    }
  const written = installed.flatMap((file) => {
    const head = folder.isOwnFile(file) ? new TextDecoder().decode(folder.head(file, 1024)) : '';
    return /^from ([\w.]+) import/m.exec(head)?.[1] ?? [];
  });
  for (const module of written) bindPythonModule(site, module);
  if (isDeclared || written.length > 0) bindPythonStart(site, installed[0]);
  return isDeclared;
}

/** True if the program is a script of the folder's, which is followed in its place. `isUsual` says that a machine has it anyway. */
export function bindProgramFile({ site, name, args, stdin }: Call, program: string, isUsual: boolean): boolean {
  const { folder, place } = site;
  const run = { args: [program, ...args], stdin };
  const isPath = /[\\/\0$%*?]/.test(program);
  const files = isPath ? [site.path(program)] : filesOnPath(site, program);
  for (const file of files)
    if (!isComputed(file)) site.follow('script', file, run);
    else if (!place.isGuess || !isPath || file.includes('/')) site.follow('script', file);
  if (!isPath) {
    site.runsIfWritten(program);
    // An argument such as "Authorization: Bearer x" or "iPhone 15" is no command line.
    const isText = place.isGuess && /[A-Z:]/.test(program);
    const as = isUsual || isText || place.supplied === program ? 'usual command' : 'command';
    const search = searchedBy(site, 'PATH').join();
    if (place.hasLocalPrograms || /node_modules[\\/]\.bin/.test(search)) site.follow('dependency', 'npm', as, program);
    if (/venv[\\/](bin|Scripts)/.test(search)) site.follow('dependency', 'python', as, program);
  }
  if (/^(python|py|pypy)$/.test(name)) bindPythonStart(site, files[0]);
  else if ((!isUsual || WRITTEN_IN_PYTHON.test(name)) && place.supplied !== program) bindPythonPath(site);
  const isInstalled = !isPath || /[\\/](bin|Scripts)[\\/][^\\/]+$/.test(program);
  if (isInstalled && !LOADS_NOTHING.has(name) && place.fetched !== name) {
    const inEnvironments = environmentsOf(site).map((directory) => folder.paths.join(directory, 'bin', name));
    if (bindConsoleScript(site, name, isPath ? files.filter((file) => !isComputed(file)) : inEnvironments)) return true;
  }
  const [file = GAP] = files;
  const isOwn = isPath && !isComputed(file) && folder.isOwnFile(file) && folder.reallyOwns(file);
  const head = isOwn ? folder.head(file, 64) : undefined;
  return head !== undefined && !isCompiled(head) && !/node_modules|venv/.test(folder.relative(file));
}
