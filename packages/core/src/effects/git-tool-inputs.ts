// Git starts a filter at the top of the work tree, from where some well-known tools take code or options.

import type { Folder } from '../model/folder.ts';
import { foldCase, setOf } from '../model/helpers.ts';
import type { Launch } from '../model/launch.ts';

/** What nbstripout and nbconvert import, or try to, while the working directory is first on Python's path. */
const NOTEBOOK_IMPORTS = setOf(`annotationlib argcomplete argparse array arrow ast attr attrs base64 binascii bisect bz2
  calendar codeop collections compression configparser contextlib contextvars copy copyreg csv ctypes dataclasses
  datetime dateutil decimal dis email enum fastjsonschema fcntl fnmatch fqdn fractions functools gettext glob grp
  hashlib heapq hmac http idna importlib importlib_metadata importlib_resources inspect ipaddress isoduration json
  jsonpointer jsonschema jsonschema_specifications jupyter_core keyword lark linecache locale logging lzma math msvcrt
  nbformat nbstripout nt ntpath numbers opcode operator org pathlib pickle pkg_resources pkgutil platform pprint pwd
  pyrsistent quopri random re referencing reprlib rfc3339_validator rfc3986_validator rfc3987 rfc3987_syntax rpds runpy
  select selectors shutil signal six socket sre_compile sre_constants sre_parse ssl string struct subprocess sysconfig
  tempfile textwrap threading token tokenize traceback traitlets types typing typing_extensions unicodedata
  uri_template urllib uuid warnings weakref webcolors winreg zipfile zipp zlib`);
const MODULE_FILE = /^(\w+)(\.py[cw]?|(\.[\w-]+)?\.(so|pyd))$/;

const namesIn = (folder: Folder, directory: string): string[] =>
  folder.isDirectory(directory) ? folder.list(directory).map(({ name }) => name) : [];
const moduleOf = (name: string): string | undefined => MODULE_FILE.exec(foldCase(name))?.[1];

function shadowsImport(folder: Folder, top: string, name: string): boolean {
  const module = moduleOf(name) ?? foldCase(name);
  // The standard library's private modules differ from one release to the next.
  if (!NOTEBOOK_IMPORTS.has(module) && !/^_(?!_(init|main)__$)\w+$/.test(module)) return false;
  // A plain directory gives way to an installed module.
  const isPackage = (): boolean =>
    namesIn(folder, folder.paths.join(top, name)).some((each) => moduleOf(each) === '__init__');
  return moduleOf(name) !== undefined || isPackage();
}

/** The entry of the work tree through which the tool in a config value would run the repository's code. */
export function steeringEntry({ name: key, declared, base }: Launch, folder: Folder): string | undefined {
  const command = declared.command?.text ?? '';
  const [isTextconv, isAnsible] = [key.endsWith('.textconv'), command.includes('ansible-vault')];
  const importsFromHere = / -m nbstripout| nbconvert/.test(command);
  if (!isTextconv && !isAnsible && !importsFromHere) return undefined;
  return namesIn(folder, base).find(
    (name) =>
      // Git passes a changed file's path as it is, so `-Lfilter.lua` is an option to pandoc.
      (isTextconv && name.startsWith('-')) ||
      // It can name a script that gives the password.
      (isAnsible && foldCase(name) === 'ansible.cfg') ||
      (importsFromHere && shadowsImport(folder, base, name)),
  );
}
