// Where an import leads: to the folder's files, to a dependency, or to a library that may load the folder's code.

import {
  importTargets,
  isPathSpecifier,
  javascriptFiles,
  libraryName,
  plainSpecifier,
} from '../../lookup/javascript-modules.ts';
import { emptyMembers, workspacePackages } from '../../lookup/workspaces.ts';
import { type Language } from '../../model/launch.ts';
import { BUILD_TOOLS } from '../site/build-tools.ts';
import { isFormatter, isInertLibrary } from '../site/closed-lists.ts';
import { bindPythonModule, pythonDirectories, searchedBy } from '../site/search-paths.ts';
import { INSTALLED, type Site } from '../site/site.ts';
import { LIBRARIES } from '../site/variables.ts';
import { GAP, isComputed } from '../site/words.ts';

function useLibrary(site: Site, language: Language, library: string, specifier: string, directory: string): void {
  const { binding, place } = site;
  if (library === 'dotenv') site.follow('envFile', site.path('.env'));
  if (library === (language === 'python' ? 'git' : 'simple-git')) site.follow('command', ['git', GAP]);
  if (isInertLibrary(language, library, specifier) || binding.bindsNamedOnly) return;
  site.with({ config: 'loads' }).follow('tool', library);
  if (place.config || isFormatter(library)) return;
  binding.notes.note(LIBRARIES);
  // A framework has its own idea of where a project keeps its parts, and an alias can lead to any of them.
  const searchesProject =
    (BUILD_TOOLS.has(library) && !/^(go|make|just|task|stack)$/.test(library)) ||
    /framework|autoload|alias|module-path|^((cosmi|lil)config|hydra|bree)$/.test(library);
  site.follow('widely', searchesProject ? GAP : `${directory}/${GAP}`, { language, isGuess: true });
}

function importJavaScript(site: Site, specifier: string, directory: string): void {
  const { folder, binding } = site;
  const name = plainSpecifier(specifier);
  if (/^(https?|jsr|bun):/.test(name) && !isComputed(name)) return;
  if (name.startsWith('data:')) return site.follow('widely', GAP, { language: 'javascript' });
  if (isComputed(name) || isComputed(directory)) {
    const pattern = isPathSpecifier(name) || name.startsWith('\0') ? site.with({ cwd: directory }).path(name) : GAP;
    return site.follow('widely', pattern, { language: 'javascript' });
  }
  const searched = searchedBy(site, 'NODE_PATH').filter((path) => !isComputed(path));
  const isTyped = !binding.bindsNamedOnly || /\.[cm]?tsx?$/.test(site.place.loader?.path ?? '');
  const { targets, packageName } = importTargets(folder, name, directory, { isTyped, searched });
  const files = targets.flatMap((target) => javascriptFiles(folder, target));
  for (const file of files.length > 0 || packageName ? files : targets)
    site.follow('script', file, { language: 'javascript', isShared: true });
  if (packageName === undefined) return;
  site.with({ cwd: directory }).follow('dependency', 'npm', 'package', packageName);
  const isOwn =
    files.length > 0 ||
    workspacePackages(folder, directory).some((manifest) => manifest.get('name').text === packageName);
  if (isOwn) return;
  for (const member of emptyMembers(folder, directory)) binding.sought.add(member);
  binding.notCovered.add(INSTALLED);
  useLibrary(site, 'javascript', libraryName(packageName), name, directory);
}

/** After a space comes the name that is taken from the module, which may be a module itself. */
function importPython(site: Site, specifier: string, directory: string): void {
  const { paths } = site.folder;
  const [, dots = '', module = '', member = ''] = /^(\.*)([^ ]*) ?(.*)/s.exec(specifier) ?? [];
  const from = dots && !isComputed(directory) ? [paths.join(directory, '../'.repeat(dots.length - 1))] : undefined;
  const whole = [module, member].filter(Boolean).join('.');
  // A package's `__all__` can name submodules.
  const isOpen = isComputed(whole) || member === '*';
  const known = isOpen ? whole.replace(/\.?[^.]*[\0*].*/s, '') : whole;
  if (from) bindPythonModule(site, '__init__', from);
  const isOwn = bindPythonModule(site, known, from);
  site.runsIfWritten(`${known.split('.').at(-1)}.py`);
  if (isOpen && known === '' && !from) site.follow('widely', GAP, { language: 'python' });
  for (const base of isOpen ? (from ?? pythonDirectories(site)) : []) {
    const inside = paths.join(base, ...known.split('.'));
    if (site.folder.owns(inside) && site.folder.isDirectory(inside))
      site.follow('widely', `${inside}/${GAP}`, { language: 'python' });
  }
  const [library = ''] = known.split('.');
  if (dots || isOwn || library === '') return;
  site.with({ cwd: directory }).follow('dependency', 'python', 'package', library);
  useLibrary(site, 'python', library, whole, directory);
}

export const bindImport = (site: Site, language: Language, specifier: string, directory: string): void =>
  (language === 'python' ? importPython : importJavaScript)(site, specifier, directory);
