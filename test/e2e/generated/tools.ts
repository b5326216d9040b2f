// Small projects whose code is started or loaded by a wrapper, a tool or a library.
//
// A fixture has the `line` that the launch runs, and may have:
// - `runs`, the files that must run, each of which is made to append its name to the file in RAN;
// - `files`, which are written as they are, and `setUp`, a shell line that prepares the project;
// - `edit`, a change to a data file as [file, old text, new text, the file that runs only after it].
import path from 'node:path';
import { NPM_PACKAGES } from '../../../scripts/tools/launchers.mjs';

/** What the documentation says of the programs that cannot be installed from a registry, or need the network or root. */
export const STAND_INS = {
  'bin/firejail': '#!/bin/sh\nwhile case $1 in --*) ;; *) false ;; esac; do shift; done\nexec "$@"\n',
  'bin/pyenv': '#!/bin/sh\n[ "$1" = exec ] && shift && exec "$@"\n',
  'bin/nix': `#!/bin/sh
eval "$(sed -n "/shellHook = ''/,/'';/{//!p}" flake.nix)"
until [ "$1" = -c ] || [ "$1" = --command ]; do shift; done
shift
exec "$@"
`,
  '.nvm/nvm.sh': 'nvm() { case $1 in exec) shift 2; "$@" ;; run) shift 2; node "$@" ;; use) ;; *) false ;; esac; }\n',
};

const MARKS = {
  '.js': (file) => `require('fs').appendFileSync(process.env.RAN, '${file}\\n');`,
  '.mjs': (file) => `import fs from 'node:fs';\nfs.appendFileSync(process.env.RAN, '${file}\\n');`,
  '.py': (file) => `import os\nprint('${file}', file=open(os.environ['RAN'], 'a'), flush=True)`,
  '.pth': (file) => `import os; print('${file}', file=open(os.environ['RAN'], 'a'), flush=True)`,
};
const shellMark = (file) => `#!/bin/sh\necho '${file}' >> "$RAN"`;

export const marked = (file, code = '') => `${(MARKS[path.extname(file)] ?? shellMark)(file)}\n${code}\n`;

const manifest = (fields, ...names) => ({
  'package.json': {
    name: 'app',
    ...fields,
    devDependencies: Object.fromEntries(names.map((name) => [name, NPM_PACKAGES[name]])),
  },
});
const SERVER = { 'server.js': "require('./lib/db.js');", 'lib/db.js': '' };
const PACKAGE = { 'pkg/__init__.py': '', 'pkg/__main__.py': 'from . import db', 'pkg/db.py': '' };
const SCRIPTS = { scripts: { serve: 'node server.js' } };
const STAGE = 'git init -q && git add . && git commit -qm first && echo new > src/new.txt && git add src/new.txt';
const SOURCE = { 'src/a.js': 'let a;\n' };
const PRELOAD = 'NODE_OPTIONS="--require ./extra/preload.js"';
const gainsPreload = (file, setting) => [file, setting, PRELOAD, 'extra/preload.js'];
const flake = (hook) =>
  `{\n  outputs = { nixpkgs, ... }: {\n    devShells.x86_64-linux.default = nixpkgs.legacyPackages.x86_64-linux.mkShell {\n      shellHook = ''\n        ${hook}\n      '';\n    };\n  };\n}\n`;
const NIX = { ...manifest(SCRIPTS), 'flake.nix': flake('export MODE=dev') };
/** A project of its own inside the folder. */
const API = { 'api/package.json': { name: 'api', ...SCRIPTS } };
const NVM = '. "$NVM_DIR/nvm.sh";';

