// Where a launch has told its programs to look for code.

import { provenanceOf } from '../../git/provenance.ts';
import { ownSource, upwards } from '../../lookup/project.ts';
import { moduleCandidates } from '../../lookup/python-modules.ts';
import { unique } from '../../model/helpers.ts';
import { entriesOf } from './project-files.ts';
import type { Site } from './site.ts';
import { isComputed, USERS } from './words.ts';

export const SEARCHED = /^((PYTHON|NODE_|CLASS|LD_LIBRARY_)?PATH|PERL5LIB|RUBYLIB)$/;

/** Without the user's own entries. */
export const searchedBy = (site: Site, variable: string): string[] =>
  unique([...site.binding.variables.get(variable)].map((entry) => site.path(entry || '.'))).filter(
    (path) => path !== USERS,
  );

export function pythonDirectories(site: Site): string[] {
  const { folder, place } = site;
  const beside = place.loader ? [folder.paths.dirname(place.loader.path)] : [];
  const cwd = isComputed(place.cwd) ? site.binding.launch.base : place.cwd;
  return unique([...beside, cwd, folder.paths.join(cwd, 'src'), ...searchedBy(site, 'PYTHONPATH')]).filter(
    (path) => !isComputed(path),
  );
}

/** The folder's files that importing a module runs. */
export function pythonFiles(site: Site, module: string, from: readonly string[] = pythonDirectories(site)): string[] {
  const { folder } = site;
  return from
    .filter((directory) => !isComputed(directory))
    .flatMap((directory) => moduleCandidates(folder, directory)(module))
    .flatMap(({ file, exists }) => (exists && !provenanceOf(folder).isInstalled(file) ? file : []));
}

export const environmentsOf = ({ folder, place, binding }: Site): string[] =>
  ['.venv', 'venv']
    .flatMap((name) => upwards(folder, name, isComputed(place.cwd) ? binding.launch.base : place.cwd))
    .filter((directory) => folder.isDirectory(directory));

/** What Python loads before any script: `sitecustomize`, and the `.pth` files of its virtual environment. */
export function bindPythonStart(site: Site, program: string | undefined): void {
  const { folder } = site;
  const { paths } = folder;
  const own = program === undefined || isComputed(program) ? [] : [paths.join(program, '../..')].filter(folder.owns);
  const libraries = [...own, ...environmentsOf(site)].flatMap((environment) => [
    paths.join(environment, 'Lib'),
    ...entriesOf(folder, paths.join(environment, 'lib')).map(({ name }) => paths.join(environment, 'lib', name)),
  ]);
  for (const packages of unique(libraries).map((library) => paths.join(library, 'site-packages'))) {
    if (provenanceOf(folder).holdsTracked(packages)) site.follow('variable', 'PYTHONPATH', packages);
    for (const { name } of entriesOf(folder, packages).filter((entry) =>
      /\.pth$|^__editable__.*\.py$/.test(entry.name),
    )) {
      const file = paths.join(packages, name);
      const loader = ownSource(folder, file);
      const cameWithFolder = name.endsWith('.pth') && provenanceOf(folder).isTracked(file) !== false && site.bind(file);
      // An editable install says where the source is, in a line of its own or in its finder's table.
      const lines = name.endsWith('.pth')
        ? loader?.text.split(/\r?\n/)
        : loader?.text
            .match(/^MAPPING.*/m)?.[0]
            .match(/(?<=: ')[^']+/g)
            ?.map((path) => `${path}/..`);
      for (const line of lines ?? [])
        if (/^(?!import[ \t])[^#]/.test(line)) site.follow('variable', 'PYTHONPATH', paths.resolve(packages, line));
        else if (cameWithFolder) site.with({ loader }).follow('code', line, { language: 'python' });
    }
  }
  for (const file of ['sitecustomize', 'usercustomize'].flatMap((name) =>
    pythonFiles(site, name, searchedBy(site, 'PYTHONPATH')),
  ))
    site.follow('script', file, { language: 'python', isShared: true });
}
