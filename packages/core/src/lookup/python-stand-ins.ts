// Python looks beside its script, or in the working directory, before it looks in its own library. A module there
// stands in for one of its name wherever that is imported, also by installed code that Pretrust does not read.

import { setOf, unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoizeFor } from '../model/memoize.ts';
import { entriesOf } from './project.ts';
import { moduleCandidates } from './python-modules.ts';

/** What nbstripout and nbconvert import or try to, and the standard library's private modules. */
export const NOTEBOOK_IMPORTS = setOf(`
  __future__ _abc _aix_support _android_support _apple_support _ast _ast_unparse _asyncio _bisect _blake2
  _bootsubprocess _bz2 _codecs _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw _collections
  _collections_abc _colorize _compat_pickle _compression _contextvars _crypt _csv _ctypes _curses _curses_panel
  _datetime _dbm _decimal _elementtree _frozen_importlib _frozen_importlib_external _functools _gdbm _hashlib _heapq
  _hmac _imp _interpchannels _interpqueues _interpreters _io _ios_support _json _locale _lsprof _lzma _markupbase _md5
  _msi _multibytecodec _multiprocessing _opcode _opcode_metadata _operator _osx_support _overlapped _pickle
  _posixshmem _posixsubprocess _py_abc _py_warnings _pydatetime _pydecimal _pyio _pylong _pyrepl _queue _random
  _remote_debugging _scproxy _sha1 _sha2 _sha256 _sha3 _sha512 _signal _sitebuiltins _socket _sqlite3 _sre _ssl _stat
  _statistics _string _strptime _struct _suggestions _symtable _sysconfig _sysconfigdata _thread _threading_local
  _tkinter _tokenize _tracemalloc _types _typing _uuid _warnings _weakref _weakrefset _winapi _wmi _zoneinfo _zstd
  annotationlib argcomplete argparse array arrow ast attr attrs base64 binascii bisect bz2 calendar codeop collections
  compression configparser contextlib contextvars copy copyreg csv ctypes dataclasses datetime dateutil decimal dis
  email enum fastjsonschema fcntl fnmatch fqdn fractions functools gettext glob grp hashlib heapq hmac http idna
  importlib importlib_metadata importlib_resources inspect ipaddress isoduration json jsonpointer jsonschema
  jsonschema_specifications jupyter_core keyword lark linecache locale logging lzma math msvcrt nbformat nbstripout nt
  ntpath numbers opcode operator org pathlib pickle pkg_resources pkgutil platform pprint pwd pyrsistent quopri random
  re referencing reprlib rfc3339_validator rfc3986_validator rfc3987 rfc3987_syntax rpds runpy select selectors shutil
  signal six socket sre_compile sre_constants sre_parse ssl string struct subprocess sysconfig tempfile textwrap
  threading token tokenize traceback traitlets types typing typing_extensions unicodedata uri_template urllib uuid
  warnings weakref webcolors winreg zipfile zipp zlib`);

/** The rest of the standard library that other modules import, and what Python's MCP servers commonly need. */
const OTHER_IMPORTS = setOf(`
  aifc annotated_types anyio asynchat asyncio asyncore audioop backports bdb binhex brotli certifi cffi cgi cgitb
  chardet charset_normalizer click cmath cmd code colorama colorsys compileall concurrent cprofile crypt cryptography
  curses dbm difflib distutils doctest dotenv ensurepip exceptiongroup fastmcp filecmp fileinput ftplib getopt getpass
  graphlib gzip h11 h2 html httpcore httpx httpx_sse imaplib imghdr imp itertools jwt lib2to3 mailbox mailcap
  markdown_it mcp mimetypes mmap modulefinder msilib multipart multiprocessing netrc nis nntplib nturl2path optparse
  ossaudiodev packaging pdb pickletools pipes platformdirs plistlib poplib pstats pty py_compile pyclbr pydantic
  pydantic_core pydantic_settings pydoc pydoc_data pyexpat pygments python_multipart queue readline requests resource
  rich rlcompleter sched secrets shelve shlex simplejson smtpd smtplib sndhdr sniffio socketserver socks spwd sqlite3
  sse_starlette starlette statistics stringprep sunau symtable syslog tabnanny tarfile telnetlib termios timeit
  tkinter tomli tomllib tracemalloc trio tty typer typing_inspection tzdata tzlocal unittest urllib3 uu uvicorn uvloop
  webbrowser winsound wsgiref xdrlib xml xmlrpc yaml zipapp zoneinfo zstandard`);

/** These are tried where their package is not installed, and there any directory of that name will do for it. */
const TRIED = [
  'org.python.core',
  'compression.zstd',
  'compression._common',
  'backports.zstd',
  'pygments.lexers',
  'rich.console',
];

const MODULE_FILE = /^([\w-]+)(\.py[cw]?|(\.[\w-]+)?\.(so|pyd))$/;
const moduleOf = (name: string): string | undefined =>
  MODULE_FILE.exec(foldCase(name))?.[1]?.replace(/^(_sysconfigdata)_.*/, '$1');

export const standInsAt = memoizeFor((folder: Folder, directory): { module: string; file: string }[] =>
  entriesOf(folder, directory).flatMap(({ name }) => {
    const module = moduleOf(name) ?? foldCase(name);
    if (!NOTEBOOK_IMPORTS.has(module) && !OTHER_IMPORTS.has(module)) return [];
    const path = folder.paths.join(directory, name);
    if (moduleOf(name) !== undefined) return [{ module, file: path }];
    // A directory that is no package gives way to an installed module.
    const starts = entriesOf(folder, path).filter((each) => moduleOf(each.name) === '__init__');
    const tried = TRIED.filter((each) => each.startsWith(`${module}.`)).flatMap(moduleCandidates(folder, directory));
    const files = [
      ...starts.map((each) => folder.paths.join(path, each.name)),
      ...tried.flatMap(({ file, exists }) => (exists ? file : [])),
    ];
    return unique(files).map((file) => ({ module, file }));
  }),
);