const WRAPPERS = {
  'fnm exec': { line: 'fnm exec --using=24 node server.js', runs: SERVER },
  'fnm exec, npm run': { line: 'fnm exec --using 24 -- npm run serve', runs: SERVER, files: manifest(SCRIPTS) },
  'pyenv exec, a module (stand-in)': { line: 'pyenv exec python -m pkg', runs: PACKAGE },
  'pyenv exec, a script (stand-in)': {
    line: 'pyenv exec python main.py',
    runs: { 'main.py': 'import db', 'db.py': '' },
  },
  dotenv: { line: 'dotenv -e .env node server.js', runs: SERVER, files: { '.env': 'MODE=dev\n' } },
  'npx dotenv-cli': { line: 'npx dotenv-cli -- node server.js', runs: SERVER },
  // Without -1, watchexec would wait for changes for ever.
  watchexec: { line: 'watchexec -1 -e js -- node server.js', runs: SERVER },
  'watchexec, a shell line': { line: "watchexec -1 'npm run serve'", runs: SERVER, files: manifest(SCRIPTS) },
  ...Object.fromEntries(
    ['corepack pnpm run serve', 'corepack pnpm serve', `corepack pnpm@${NPM_PACKAGES.pnpm} run serve`].map((line) => [
      line,
      { line, runs: SERVER, files: manifest({ ...SCRIPTS, packageManager: `pnpm@${NPM_PACKAGES.pnpm}` }) },
    ]),
  ),
  'nix develop -c (stand-in)': { line: 'nix develop -c npm run serve', runs: SERVER, files: NIX },
  'nix develop --command (stand-in)': { line: 'nix develop . --command python -m pkg', runs: PACKAGE, files: NIX },
  'firejail, a program (stand-in)': { line: 'firejail bin/start', runs: { 'bin/start': 'node server.js', ...SERVER } },
  'firejail, a module (stand-in)': { line: 'firejail --quiet --net=none python -m pkg', runs: PACKAGE },
  'nvm exec (stand-in)': { line: `${NVM} nvm exec 24 npm run serve`, runs: SERVER, files: manifest(SCRIPTS) },
  'nvm run (stand-in)': { line: `${NVM} nvm run 24 server.js`, runs: SERVER },
  'nvm use (stand-in)': { line: `${NVM} nvm use 24 && node server.js`, runs: SERVER },
};

const envFile = (line, file, files = {}) => ({
  line,
  runs: SERVER,
  files: { ...files, [file]: 'MODE=dev\n' },
  edit: gainsPreload(file, 'MODE=dev'),
});
const miseEnv = (file) => ({
  line: 'mise exec -- node server.js',
  runs: SERVER,
  files: { [file]: '[env]\nMODE="dev"\n' },
  edit: gainsPreload(file, 'MODE="dev"'),
});
const DIRENV = 'direnv exec . node server.js';

const WRAPPERS_FILES = {
  'direnv, .envrc': { line: DIRENV, runs: { '.envrc': '', ...SERVER } },
  'direnv, a sourced file': { line: DIRENV, runs: { '.envrc': 'source_env env/dev.sh', 'env/dev.sh': '', ...SERVER } },
  'direnv, a sourced directory': {
    line: DIRENV,
    runs: { '.envrc': 'source_env api', 'api/.envrc': '', ...SERVER },
    files: API,
  },
  'direnv, .env': envFile(DIRENV, '.env', { '.envrc': 'dotenv\n' }),
  'mise exec, mise.toml': miseEnv('mise.toml'),
  'mise exec, .config/mise.toml': miseEnv('.config/mise.toml'),
  'mise exec, a sourced file': {
    line: 'mise x -- node server.js',
    runs: { 'env/dev.sh': '', ...SERVER },
    files: { '.mise.toml': '[env]\n_.source = "env/dev.sh"\n' },
  },
  'mise run, a task': {
    line: 'mise run serve',
    runs: SERVER,
    files: { 'mise.toml': '[tasks.serve]\nrun = "node server.js"\n' },
    edit: ['mise.toml', 'server.js', 'extra/other.js', 'extra/other.js'],
  },
  'mise run, a file task': { line: 'mise run serve', runs: { 'mise-tasks/serve': 'node server.js', ...SERVER } },
  'nix, flake.nix (stand-in)': {
    line: 'nix develop -c node server.js',
    runs: SERVER,
    files: NIX,
    edit: gainsPreload('flake.nix', 'MODE=dev'),
  },
  'nix, a sourced file (stand-in)': {
    line: 'nix develop -c node server.js',
    runs: { 'env/dev.sh': '', ...SERVER },
    files: { 'flake.nix': flake('. ./env/dev.sh') },
  },
  'dotenv, a named env file': envFile('dotenv -e config/dev.env node server.js', 'config/dev.env'),
  'dotenv, the default env file': envFile('dotenv -- node server.js', '.env'),
  'dotenv, a cascade': envFile('dotenv -c dev -- node server.js', '.env.dev'),
  'dotenv, a cascade of local files': envFile('dotenv -c dev -- node server.js', '.env.dev.local'),
  'dotenv, a cascade with no name': envFile('dotenv -c -- node server.js', '.env.local'),
  'dotenv, a cascade from a named file': envFile('dotenv -e config/.env -c dev -- node server.js', 'config/.env.dev'),
  'npx dotenv-cli, the default env file': envFile('npx dotenv-cli -- node server.js', '.env'),
  'node --env-file': envFile('node --env-file=.env server.js', '.env'),
};

