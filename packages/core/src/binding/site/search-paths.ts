// Where a launch has told its programs to look for code.

import { provenanceOf } from '../../git/provenance.ts';
import { isEmptyDirectory, ownSource } from '../../lookup/project.ts';
import { moduleCandidates } from '../../lookup/python-modules.ts';
import { standInsAt } from '../../lookup/python-stand-ins.ts';
import { unique } from '../../model/collections.ts';
import { memoizeWeakly } from '../../model/memoize.ts';
import { pathsIn } from './project-files.ts';
import type { Site } from './site.ts';
import { GAP, isComputed, USERS } from './words.ts';

export const SEARCHED = /^((PYTHON|NODE_|CLASS|LD_LIBRARY_)?PATH|PERL5LIB|RUBYLIB)$/;

/** Without the user's own entries. */
export const searchedBy = (site: Site, variable: string): string[] =>
  unique([...site.binding.variables.get(variable)].map((entry) => site.path(entry || '.'))).filter(
    (path) => path !== USERS,
  );

/** It can be kept, since an entry that is added to the search path later calls for another round. */
export const pythonDirectories = memoizeWeakly((site: Site): string[] => {
  const { folder, place, directory } = site;
  const beside = place.loader ? [folder.paths.dirname(place.loader.path)] : [];
  const all = [...beside, directory, folder.paths.join(directory, 'src'), ...searchedBy(site, 'PYTHONPATH')];
  return unique(all).filter((path) => !isComputed(path));
});

/** The folder's files that importing a module runs. */
export function pythonFiles(site: Site, module: string, from: readonly string[] = pythonDirectories(site)): string[] {
  const { folder } = site;
  return from
    .filter((directory) => !isComputed(directory))
    .flatMap((directory) => moduleCandidates(folder, directory)(module))
    .flatMap(({ file, exists }) => (exists && !provenanceOf(folder).isInstalled(file) ? file : []));
}

/** False if the folder has no part of the module. */
export function bindPythonModule(site: Site, module: string, from?: readonly string[]): boolean {
  const files = pythonFiles(site, module, from);
  const [top = ''] = module.split('.');
  for (const directory of files.length > 0 || !top ? [] : (from ?? pythonDirectories(site))) {
    const path = site.folder.paths.join(directory, top);
    if (!isComputed(path) && isEmptyDirectory(site.folder, path)) site.binding.sought.add(path);
  }
  for (const file of files) site.follow('script', file, { language: 'python', isShared: true });
  return files.length > 0;
}

/** For a directory that Python searches before its own library. */
export function bindStandIns(site: Site, directory: string): void {
  const { folder } = site;
  if (isComputed(directory) || !folder.owns(directory) || folder.isHome(directory)) return;
  for (const { file } of standInsAt(folder, directory)) {
    site.follow('script', file, { language: 'python', isShared: true });
    // Installed code may import any module of such a package.
    const inside = folder.paths.dirname(file);
    if (inside !== directory) site.follow('widely', `${inside}/${GAP}`, { language: 'python' });
  }
}

export const environmentsOf = (site: Site): string[] =>
  site.above('.venv', 'venv').filter((directory) => site.folder.isDirectory(directory));

/** An editable install says where the source is, in a line of a `.pth` file or in its finder's table. */
function bindSitePackages(site: Site, packages: string): void {
  const { folder } = site;
  const search = (path: string): void => site.follow('variable', 'PYTHONPATH', folder.paths.resolve(packages, path));
  if (provenanceOf(folder).holdsTracked(packages)) search('.');
  for (const file of pathsIn(folder, packages)) {
    const finder = /[\\/]__editable__[^\\/]*\.py$/.test(file) ? ownSource(folder, file)?.text : undefined;
    for (const path of finder?.match(/^MAPPING.*/m)?.[0].match(/(?<=: ')[^']+/g) ?? []) search(`${path}/..`);
    if (!file.endsWith('.pth')) continue;
    const loader = ownSource(folder, file);
    const cameWithFolder = provenanceOf(folder).isTracked(file) !== false && site.bind(file);
    for (const line of loader?.text.split(/\r?\n/) ?? [])
      if (/^(?!import[ \t])[^#]/.test(line)) search(line);
      else if (cameWithFolder) site.with({ loader }).follow('code', line, { language: 'python' });
  }
}

/** What Python loads before any script: `sitecustomize`, and the `.pth` files of its virtual environment. */
export function bindPythonStart(site: Site, program?: string): void {
  const { folder } = site;
  const { paths } = folder;
  const own = program === undefined || isComputed(program) ? [] : [paths.join(program, '../..')].filter(folder.owns);
  for (const environment of unique([...own, ...environmentsOf(site)]))
    for (const library of [paths.join(environment, 'Lib'), ...pathsIn(folder, paths.join(environment, 'lib'))])
      bindSitePackages(site, paths.join(library, 'site-packages'));
  bindPythonPath(site);
}

/** What any program that is written in Python takes from the directories on `PYTHONPATH`. */
export function bindPythonPath(site: Site): void {
  site.binding.variables.each('PYTHONPATH', (entry) => {
    for (const name of ['sitecustomize', 'usercustomize']) bindPythonModule(site, name, [site.path(entry)]);
    bindStandIns(site, site.path(entry));
  });
}
