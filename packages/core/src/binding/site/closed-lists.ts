// The only tables by which the binder narrows. A name that is missing from them binds more, never less.

import { setOf } from '../../model/collections.ts';
import { type Language } from '../../model/launch.ts';
import { dashed } from '../../text/visible.ts';

/** These take their arguments as data, and read no config from the project. */
export const LOADS_NOTHING =
  setOf(`: . [ true false exit return break continue wait umask type hash shopt set shift unset local export declare
  readonly typeset read getopts let pwd cd echo printf cat tac head tail less more wc sort uniq cut tr paste join comm
  column fold nl rev seq expr bc diff cmp grep egrep fgrep rg jq yq ls stat file du df chmod chown mkdir rmdir rm touch
  mktemp sleep date test dirname basename realpath readlink which whereis id whoami hostname uname nproc printenv tput
  stty tty ps pgrep pkill kill lsof base64 xxd od strings iconv md5 md5sum sha1sum sha256sum sha512sum shasum cksum
  uuidgen gzip gunzip zcat curl wget nc ping dig ssh scp gh glab logger notify-send terminal-notifier afplay paplay aplay
  say espeak pbcopy pbpaste xclip wl-copy cygpath wslpath param throw foreach`);

/** These only start the command in their arguments. */
export const STARTS_ONLY = setOf('env exec command builtin nohup setsid nice time timeout stdbuf sudo doas xargs');

/** The settings of npm, pnpm and Yarn that have no say in where a package comes from, or in what is loaded with it. */
const IDLE_SETTINGS =
  setOf(`engine-strict fund audit audit-level loglevel progress color update-notifier package-lock lockfile-version lockfile
  legacy-peer-deps strict-peer-dependencies auto-install-peers dedupe-peer-dependents prefer-dedupe hoist shamefully-hoist
  public-hoist-pattern hoist-pattern node-linker link-workspace-packages prefer-workspace-packages prefer-offline
  frozen-lockfile prefer-frozen-lockfile shared-workspace-lockfile resolution-mode enable-pre-post-scripts
  ignore-workspace-root-check package-manager-strict min-release-age minimum-release-age minimum-release-age-exclude
  always-auth email access provenance message git-tag-version tag-version-prefix sign-git-tag git-checks
  verify-store-integrity strict-peer-deps reporter shell-emulator block-exotic-subdeps strict-dep-builds
  cleanup-unused-catalogs inject-workspace-packages workspace-concurrency network-concurrency child-concurrency
  compression-level enable-global-cache enable-telemetry default-semver-range-prefix`);

/** pnpm and Yarn spell the same names in camel case. */
export const isIdleSetting = (key: string): boolean =>
  /^(save|init|fetch)(-[a-z-]+)?$/.test(dashed(key)) || IDLE_SETTINGS.has(dashed(key));

const IDLE_LINE =
  /^(strict-ssl|ignore-scripts) *= *true( +[;#].*)?$|^cache *= *(~|\$\{HOME\})(\/\.?[\w-]+)+$|^\/\/[^\s=]*:(always-auth|email|username) *=/;

export const isIdleLine = (line: string): boolean =>
  IDLE_LINE.test(line) || isIdleSetting(/^([\w-]+)(?:(?:\[\])? *=|: )/.exec(line)?.[1] ?? '');

export const IDLE_UV_SETTINGS = setOf(
  'package managed dev-dependencies default-groups required-version compile-bytecode workspace',
);

const FORMATTERS =
  setOf(`prettier biome dprint ruff black isort autopep8 yapf flake8 mypy pyright ty rubocop standard xo shellcheck stylua
  goimports php-cs-fixer pint taplo`);

/** A formatter or a linter loads its configs, and takes the files that it is given as text. */
export const isFormatter = (name: string): boolean =>
  FORMATTERS.has(name) || /(fmt|-?format|lint)(-cli\d?)?$/.test(name);

const NODE_LIBRARIES =
  setOf(`@modelcontextprotocol/sdk @modelcontextprotocol/server @modelcontextprotocol/core zod zod-to-json-schema valibot ajv
  dotenv yaml js-yaml toml semver chalk picocolors kleur debug uuid nanoid lodash lodash-es date-fns dayjs axios node-fetch
  undici ws cors minimist fs glob fast-glob globby minimatch picomatch micromatch ignore execa cross-spawn zx shelljs`);

const PYTHON_LIBRARIES =
  setOf(`__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins calendar codecs collections
  concurrent configparser contextlib contextvars copy csv dataclasses datetime decimal difflib email enum errno fcntl
  fnmatch fractions functools getpass glob gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json
  locale logging math mimetypes msvcrt multiprocessing operator os pathlib platform pprint queue random re runpy secrets
  select shlex shutil signal site socket sqlite3 ssl stat statistics string struct subprocess sys tarfile tempfile textwrap
  threading time tomllib traceback types typing unicodedata urllib uuid warnings weakref xml zipfile zlib zoneinfo
  mcp anyio dotenv httpx requests pydantic typing_extensions tomli yaml`);

/** The parts of those that load a module by its name, or start whatever they are told to, as an MCP client does. */
const LOADING_PARTS =
  /^(logging\.config|importlib\.metadata|xml\.sax(?!\.saxutils)|(mcp|@modelcontextprotocol\/sdk)[./](client|cli|stdio_client))|\.ImportString$/;

/** The binder follows the calls of those that start programs. */
export const isInertLibrary = (language: Language, library: string, specifier: string): boolean =>
  (language === 'python' ? PYTHON_LIBRARIES : NODE_LIBRARIES).has(library) && !LOADING_PARTS.test(specifier);