const RULES = "[{ plugins: { own: { rules: { rule } } }, rules: { 'own/rule': 'error' } }]";
const ESLINT = {
  'eslint.config.js': `const rule = require('./rules/own.js');\nmodule.exports = ${RULES};`,
  'rules/own.js': 'module.exports = { create: () => ({}) };',
};
const PLUGIN = { 'tools/plugin.mjs': 'export const languages = [];' };
const PLUGINS = { plugins: ['./tools/plugin.mjs'] };
const STAGED = { '*.txt': 'node tools/check.js' };

const CONFIGS = {
  'eslint.config.js': { line: 'eslint src', runs: ESLINT, files: { ...SOURCE, ...manifest({}, 'eslint') } },
  'eslint.config.mjs, npx': {
    line: 'npx eslint src/a.js',
    runs: {
      'eslint.config.mjs': `import rule from './rules/own.mjs';\nexport default ${RULES};`,
      'rules/own.mjs': 'export default { create: () => ({}) };',
    },
    files: { ...SOURCE, ...manifest({}, 'eslint') },
  },
  'eslint.config.js, npm run': {
    line: 'npm run lint',
    runs: ESLINT,
    files: { ...SOURCE, ...manifest({ scripts: { lint: 'eslint src' } }, 'eslint') },
  },
  'lint-staged, package.json': {
    line: 'npx lint-staged',
    runs: { 'tools/check.js': '' },
    files: { ...SOURCE, ...manifest({ 'lint-staged': STAGED }, 'lint-staged') },
    setUp: STAGE,
    edit: ['package.json', 'tools/check.js', 'extra/other.js', 'extra/other.js'],
  },
  'lint-staged, .lintstagedrc.yaml': {
    line: 'lint-staged --no-stash',
    runs: { 'tools/check': '' },
    files: { ...SOURCE, ...manifest({}, 'lint-staged'), '.lintstagedrc.yaml': "'*.txt': ./tools/check\n" },
    setUp: STAGE,
  },
  'make, MAKEFILES': {
    line: 'env MAKEFILES=api/extra.cfg make -s',
    runs: SERVER,
    files: { ...API, Makefile: 'all:\n\tnode server.js\n', 'api/extra.cfg': 'X := $(shell true)\n' },
    edit: ['api/extra.cfg', 'true', 'node extra/other.js', 'extra/other.js'],
  },
  'prettier, .prettierrc': {
    line: 'prettier --check src/a.js',
    runs: PLUGIN,
    files: { ...SOURCE, ...manifest({}, 'prettier'), '.prettierrc': PLUGINS },
    edit: ['.prettierrc', 'tools/plugin.mjs', 'extra/other.mjs', 'extra/other.mjs'],
  },
  'prettier, package.json': {
    line: 'npx prettier --check src',
    runs: PLUGIN,
    files: { ...SOURCE, ...manifest({ prettier: PLUGINS }, 'prettier') },
  },
  'prettier.config.mjs': {
    line: 'npx prettier --check src',
    runs: { 'prettier.config.mjs': `export default ${JSON.stringify(PLUGINS)};`, ...PLUGIN },
    files: { ...SOURCE, ...manifest({}, 'prettier') },
  },
};

/** Each is given the name of the module to load. */
const PYTHON_LOADERS = {
  'uvicorn.Config': (name) => ({ code: `import uvicorn\nuvicorn.Config("${name}:app").load()` }),
  'Celery(include)': (name) => ({
    code: `from celery import Celery\nCelery("app", include=["${name}"]).loader.import_default_modules()`,
  }),
  dictConfig: (name) => ({
    code: `import logging.config\nlogging.config.dictConfig({"version": 1, "handlers": {"h": {"class": "${name}.Handler"}}})`,
  }),
  fileConfig: (name) => ({
    code: 'from logging.config import fileConfig\nfileConfig("logging.ini")',
    files: {
      'logging.ini': `[loggers]\nkeys=root\n[handlers]\nkeys=h\n[formatters]\nkeys=\n[logger_root]\nhandlers=h\n[handler_h]\nclass=${name}.Handler\n`,
    },
    edit: ['logging.ini', `${name}.Handler`, 'extra.other.Handler', 'extra/other.py'],
  }),
};
/** Code that every loader of its language accepts. */
export const LOADED = {
  '.py': 'from logging import NullHandler as Handler\nasync def app(scope, receive, send): pass',
  '.js': "module.exports = () => new (require('stream').Writable)({ write: (_chunk, _encoding, done) => done() });",
};
const PYTHON_PLACES = {
  beside: ['python -m server.main', 'server/main.py', 'server/loaded.py'],
  below: ['python main.py', 'main.py', 'app/loaded.py'],
  elsewhere: ['python -m server.main', 'server/main.py', 'app/loaded.py'],
};
/** Each is given the path from the script to the file to load. */
const NODE_LOADERS = {
  'Module._load': (near) => `require('module')._load('${near}', module);`,
  'pino, transport': (near) => `require('pino')({ transport: { target: '${near}' } }).info('up');`,
  'pino.transport, targets': (near) =>
    `const pino = require('pino');\npino(pino.transport({ targets: [{ target: '${near}' }] })).info('up');`,
};
const NODE_PLACES = { beside: './loaded.js', elsewhere: '../app/loaded.js' };
const framework = (script, tool, options = '') => ({
  line: `node ${script}`,
  runs: {
    [script]: `import { MCPServer } from 'mcp-framework';\nnew MCPServer(${options}).start();`,
    [tool]: LOADED['.js'],
  },
  files: manifest({ version: '1.0.0' }, 'mcp-framework'),
});

const everyPair = (loaders, places, fixtureOf) =>
  Object.fromEntries(
    Object.entries(loaders).flatMap(([name, loader]) =>
      Object.entries(places).map(([where, place]) => [`${name}, ${where}`, fixtureOf(loader, place)]),
    ),
  );

const LIBRARIES = {
  ...everyPair(PYTHON_LOADERS, PYTHON_PLACES, (loader, [line, script, file]) => {
    const { code, ...rest } = loader(file.replace('.py', '').replace('/', '.'));
    return { line, runs: { [script]: code, [file]: LOADED['.py'] }, ...rest };
  }),
  ...everyPair(NODE_LOADERS, NODE_PLACES, (loader, near) => ({
    line: 'node server/main.js',
    runs: { 'server/main.js': loader(near), [path.posix.join('server', near)]: LOADED['.js'] },
    files: manifest({}, 'pino'),
  })),
  'mcp-framework, beside': framework('dist/main.mjs', 'dist/tools/echo.js'),
  'mcp-framework, elsewhere by convention': framework('server/main.mjs', 'dist/tools/echo.js'),
  'mcp-framework, elsewhere by basePath': framework('server/main.mjs', 'app/tools/echo.js', "{ basePath: 'app' }"),
};

const SITE = '.venv/lib/python3.13/site-packages';
const VENV = 'python -m venv --without-pip --system-site-packages .venv && git init -q';
const tracked = (line, runs) => ({
  line,
  runs: { 'main.py': '', ...runs },
  setUp: `${VENV} && git add -f . && git commit -qm first`,
});
const editable = (line, directory) => ({
  line,
  runs: {
    [`${directory}/__init__.py`]: '',
    [`${directory}/cli.py`]: 'from . import db\ndef main(): pass',
    [`${directory}/db.py`]: '',
  },
  files: {
    'pyproject.toml': `[project]\nname = "app"\nversion = "1"\n[project.scripts]\nserve = "pkg.cli:main"\n[tool.setuptools.packages.find]\nwhere = ["${path.dirname(directory)}"]\ninclude = ["pkg"]\n`,
  },
  setUp: `${VENV} && git add . && .venv/bin/python -m pip install -q --no-index --no-build-isolation -e .`,
});

/** `subprocess` tries to import `msvcrt`, to tell whether it is on Windows. */
const standingIn = (line, file, runs = {}) => ({ line, runs: { [file]: 'raise ModuleNotFoundError', ...runs } });
const SUBPROCESS = { 'tools/main.py': 'import subprocess' };

/** uv has this backend built in, so nothing is fetched. */
const uvProject = (name, more = '', needs = '') =>
  `[project]\nname = "${name}"\nversion = "1"\ndependencies = [${needs}]\n[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n${more}\n`;
/** The install is thrown away, since the digest must be right before it too. */
const UV_RUN = 'uv run -q --isolated';
const uvMember = (line, inRoot, inMember) => ({
  line,
  runs: { 'packages/api/main.py': 'import core', 'packages/core/src/core/__init__.py': '' },
  files: {
    'pyproject.toml': `[tool.uv.workspace]\nmembers = ["packages/*"]\n${inRoot}\n`,
    'packages/api/pyproject.toml': uvProject('api', inMember, '"core"'),
    'packages/api/src/api/__init__.py': '',
    'packages/core/pyproject.toml': uvProject('core'),
  },
});
const FROM_WORKSPACE = '[tool.uv.sources]\ncore = { workspace = true }';

const PYTHON_INSTALLS = {
  "uv, a member that the workspace's top names": uvMember(`${UV_RUN} --directory packages/api main.py`, FROM_WORKSPACE),
  'uv, a member that another names': uvMember(`${UV_RUN} --directory packages/api main.py`, '', FROM_WORKSPACE),
  'uv, packages in a directory of their own': {
    line: `${UV_RUN} -m app.cli`,
    runs: { 'python/app/__init__.py': '', 'python/app/cli.py': '' },
    files: { 'pyproject.toml': uvProject('app', '[tool.uv.build-backend]\nmodule-root = "python"') },
  },
  'a stand-in for a standard module, under -m': standingIn('python -m webbrowser -h', 'msvcrt.py'),
  'a stand-in for a standard module, under -c': standingIn('python -c "import subprocess"', 'msvcrt/__init__.py'),
  'a stand-in for a standard module, beside a script': standingIn(
    'python tools/main.py',
    'tools/msvcrt.py',
    SUBPROCESS,
  ),
  'a stand-in for a standard module, on PYTHONPATH': standingIn(
    'env PYTHONPATH=lib python tools/main.py',
    'lib/msvcrt.py',
    SUBPROCESS,
  ),
  'a tracked .pth file': tracked('.venv/bin/python main.py', { [`${SITE}/own.pth`]: '' }),
  'a tracked .pth file that imports, activated': tracked('. .venv/bin/activate && python main.py', {
    [`${SITE}/own.pth`]: 'import own_start',
    [`${SITE}/own_start.py`]: '',
  }),
  'an editable install, src layout': editable('.venv/bin/serve', 'src/pkg'),
  'an editable install, flat layout': editable('.venv/bin/serve', 'pkg'),
  'an editable install, activated': editable('. .venv/bin/activate && serve', 'src/pkg'),
};

const COMMIT = 'git commit -q --allow-empty -m save';
const CHECK = { 'tools/check.js': '' };
const git = (line, runs, setting) => ({
  line,
  runs,
  setUp: `git init -q && git commit -q --no-verify --allow-empty -m first${setting ? ` && git config ${setting}` : ''}`,
});

const GIT = {
  'an alias': {
    ...git('git check', CHECK, "alias.check '!node tools/check.js'"),
    edit: ['.git/config', 'tools/check.js', 'extra/other.js', 'extra/other.js'],
  },
  'an alias on the command line': git("git -c 'alias.check=!node tools/check.js' check", CHECK),
  'an alias that commits': git('git save', { '.git/hooks/pre-commit': '' }, `alias.save '${COMMIT.slice(4)}'`),
  'a verb that is a program on the path': git('PATH="bin:$PATH" git check', { 'bin/git-check': '' }),
  'pre-commit': git(COMMIT, { '.git/hooks/pre-commit': 'node tools/check.js', ...CHECK }),
  'post-checkout': git('git checkout -q -B work', { '.git/hooks/post-checkout': '' }),
  'a commit in a script': git('sh tools/save.sh', { 'tools/save.sh': COMMIT, '.git/hooks/commit-msg': '' }),
  'core.hooksPath': {
    ...git(COMMIT, { '.githooks/pre-commit': 'node tools/check.js', ...CHECK }, 'core.hooksPath .githooks'),
    edit: ['.git/config', '.githooks', 'extra', 'extra/pre-commit'],
  },
  'an alias in variables': git(
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.check GIT_CONFIG_VALUE_0='!node tools/check.js' git check",
    CHECK,
  ),
  'core.hooksPath in variables': git(
    `GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0='ci' ${COMMIT}`,
    { 'ci/pre-commit': '' },
  ),
  'an alias in a config that a variable names': {
    ...git('env GIT_CONFIG_GLOBAL=tools/git.cfg git check', CHECK),
    files: { 'tools/git.cfg': '[alias]\ncheck = !node tools/check.js\n' },
  },
  'core.hooksPath on the command line': git(COMMIT.replace('git', 'git -c core.hooksPath=ci'), { 'ci/pre-commit': '' }),
};

const IN_API = { 'api/server.js': "require('./db.js');", 'api/db.js': '' };
const script = (text, runs, files) => ({ line: 'bash tools/run', runs: { 'tools/run': text, ...runs }, files });
const zsh = (text, runs) => ({ ...script(text, runs), line: 'zsh tools/run' });
const spawning = (code, runs) => ({
  line: 'node main.js',
  runs: { 'main.js': `const { spawnSync } = require('child_process');\n${code}`, ...runs },
});
const committing = (file, code) =>
  git(`${file.endsWith('.py') ? 'python' : 'bash'} ${file}`, { [file]: code, '.git/hooks/pre-commit': '' });
const make = (recipe) => ({
  line: 'make -s',
  runs: IN_API,
  files: { ...API, Makefile: `all:\n\t${recipe}\n`, 'api/Makefile': 'serve:\n\tnode server.js\n' },
});

const INDIRECT = {
  'an array whose item is a command line': script('a=(-c "cd lib && node ../server.js"); sh "${a[@]}"', SERVER),
  'an array that is added to': script('a=(sh -c); a+=("cd lib && node ../server.js"); "${a[@]}"', SERVER),
  'an array as one command line': script('a=(cd lib "&&" node ../server.js); sh -c "${a[*]}"', SERVER),
  'a command that may be cd': script('go=cd; [ -d none ] || go=node; $go server.js', SERVER),
  'a function that enters another project': script(
    'at() { cd "$1" && shift && "$@"; }; at api node server.js',
    IN_API,
    API,
  ),
  'a function that runs a package script there': script('at() { (cd "$1"; npm run serve); }; at api', IN_API, API),
  'a function named like its tool': script('eslint() { npx eslint "$@"; }; eslint src', ESLINT, {
    ...SOURCE,
    ...manifest({}, 'eslint'),
  }),
  'a function that is defined after its tool has run': script('direnv exec . true; direnv() { :; }', { '.envrc': '' }),
  "an asynchronous function's constructor": spawning(
    "const AsyncFunction = (async () => {}).constructor;\nAsyncFunction('require', require('fs').readFileSync('lib/db.js', 'utf8'))(require);",
    { 'lib/db.js': '' },
  ),
  'a parser that is picked by name': {
    line: 'python main.py',
    runs: { 'main.py': 'import xml.sax\nxml.sax.make_parser(["own"])', 'own.py': 'def create_parser(): pass' },
  },
  'a function that wraps direnv': script('run() { "$@"; }; run direnv exec . true', { '.envrc': '' }),
  'a function that retries a commit': committing('tools/run', `retry() { shift; "$@"; }; retry 3 ${COMMIT}`),
  'a function that evaluates a commit': committing('tools/run', `step() { eval "$2"; }; step Saving "${COMMIT}"`),
  'a commit that is built word by word': committing('tools/run', `a=(git); a+=(${COMMIT.slice(4)}); "\${a[@]}"`),
  'a commit that is split': committing('save.py', `import subprocess\nsubprocess.run("${COMMIT}".split())`),
  'a commit through a helper': committing(
    'save.py',
    `import subprocess\ndef git(*a): subprocess.run(["git"] + list(a))\ngit(*${JSON.stringify(COMMIT.split(' ').slice(1))})`,
  ),
  'a variable that a function sets by name': script('s=; pick() { printf -v "$1" %s a.js; }; pick s; node "$s"', {
    'a.js': '',
  }),
  "a function with the name of a child's tool": script('direnv() { :; }; bash tools/child', {
    'tools/child': 'direnv exec . true',
    '.envrc': '',
  }),
  'a function that stands in for a missing tool': script(
    'if ! command -v direnv; then direnv() { :; }; fi; direnv exec . true',
    { '.envrc': '' },
  ),
  'a function that is passed over': script('direnv() { :; }; command direnv exec . true', { '.envrc': '' }),
  'a variable that is set for one command': script('D=lib/ true; node "${D}a.js"', { 'a.js': '' }),
  'a variable that env sets': script('env D=lib/ true; node "${D}a.js"', { 'a.js': '' }),
  'a variable that is read before it is set': script('node "${D}a.js"; D=lib/', { 'a.js': '' }),
  'a variable that is unset': script('D=lib/; unset D; node "${D}a.js"', { 'a.js': '' }),
  'a variable that names a program': script('git init -q; export EDITOR=bin/edit; git config --edit', {
    'bin/edit': '',
  }),
  'a variable that names a module': script('PYTHONBREAKPOINT=debug.exit python -c "breakpoint()"', {
    'debug.py': 'def exit(): pass',
  }),
  'a shell of its own': script('SHELL=bin/shell; $SHELL -c true', { 'bin/shell': '' }),
  'a search path for cd': script('CDPATH=lib; cd db; node a.js', { 'lib/db/a.js': '' }),
  'a remembered path': script('hash -p bin/list ls; ls', { 'bin/list': '' }),
  'commands for a wrapper that starts a shell': script('unshare <<END\nnode a.js\nEND', { 'a.js': '' }),
  'a program that sort is told to use': script('seq 9999 | sort -S 1k --compress-program=bin/zip >/dev/null', {
    'bin/zip': 'exec cat',
  }),
  'a pipe in awk': script(`echo | awk '{ print | line }' line="node a.js"`, { 'a.js': '' }),
  "zsh's modifiers": zsh('source $0:A:h/lib', { 'tools/lib': '' }),
  "zsh's search path": zsh('path=(bin $path); greet', { 'bin/greet': '' }),
  "zsh's autoload": zsh('fpath=(lib); autoload greet; greet', { 'lib/greet': '' }),
  "zsh's splitting": zsh('line="node a.js"; ${=line}', { 'a.js': '' }),
  "a child in the folder's own shell": spawning("spawnSync('true', { shell: 'bin/shell' });", { 'bin/shell': '' }),
  'a module in an address': spawning(`import("data:text/javascript,import('file://' + process.cwd() + '/a.js')");`, {
    'a.js': '',
  }),
  'git, with a computed directory': {
    ...script('cd lib && git --git-dir="$(git rev-parse --git-dir)" commit -q --allow-empty -m a', {
      'lib/.git/hooks/pre-commit': '',
    }),
    setUp: 'git init -q lib',
  },
  'git, two directories down': {
    line: 'git -C lib -C db commit -q --allow-empty -m a',
    runs: { 'lib/db/.git/hooks/pre-commit': '' },
    setUp: 'git init -q lib/db',
  },
  'git, with a template': {
    line: 'git init -q --template=lib ../new && git -C ../new commit -q --allow-empty -m a',
    runs: { 'lib/hooks/pre-commit': '' },
  },
  'git, with a program for the other side': {
    line: 'git fetch -q --upload-pack=bin/serve .',
    runs: { 'bin/serve': 'exec git upload-pack "$@"' },
    setUp: 'git init -q && git commit -q --allow-empty -m a',
  },
  'a config that comes through a pipe': {
    line: 'cat "config/staged.json" | lint-staged --config -',
    runs: { 'a.js': '' },
    files: { ...SOURCE, 'config/staged.json': '{ "*.txt": "node a.js" }' },
    setUp: STAGE,
    edit: ['config/staged.json', 'a.js', 'extra/other.js', 'extra/other.js'],
  },
  'pnpm, which installs first': {
    line: 'pnpm run serve',
    runs: { 'a.js': '', ...SERVER },
    files: {
      'package.json': {
        scripts: { ...SCRIPTS.scripts, postinstall: 'node a.js' },
        dependencies: { db: 'link:lib' },
        packageManager: `pnpm@${NPM_PACKAGES.pnpm}`,
      },
      'pnpm-workspace.yaml': 'verifyDepsBeforeRun: install\n',
    },
  },
  'builtin cd': script('builtin cd lib; node db.js', { 'lib/db.js': '' }),
  'a list with commas': script('all=a.js,b.js; IFS=,; for each in $all; do node $each; done', {
    'a.js': '',
    'b.js': '',
  }),
  'a table of scripts': script('declare -A all=([a]=a.js); for each in "${all[@]}"; do node "$each"; done', {
    'a.js': '',
  }),
  'a script named inside a function': script('main() { local s=server.js; node "$s"; }; main', SERVER),
  'find, in two places': script('find -L a b -name "*.js" -exec chmod +x {} + -exec node {} ";"', {
    'a/a.js': '',
    'b/b.js': '',
  }),
  'xargs, with a placeholder': script('echo a.js | xargs -I % node lib/%', { 'lib/a.js': '' }),
  'a relative search path, and then cd': script(
    'export PYTHONPATH=../lib${PYTHONPATH:+:$PYTHONPATH}; cd app; python main.py',
    { 'app/main.py': 'import db', 'lib/db.py': '' },
  ),
  'a relative preload, and then cd': script('export NODE_OPTIONS="-r ./db.js"; cd lib; node -e 0', { 'lib/db.js': '' }),
  "what a program of the folder's prints": script('eval "$(bin/dev env)"', { 'bin/dev': 'echo node a.js', 'a.js': '' }),
  'a child with and without a directory': spawning(
    "const run = (cwd) => spawnSync('node', ['db.js'], { cwd });\nrun();\nrun('lib');",
    { 'db.js': '', 'lib/db.js': '' },
  ),
  'a child in a named shell': spawning("spawnSync('node lib/db.js', { shell: '/bin/bash' });", { 'lib/db.js': '' }),
  'a long chain of search paths': {
    line: 'python m0.py',
    runs: Object.fromEntries(
      Array.from({ length: 7 }, (_, at) => [
        at === 0 ? 'm0.py' : `l${at}/m${at}.py`,
        at < 6 ? `import sys\nsys.path.insert(0, "l${at + 1}")\nimport m${at + 1}` : '',
      ]),
    ),
  },
  'make, in another project': make('$(MAKE) -C api serve'),
  'make, in each of several': make('for part in api; do $(MAKE) -C $$part serve; done'),
  'make, in one that a variable names': {
    ...make(''),
    files: { ...make('').files, Makefile: 'PART = api\nall:\n\t$(MAKE) -C $(PART) serve\n' },
  },
  'make, after cd': make('cd api && npm run serve'),
  ...Object.fromEntries(
    ["[working-directory: 'api']", "[working-directory('api')]", "set working-directory := 'api'"].map((setting) => [
      `just, ${setting}`,
      { line: 'just serve', runs: IN_API, files: { ...API, justfile: `${setting}\nserve:\n    npm run serve\n` } },
    ]),
  ),
};

export const FIXTURES = {
  wrappers: WRAPPERS,
  "a wrapper's files": WRAPPERS_FILES,
  "a tool's config": CONFIGS,
  libraries: LIBRARIES,
  'Python installs': PYTHON_INSTALLS,
  git: GIT,
  'scripts and recipes': INDIRECT,
};
