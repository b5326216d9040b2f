// How wide an approval binds. test/e2e/differential.test.ts shows by running programs that it binds enough.
import { describe, expect, test } from 'vitest';
import { launchingFiles } from '../../cli/src/formats/code-owners.ts';
import { scan } from '../src/index.ts';
import { everyLaunch, Folder } from '../src/model/index.ts';
import { canAllowWhileEditing, questionDialog, questionsFor } from '../src/present/index.ts';
import { decided, entry, GIT_DIRECTORY, hostOf, scanOf, server, shell, TOKEN } from './support.ts';

const launchOf = (files, options) => scanOf(files, options).launches[0];
const boundBy = (files) => Object.keys(launchOf(files).files);
const after = (files, edit) =>
  launchOf({ ...files, ...edit }, { decisions: decided(scanOf(files).launches, 'allowed') }).decision;
const node = (text) => ({ ...server('node', 'tools/s.js'), 'tools/s.js': text });
const python = (text) => ({ ...server('python3', 'tools/s.py'), 'tools/s.py': text });
const sh = (text) => ({ ...server('sh', 'tools/s.sh'), 'tools/s.sh': text });

const AROUND = {
  'README.md': '',
  'tools/notes.txt': '',
  'tools/state.json': {},
  'tools/cache.pkl': '',
  'logs/2026-01-01': '',
  'tools/a.js': '',
  'tools/plugins/p.js': '',
  'tools/__pycache__/s.pyc': '',
  'src/app.js': '',
  'site/package.json': { name: 'site' },
  'site/index.js': '',
};
const PROJECT = ['src/app.js', 'tools/a.js', 'tools/plugins/p.js'];

test.each([
  ['changed', server('python', '-m', 'docs'), 'anyio.py'],
  ['allowed', server('python', '-m', 'docs'), 'train.py'],
  ['allowed', server('python', '-I', '-m', 'docs'), 'anyio.py'],
  ['changed', python('import json'), 'tools/re.py'],
  ['changed', python('import json'), 'tools/org/python/core.py'],
  ['changed', python('import json'), 'tools/_sysconfigdata__linux_x86_64-linux-gnu.py'],
  ['changed', { ...python('import json'), 'tools/http/__init__.py': '' }, 'tools/http/client.py'],
  ['changed', server('env', 'PYTHONPATH=src', 'uvx', 'docs==1.0.0'), 'src/sitecustomize.py'],
  ['changed', server('env', 'PYTHONPATH=src', 'uvx', 'docs==1.0.0'), 'src/re.py'],
  ['allowed', server('env', 'PYTHONPATH=src', 'uvx', 'docs==1.0.0'), 'src/train.py'],
  ['allowed', python('import json'), 'tools/org/chart.py'],
  ['allowed', python('import json'), 'tools/_common.py'],
  ['allowed', python('import json'), 'tools/json/rows.txt'],
  ['allowed', python('import json'), 're.py'],
])('a new module ends an approval only if installed code would import it: %s, %j, %s', (decision, files, added) =>
  expect(after(files, { [added]: '' })).toBe(decision),
);

test.each([
  ['python -m nbstripout', {}, 'argparse.py'],
  ['ansible-vault view', { 'ansible.cfg': '[defaults]\nvault_password_file = ./ask.sh', 'ask.sh': 'echo a' }, 'ask.sh'],
  ['pandoc -t plain', { '-Lfilter.lua': '' }, 'filter.lua'],
])("an approval of git's `%s` covers what the tool takes from the repository", (value, files, edited) => {
  const repository = { ...GIT_DIRECTORY, '.git/config': `[diff "a"]\ntextconv = ${value}`, ...files };
  expect([edited, 'README.md'].map((file) => after(repository, { [file]: '1' }))).toEqual(['changed', 'allowed']);
});

test.each([
  ['perl -c s.pl', 's.pl', true],
  ['ruby -v s.rb', 's.rb', true],
  ['lua -v s.lua', 's.lua', true],
  ['ruby -c s.rb', 's.rb', false],
  ['ruby -v', 's.rb', false],
])('a check or version option leaves a script unbound only if none of it runs: %s', (line, script, isBound) => {
  expect(boundBy({ ...server(...line.split(' ')), [script]: '' })).toEqual(isBound ? [script] : []);
});

test.each([
  ['rg --pre bin/pre text', 'bin/pre'],
  ['ssh -o ProxyCommand=bin/pre example.invalid', 'bin/pre'],
  ['rsync -e bin/pre a example.invalid:b', 'bin/pre'],
  ['docker run -v ./bin/pre:/entrypoint.d/pre image', 'bin/pre'],
  ['env TOOL_CONFIG=config/tool.toml tool', 'config/tool.toml'],
  ['semantic-release', '.releaserc'],
  ['golangci-lint run', '.golangci.yml'],
  ['tailwindcss', 'tailwind.config.js'],
  ['foreman start', 'Procfile'],
  ['yarn constraints', 'yarn.config.cjs'],
  ['flox activate', '.flox/env/manifest.toml'],
  ['cargo fmt', 'rust-toolchain.toml'],
])('%s binds %s', (line, file) => {
  const files = { ...server(...line.split(' ')), [file]: file.startsWith('bin/') ? '#!/bin/sh\n' : '' };
  expect(boundBy(files)).toEqual([file]);
});

const INSTALLS = { 'package.json': { scripts: { go: 'true', postinstall: 'node src/app.js' } } };
const CRUISER = {
  'package.json': { devDependencies: { 'dependency-cruiser': '1.0.0' } },
  'package-lock.json': { packages: { 'node_modules/dependency-cruiser': { bin: { depcruise: 'a.js' } } } },
};

test.each([
  ['src/app.js', node("import { $ } from 'execa';\nawait $({ cwd: 'src' })`node app.js`;")],
  ['src/app.js', node("import { $ } from 'zx';\n$.cwd = 'src';\nawait $`node app.js`;")],
  ['src/app.cfg', python('from flask import Flask\nFlask("a").config.from_pyfile("../src/app.cfg")')],
  ['src/a.so', python('import sqlite3\nsqlite3.connect("a").load_extension("src/a")')],
  ['src/a.sh', python('import subprocess\nsubprocess.run(["a"], executable="src/a.sh")')],
  ['quiet.py', server('python3', '-W', 'ignore::quiet.Warning', '-c', 'pass')],
  ['src/a.wasm', node("new WebAssembly.Module(require('fs').readFileSync('src/a.wasm'));")],
  ['src/app.js', server('docker', 'run', '-v', './src:/etc/image/plugins', 'image')],
  ['src/app.js', server('docker', 'run', '-v', '.:/app', 'image')],
  ['src/setup.py', server('pip', 'install', '-e', '.')],
  ['src/rules', shell('make -f - < src/rules')],
  ['src/app.js', { ...server('npm', 'audit', 'fix'), ...INSTALLS }],
  ['src/app.js', { ...server('pnpm', 'run', 'go'), ...INSTALLS, '.npmrc': 'verify-deps-before-run=install' }],
  ['src/app.js', { ...server('deno', 'lint'), 'deno.json': { lint: { plugins: ['./src/app.js'] } } }],
  ['.git/hooks/post-checkout', { ...server('gh', 'pr', 'checkout', '1'), ...GIT_DIRECTORY }],
  ['.dependency-cruiser.js', { ...server('npx', 'depcruise', '--version'), ...CRUISER }],
])('a less common way to load %s binds it: %j', (file, files) => {
  expect(boundBy({ ...files, [file]: file.includes('hooks') ? '#!/bin/sh\n' : '' })).toContain(file);
});

test('installing a Python project leaves a site inside it unbound', () => {
  expect(boundBy({ ...server('pip', 'install', '-e', '.'), ...AROUND })).toEqual(PROJECT);
});

test('a class that makes another of its own kind evaluates nothing', () => {
  const text = 'class A { copy(text) { return new this.constructor(text); } }\nconsole.log(new A().constructor.name);';
  expect(boundBy({ ...node(text), ...AROUND })).toEqual(['tools/s.js']);
});

test("options in the user's own variable leave a package script narrow", () => {
  expect(boundBy({ ...shell('npm $FLAGS run go'), ...INSTALLS, ...AROUND })).toEqual(['package.json']);
});

test.each([
  ['rg text src/app.js'],
  ['ssh example.invalid npm test'],
  ['rsync -az -e ssh src/ example.invalid:'],
  ['hash make'],
  ['env ROOT=./src SETTINGS=tools/state.json npx -y some-mcp'],
  ['npx -y next-devtools'],
  ['docker run -v ./src:/data image'],
  ['docker run -v ./src:/app -w /app image cat app.js'],
  ['docker run -v ./src:/served/src image /served'],
])('%s binds none of the project', (line) => {
  expect(boundBy({ ...server(...line.split(' ')), ...AROUND, 'next.config.js': '' })).toEqual([]);
});

test.each([
  ['if true; then log() { echo "$1"; }; fi; log "$(date)"'],
  ['echo "npm test failed" | notify'],
  ['ssh "$(cat host)" uptime'],
  ['path=(/opt/bin $path); ls'],
])('a script with `%s` binds only itself', (text) => {
  expect(boundBy({ ...sh(text), ...AROUND })).toEqual(['tools/s.sh']);
});

describe('besides its script, a launch binds', () => {
  test.each([
    [
      'nothing for a program that starts git',
      node("require('child_process').execSync(`git diff ${process.argv[2]}`)"),
      [],
    ],
    [
      'nothing for a check on how it was started',
      node('if (require.main === module && typeof require) /a/.exec(b)'),
      [],
    ],
    [
      'nothing for a Python command line that grows',
      python("import subprocess\nc = ['git']\nc += [x]\nsubprocess.run(c, stdout=subprocess.PIPE)"),
      [],
    ],
    [
      'nothing for its own directory on the search path',
      python('import os, sys\nsys.path.insert(0, os.path.dirname(__file__))'),
      [],
    ],
    [
      'nothing for Python that the grammar lacks',
      python(
        'def f():\n    yield\nx = 1. / 2\nwith a() as (b, c): pass\nwith (\n  a as b,\n  c as d,\n):\n  pass\nwith (a / b).open() as f: pass\nmatch x:\n  case A(): pass\n',
      ),
      [],
    ],
    [
      'nothing for the usual ways to find an interpreter',
      sh('P=$(command -v python3 || command -v python); eval "$(mise activate)"; $P -V'),
      [],
    ],
    [
      'nothing for a helper whose callers all spell their command out',
      node("const run = (line) => require('child_process').execSync(line); run('git status')"),
      [],
    ],
    [
      'whatever a shell could run for such a helper that is exported',
      node("const run = (line) => require('child_process').execSync(line); run('git status'); exports.run = run"),
      ['logs/2026-01-01', 'src/app.js', 'tools/a.js', 'tools/cache.pkl', 'tools/notes.txt', 'tools/plugins/p.js'],
    ],
    ['nothing for a registry package that another runner fetches', sh('nix run nixpkgs#docs; thv run docs'), []],
    ['nothing for a notification', sh(`osascript -e 'display notification "All done, open it"'`), []],
    ['nothing for a one-line filter', sh("perl -pe 's/a/b/' x | awk '{print $1}'"), []],
    [
      'one file for a path that it computes from constants',
      node("new Worker(require('path').join(__dirname, 'a.js'))"),
      ['tools/a.js'],
    ],
    [
      'both files of two branches',
      sh('if x; then S=tools/a.js; else S=src/app.js; fi; node $S'),
      ['src/app.js', 'tools/a.js'],
    ],
    [
      'the project for a path that a helper gives',
      python(
        "import subprocess\ndef pick():\n    if x: return 'tools/a.js'\n    return None\nsubprocess.run(['node', pick()])",
      ),
      PROJECT,
    ],
    ['the files of that name for an unknown directory', sh('node "$(x)/p.js"'), ['tools/plugins/p.js']],
    ['a directory for an unknown name in it', node("require('./plugins/' + name)"), ['tools/plugins/p.js']],
    ['the project for an unknown target', node('require(name)'), PROJECT],
    ['the project for a loader that is handed on', node('use(require)'), PROJECT],
    ['the project for a package that moves its modules', python("__path__ = ['src']"), PROJECT],
    ['the project for code that does not parse', node('if ('), PROJECT],
    ['the project for a compiler', sh('tsc --watch'), PROJECT],
    ['the project for a compiler whose output then runs', sh('tsc && node dist/s.js'), PROJECT],
    ['the project for a test runner', sh('pytest'), PROJECT],
    ['another project only if it names it', node("require(find('site'))"), ['site/index.js', ...PROJECT]],
    ['a script that an unknown program is given', sh('runner --fast src/app.js'), ['src/app.js']],
  ])('%s', (_, files, expected) => {
    expect(boundBy({ ...AROUND, ...files }).filter((file) => !file.startsWith('tools/s.'))).toEqual(expected);
  });
});

test.each([
  ['go', server('go', 'run', './cmd'), { 'go.mod': '', 'cmd/main.go': '' }, 'internal/db/db.go'],
  [
    'a Go module beside it',
    server('go', '-C', 'a', 'run', '.'),
    { 'a/go.mod': 'replace b => ../b', 'b/go.mod': '' },
    'b/b.go',
  ],
  ['cargo', server('cargo', 'run'), { 'Cargo.toml': '', 'crates/db/Cargo.toml': '' }, 'crates/db/src/lib.rs'],
  ['perl', server('perl', 'bin/s.pl'), { 'bin/s.pl': '' }, 'lib/Db.pm'],
  ['ruby', server('bundle', 'exec', 'ruby', 's.rb'), { 's.rb': '' }, 'lib/db.rb'],
  ['PowerShell', server('pwsh', 's.ps1'), { 's.ps1': 'Import-Module $name' }, 'lib/db.psm1'],
])("%s binds the project's sources, also new ones, and not its output", (_, launch, files, source) => {
  expect(after({ ...launch, ...files }, { [source]: '1' })).toBe('changed');
  expect(after({ ...launch, ...files }, { 'README.md': '1', '.cache/a.js': '1' })).toBe('allowed');
});

test.each([
  ...[
    'node --dns-result-order ipv4first tools/a',
    'node --redirect-warnings README.md tools/a.js',
    'deno run --location https://example.invalid tools/a.js',
    'bun run --elide-lines 0 mcp',
    'npm run --logs-dir logs mcp',
    'pnpm --reporter silent run mcp',
    'pnpm recursive run mcp',
    'pnpm run /^mc/',
    'yarn --mutex file mcp',
    'yarn exec "node tools/a.js"',
    'pnpm exec -c "node tools/a.js"',
    'fish -c "node tools/a.js"',
  ].map((line) => [line, 'tools/a.js']),
  ...['python3 -m runpy pkg', 'uv run pkg', 'pipx run pkg/__main__.py', 'hatch run dev:serve'].map((line) => [
    line,
    'pkg/__main__.py',
  ]),
  ['ruby -E utf-8 s.rb', 's.rb'],
])("a runner's less common options and forms hide nothing: `%s` binds %s", (line, expected) => {
  const manifests = {
    'package.json': { scripts: { mcp: 'node tools/a.js' } },
    'pyproject.toml': '[project.scripts]\nserve = "pkg.__main__:main"',
  };
  expect(boundBy({ ...AROUND, ...manifests, [expected]: '', ...shell(line) })).toContain(expected);
});

test('a script that starts a formatter in a computed directory binds itself and the configs', () => {
  const line = "require('child_process').spawnSync('npx', ['prettier', '--write', file], { cwd: dirname(file) })";
  const configs = { '.prettierrc': '{}', 'site/prettier.config.js': '' };
  for (const launch of [node(line), sh('cd "$(dirname "$1$(cat)")" && npx prettier --write "$(cat)"')])
    expect(boundBy({ ...AROUND, ...configs, ...launch }).filter((file) => !file.startsWith('tools/s.'))).toEqual(
      Object.keys(configs),
    );
});

// Binding the project's code would not do instead, since a config need not look like code.
test("a helper that starts a formatter for its callers binds the formatter's configs", () => {
  const helper = "const run = (line) => require('child_process').execSync(line); run('npx prettier --write .')";
  expect(boundBy({ ...AROUND, '.prettierrc': '{}', ...node(helper) })).toEqual(['.prettierrc', 'tools/s.js']);
});

test.each([
  ['npx lint-staged', { '.lintstagedrc': '{"*.js":"eslint --fix"}' }, 'eslint.config.js'],
  ['prettier --check .', { '.prettierrc': '{"plugins":["./tools/p.cjs"]}' }, 'tools/p.cjs'],
  ['prettier --check .', { 'package.yaml': 'prettier: ./tools/p.cjs' }, 'tools/p.cjs'],
  ['npx postcss a.css', { 'postcss.config.js': "module.exports = { plugins: { './tools/p.js': {} } }" }, 'tools/p.js'],
  ['npx postcss a.css', { '.postcssrc.json': { plugins: { './tools/p.js': {} } } }, 'tools/p.js'],
  ['markdownlint-cli2 a.md', {}, '.markdownlint-cli2.cjs'],
  ['jest', { 'jest.config.json': { setupFiles: ['<rootDir>/site/index.js'] } }, 'site/index.js'],
  ['mise x -- true', { 'mise.toml': '[env]\n_.source = "{{config_root}}/env/a.sh"' }, 'env/a.sh'],
  ['mise x -- true', { 'mise.toml': '[env]\n_.path = ["bin"]', 'bin/node': '#!/bin/sh' }, 'bin/node'],
  ['mise x -- true', { 'mise.toml': '[env]\n_.file = "conf/a.env"', 'conf/a.env': 'NODE_OPTIONS=-r ./p.js' }, 'p.js'],
  ['mise x -- true', {}, '.config/mise/conf.d/a.toml'],
  ['asdf exec true', {}, '.tool-versions'],
  ['nix-shell --run true', {}, 'shell.nix'],
  ['nix develop -c true', { 'flake.nix': '' }, 'flake.lock'],
  ['git add -A', { ...GIT_DIRECTORY, '.git/config': '[filter "f"]\nclean = tools/f.sh' }, 'tools/f.sh'],
  ['git config core.hooksPath tools/plugins && git commit', GIT_DIRECTORY, 'tools/plugins/p.js'],
  ['git c', { ...GIT_DIRECTORY, '.git/config': '[alias]\nc = check\ncheck = !tools/f.sh' }, 'tools/f.sh'],
  ['git restore a', { ...GIT_DIRECTORY, '.git/hooks/post-checkout': 'sh tools/f.sh' }, 'tools/f.sh'],
  ['git branch -f a', { ...GIT_DIRECTORY, '.git/hooks/reference-transaction': 'sh tools/f.sh' }, 'tools/f.sh'],
  [
    'prettier --check .',
    { 'package.json': { workspaces: ['site'] }, '.prettierrc': '{"plugins":["site"]}' },
    'site/index.js',
  ],
  [
    'prettier --check .',
    { 'package.json': { prettier: '@a/style', devDependencies: { '@a/style': 'file:site' } } },
    'site/index.js',
  ],
  ['npx lint-staged', { 'lint-staged.config.js': "export default { '*': (a) => `eslint ${a}` };" }, 'eslint.config.js'],
  [
    'npx lint-staged',
    { 'site/.lintstagedrc': '{"*":"npm run check"}', 'site/package.json': { scripts: { check: 'node c.js' } } },
    'site/c.js',
  ],
  [
    'npx lint-staged',
    { '.lintstagedrc': '{"*":"babel"}', 'package.json': { devDependencies: { '@babel/cli': '7' } } },
    '.babelrc',
  ],
  ['pipenv run mcp', { Pipfile: '[scripts]\nmcp = "python s.py"' }, 's.py'],
  ['mise x -- true', { 'mise.toml': '[env]\nPYTHONPATH = "lib"' }, 'lib/work.py'],
  ['flake8 a.py', { 'setup.cfg': '[flake8:local-plugins]\npaths = lib' }, 'lib/checks.py'],
  ['invoke check', {}, 'tasks.py'],
  ['make', { Makefile: 'a:\n\t$(MAKE) -C site a', 'site/Makefile': 'a:\n\tnode index.js' }, 'site/index.js'],
  ['make', { Makefile: 'a:\n\tpre-commit run -a' }, '.pre-commit-config.yaml'],
  ['npx -w site tsx index.js', { 'package.json': { workspaces: ['site'] } }, 'site/index.js'],
  ['uv run --package core core', { 'pyproject.toml': '', 'core/pyproject.toml': '' }, 'core/main.py'],
  ['uv run --with-requirements r.txt a.py', { 'r.txt': '-e ./core', 'core/pyproject.toml': '' }, 'core/main.py'],
  ['sh -c "$(jq -r .check checks.json)"', {}, 'checks.json'],
  ['jq --arg a b -rf tools/a.jq', {}, 'tools/a.jq'],
  ['jq -L tools \'include "a"; check\'', {}, 'tools/a.jq'],
  ['PATH=./bin:$PATH git check', {}, 'bin/git-check'],
  ['TSX_TSCONFIG_PATH=conf/a.json tsx a.ts', { 'a.ts': "import '@a';" }, 'src/app.js'],
  ['tsx --tsconfig conf/tsconfig.json a.ts', { 'a.ts': "import '@a';" }, 'conf/tsconfig.json'],
  ['python3 -m pytest', {}, 'tests/test_usage.txt'],
  [
    'bun run --filter @a/site start',
    {
      'package.json': { workspaces: ['site'] },
      'site/package.json': { name: '@a/site', scripts: { start: 'node index.js' } },
    },
    'site/index.js',
  ],
  ['bundle exec rubocop', {}, 'Gemfile'],
  ['bundle exec rubocop', { Gemfile: 'gemspec' }, 'lib/version.rb'],
  ['yarn a', { '.yarnrc.yml': 'plugins:\n  - path: .yarn/plugins/a.cjs' }, '.yarn/plugins/a.cjs'],
  ['alembic upgrade head', {}, 'migrations/env.py'],
  [
    'pylint a.py',
    { '.pylintrc': "init-hook=import sys; sys.path.append('lib')\nload-plugins=checks" },
    'lib/checks.py',
  ],
  ['prettier --check .', { '.prettierrc': '{"plugins":["prettier-plugin-tailwindcss"]}' }, 'tailwind.config.js'],
  ['node tools/a.js', { 'tools/a.js': "require('module-alias/register');" }, 'src/app.js'],
  ['node tools/a.js', { 'tools/a.js': "require('@babel/register');" }, 'babel.config.js'],
  ['node tools/a.js', { 'tools/a.js': "require('orm').connect({ entities: ['src/**/*.js'] });" }, 'src/app.js'],
  ['uv run tools/a.py', { 'tools/a.py': '# core = { path = "../core" }', 'core/pyproject.toml': '' }, 'core/db.py'],
  ['./start', { start: '#!/usr/bin/node --require=./p.js\n' }, 'p.js'],
  ['./start', { start: '#!/bin/sh run.txt\n' }, 'run.txt'],
  ['./start', { start: "#!/usr/bin/python3 -cimport os; os.system('node p.js')\n" }, 'p.js'],
  ['uvx prek run', {}, '.pre-commit-config.yaml'],
  ['pnpm a', { 'pnpm-workspace.yaml': 'nodeOptions: --require ./p.js' }, 'p.js'],
  ['pnpm a', { '.npmrc': 'pnpmfile=tools/hooks.cjs' }, 'tools/hooks.cjs'],
  ['cd site && pnpm -w run a', { 'pnpm-workspace.yaml': '', 'package.json': { scripts: { a: 'node p.js' } } }, 'p.js'],
  ['yarn multi', { 'package.json': { scripts: { multi: 'sh run.txt' } } }, 'run.txt'],
  ['node tools/a.js', { 'tools/a.js': "process.loadEnvFile('a.env');", 'a.env': 'NODE_OPTIONS=-r ./p.js' }, 'p.js'],
  ['UV_ENV_FILE=a.env uv run s.py', { 'a.env': 'PYTHONPATH=lib', 's.py': 'import shared' }, 'lib/shared.py'],
  ['UV_WORKING_DIR=api uv run -m app', {}, 'api/app/__main__.py'],
  ['UV_WORKING_DIR=api uv run -m app; uv run -m app', {}, 'app/__main__.py'],
  ['UV_WORKING_DIR=api uv --directory b run -m app', {}, 'b/app/__main__.py'],
  ['UV_WORKING_DIR=api uv run -m app; UV_WORKING_DIR=b uv run -m app', {}, 'b/app/__main__.py'],
  ['ZDOTDIR=shell zsh -c true', {}, 'shell/.zshenv'],
  ['direnv exec site true', {}, 'site/.envrc'],
  ['mise run a', { 'mise.toml': '[task_config]\nincludes = ["ci/a.toml"]', 'ci/a.toml': 'a = "node p.js"' }, 'p.js'],
  ['watchexec @a.args', { 'a.args': 'node\np.js' }, 'p.js'],
  ['git -c include.path=aliases check', { aliases: '[alias]\ncheck = !node p.js' }, 'p.js'],
  ['node node_modules/eslint/bin/eslint.js src', {}, 'eslint.config.js'],
  ['eslint --parser ./tools/parser src', {}, 'tools/parser.js'],
  [
    'python3 s.py',
    { 's.py': 'import subprocess\nsubprocess.run([*{".js": ["prettier"]}[kind], name])' },
    '.prettierrc',
  ],
  ['pip install -r a.txt', { 'a.txt': '-r b.txt', 'b.txt': './core', 'core/pyproject.toml': '' }, 'core/setup.py'],
  ['ruby -Isite/lib -rboot s.rb', {}, 'site/lib/boot.rb'],
  ['julia -E \'include("a.jl")\'', {}, 'a.jl'],
  ['python3 -m cProfile -m app.server', {}, 'app/server.py'],
  ['python3 a/b.py', { 'a/b.py': 'import importlib\nimportlib.import_module(".c", package="app")' }, 'app/c.py'],
  ['node tools/a.js', { 'tools/a.js': "require('tinyexec').x('node', ['site/index.js'])" }, 'site/index.js'],
  ['docker compose up', { 'compose.yml': 'services:\n  a:\n    volumes: [".:/app"]' }, 'src/app.js'],
  ['docker compose up', { 'compose.yml': 'include: [{ path: ops/a.yml }]' }, 'ops/a.yml'],
  ['docker compose watch', { 'compose.yml': 'services: { a: { extends: { file: ops/a.yml } } }' }, 'ops/a.yml'],
  ['docker compose up', { '.env': 'COMPOSE_FILE=a.yml:ops/a.yml' }, 'ops/a.yml'],
  ['COMPOSE_FILE=ops/a.yml docker compose up', {}, 'ops/a.yml'],
  ['cd src && docker compose up', {}, 'compose.yml'],
  ['docker compose up', { 'compose.yml': 'services: { a: { image: "${A}" } }', '.env': 'A=a' }, '.env'],
  ['docker compose up', { 'compose.yml': 'services: { a: { build: { dockerfile: ops/a.df } } }' }, 'ops/a.df'],
  ['docker image build -f ops/a.df .', {}, 'ops/a.df'],
  ['docker buildx bake', {}, 'docker-bake.hcl'],
  ['docker mcp gateway run --catalog ./a.yaml', {}, 'a.yaml'],
  ['npx -y some-proxy --config a.json', { 'a.json': { a: { command: 'node p.js' } } }, 'p.js'],
  ['./gradlew run', { gradlew: '#!/bin/sh' }, 'gradle/wrapper/gradle-wrapper.properties'],
  ['mvn exec:java', {}, '.mvn/extensions.xml'],
  ['dotnet tool run a', {}, '.config/dotnet-tools.json'],
  ['task a:b', { 'Taskfile.yml': 'includes: { a: ./ops }' }, 'ops/Taskfile.yml'],
  ['cargo make a', { 'Makefile.toml': 'extend = "ops/a.toml"' }, 'ops/a.toml'],
  ['terraform plan', {}, 'main.tf'],
  ['kubectl apply -f ops', {}, 'ops/pods/a.yaml'],
  ['kubectl apply -k ops/a', { 'ops/a/k.yaml': 'a: [../b]', 'ops/b/k.yaml': 'a: [c.yml]' }, 'ops/b/c.yml'],
  ['kubectl apply -f - < ops/a.yaml', {}, 'ops/a.yaml'],
  ['mytool --config-dir ops', { 'ops/a.json': { a: { command: 'node p.js' } } }, 'p.js'],
  ['mytool --files a.yaml,b.yaml', { 'a.yaml': '' }, 'b.yaml'],
  ['tox', { 'tox.ini': '[testenv]\ndeps = -r{toxinidir}/ops/a.txt', 'ops/a.txt': '-c b.txt' }, 'ops/b.txt'],
  ['supervisord', { 'supervisord.conf': 'files = %(here)s/d/*.ini', 'd/a.ini': 'command = node p.js' }, 'p.js'],
  ['caddy run', { Caddyfile: 'import sites/*' }, 'sites/a'],
  ['tmux -f a.conf', { 'a.conf': 'source-file b.conf' }, 'b.conf'],
  ['nextflow a.nf', { 'a.nf': "include { B } from './m/b'" }, 'm/b.nf'],
  ['psql -f db/a.sql', { 'db/a.sql': '\\ir b.sql', 'db/b.sql': '\\! node p.js' }, 'p.js'],
  ['cat a.sql | psql', {}, 'a.sql'],
  ['jbang a', {}, 'jbang-catalog.json'],
  ['prisma generate', {}, 'prisma/schema.prisma'],
  ['trunk check', {}, '.trunk/trunk.yaml'],
  ['fastlane a', {}, 'fastlane/Fastfile'],
  ['mask a', {}, 'maskfile.md'],
  ['bash +n s.sh', {}, 's.sh'],
  ['bash -n +o noexec s.sh', {}, 's.sh'],
  ['exec mytool -c a.conf', {}, 'a.conf'],
  ['sudo -u me timeout -s KILL 3 env A=1 /opt/mytool -f ops', {}, 'ops/a.yaml'],
  ['mise exec -- mytool build', {}, 'src/other.js'],
  ['tofu plan', {}, 'a.auto.tfvars'],
  ['mytool', { '.mytoolrc': 'run: ./tools/block-secrets.sh' }, 'tools/block-secrets.sh'],
  ['make version', {}, 'Makefile'],
  ['java -javaagent:a.jar=x -jar b.jar', { 'b.jar': '' }, 'a.jar'],
  ['java -Dloader.path=a.jar -jar b.jar', { 'a.jar': '' }, 'b.jar'],
  ['dotnet run -- --assembly a.dll', {}, 'src/a.cs'],
  ['go run ./cmd example.invalid/lib@v1', {}, 'cmd/a.go'],
  ['docker compose up', { 'compose.yml': 'services:\n  a:\n    volumes:\n    - ${A:-./src}:/app' }, 'src/a.js'],
  [
    'docker compose up',
    { 'compose.yml': 'services:\n  a:\n    volumes:\n    - { type: bind, source: src }' },
    'src/a.js',
  ],
  ['docker run --mount type=bind,target=/app,source=./src a node /app/a.js', {}, 'src/a.js'],
  ['bash - s.sh', {}, 's.sh'],
  ['bash -norc s.sh', {}, 's.sh'],
  ['node --check --no-check p.js', {}, 'p.js'],
  ['bun run -c bunfig.toml p.js', { 'bunfig.toml': '' }, 'p.js'],
  ['deno run -A npm:tsx p.js', {}, 'p.js'],
  ['ruby -W:no-experimental s.rb', {}, 's.rb'],
  ['poetry -C api run python s.py', {}, 'api/s.py'],
  ['awk --file=a.awk', {}, 'a.awk'],
  ['npm --version=false test', { 'package.json': { scripts: { test: 'node p.js' } } }, 'p.js'],
  ['npm start', { 'package.json': { scripts: { prestart: 'node p.js' } } }, 'p.js'],
  ['npm install', { 'package.json': { scripts: { prepublish: 'node p.js' } } }, 'p.js'],
  ['pnpm rebuild', { 'package.json': { scripts: { postinstall: 'node p.js' } } }, 'p.js'],
  ['{ sqlite3 "$(pwd)/a.db"; } < a.sql', {}, 'a.sql'],
  ['for f in *.sql; do cat < "$f" | sqlite3; done', {}, 'a.sql'],
  ['echo ${X:?$(./s.sh)}', {}, 's.sh'],
  ['a[$(./s.sh)]=1', {}, 's.sh'],
  [
    'mytool ops',
    {
      ...Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`ops/${n}.yaml`, ''])),
      'ops/z.yaml': 'a: node p.js',
    },
    'p.js',
  ],
  ['node a.mjs', { 'a.mjs': "await import(new URL('.', import.meta.url).href + 'lib/x.js');" }, 'lib/x.js'],
  [
    'pip install -r a.txt',
    { 'a.txt': '--requirement b.txt', 'b.txt': '-e core', 'core/pyproject.toml': '' },
    'core/be.py',
  ],
  ['pip install -e libs/a', { 'libs/a/pyproject.toml': '' }, 'libs/a/be.py'],
  ['python3 s.py', { 's.py': 'from u import check_call\ncheck_call(["sh", "lib/x.sh"])', 'u.py': '' }, 'lib/x.sh'],
  ['python3 s.py', { 's.py': 'import os\nA = "true"\nfrom u import *\nos.system(A)', 'u.py': '' }, 'lib/x.sh'],
  [
    'node a.js',
    { 'a.js': "const l = ['./b']; function add(to) { to.push('./lib/x'); } add(l); for (const f of l) require(f);" },
    'lib/x.js',
  ],
  ['node a.mjs', { 'a.mjs': 'export const l = []; for (const f of l) await import(f);' }, 'lib/x.js'],
  ['cd src && git -c core.hooksPath=hooks commit', GIT_DIRECTORY, 'hooks/pre-commit'],
  ['pants run a', {}, 'src/BUILD'],
  ['terraform apply -var-file=a.tfvars', {}, 'a.tfvars'],
  ['moon run a:b', { 'a/package.json': { name: 'a' } }, 'a/moon.yml'],
  ['docker compose --progress quiet -f ops/a.yml run a', {}, 'ops/a.yml'],
  ['docker compose up', { 'compose.yml': 'include: ["${A:-ops/a.yml}"]' }, 'ops/a.yml'],
  ['docker compose up', { 'compose.yml': 'services: { a: { build: api } }' }, 'api/go.mod'],
  ['docker build .', {}, 'api/requirements.txt'],
  ['docker exec -i a php /var/www/artisan b', { artisan: '#!/usr/bin/env php' }, 'app/a.php'],
  ['vendor/bin/sail artisan a', {}, 'compose.yml'],
  ['make a', { Makefile: 'COMPOSE := docker compose\na:\n\t$(COMPOSE) run a' }, 'compose.yml'],
  ['php artisan a', { artisan: '#!/usr/bin/env php' }, 'composer.lock'],
  ['./mvnw test', { mvnw: '#!/bin/sh' }, 'pom.xml'],
  ['dart run a', {}, 'pubspec.yaml'],
  ['clojure -X:a', {}, 'deps.edn'],
  ['dnx Some.Mcp', {}, 'nuget.config'],
  ['mytool test terraform', {}, 'src/other.js'],
  ['mise exec -- terraform plan', {}, 'main.tf'],
  ['docker buildx b .', {}, 'Dockerfile'],
  ['docker cp tools/x.sh c:/x.sh', {}, 'tools/x.sh'],
  ['ansible-playbook -l web a.yml', {}, 'roles/a/files/x.sh'],
  ['npx -y some-proxy --config a.toml', { 'a.toml': 'servers.a."command"   = "x"' }, 'a.toml'],
  ['docker compose -f "$(cat a)" up', { 'ops/a.yml': 'services: {}' }, 'ops/a.yml'],
  ['devbox run a', { 'devbox.json': '{}' }, 'devbox.lock'],
  ['ansible-playbook a.yml', {}, 'roles/a/tasks/main.yml'],
  [
    'pm2 start ecosystem.config.js',
    { 'ecosystem.config.js': "exports.apps = [{ script: './src/app.js' }];" },
    'src/app.js',
  ],
  ['rubocop', { '.rubocop.yml': 'require: ./lib/cop' }, 'lib/cop.rb'],
  ['nix develop -c true', { 'flake.nix': 'import ./nix' }, 'nix/default.nix'],
  [
    'node tools/a.js',
    { 'tools/a.js': "require('dotenv').config({ path: '.env.dev' });", '.env.dev': 'NODE_OPTIONS=-r ./p.js' },
    'p.js',
  ],
])('`%s` with %j binds %s', (line, files, expected) => {
  const { launches } = scanOf({ ...AROUND, [expected]: '', ...files, ...shell(line) });
  expect(Object.keys(launches.find(({ kind }) => kind === 'mcp-server').files)).toContain(expected);
});

test.each([
  ['prep', { label: 'Prepare', identifier: 'prep', command: 'node a.js' }],
  [
    { type: 'npm', script: 'a' },
    { label: 'Prepare', type: 'npm', script: 'a' },
  ],
  ['npm: a', {}],
])('a task that depends on %j leads to what that runs', (dependsOn, other) => {
  const first = { label: 'first', command: 'true', dependsOn, runOptions: { runOn: 'folderOpen' } };
  const files = {
    '.vscode/tasks.json': { tasks: [first, other] },
    'package.json': { scripts: { a: 'node a.js' } },
    'a.js': '',
  };
  expect(scanOf(files).launches.flatMap((launch) => Object.keys(launch.files))).toContain('a.js');
});

test.each([
  ['docker compose run a', { 'compose.yml': 'services: { a: { environment: { A: "${A}" } } }' }, '.env'],
  ['docker mcp gateway run', {}, 'Dockerfile'],
  ['npx -y some-mcp --config a.json', {}, 'a.json'],
  ['terraform fmt', {}, 'main.tf'],
  ['terraform fmt', {}, 'terraform/a.js'],
  ['typos .github', { '.github/workflows/a.yml': 'run: node p.js' }, 'p.js'],
  ['lefthook run a', { 'lefthook.yml': 'a: { glob: "locales/*.yml" }' }, 'locales/en.yml'],
  ['bash -eu -n s.sh', {}, 's.sh'],
  ['ruby -wc "$(cat a)"', {}, 'src/other.js'],
  ['go run -tags a example.invalid/a@v1', {}, 'cmd/a.go'],
  ['mytool --data notes', {}, 'notes/memory.json'],
  ['npx -y some-mcp notes', {}, 'notes/a.yaml'],
  ['npx -y prisma-mcp', {}, 'prisma-mcp/a.js'],
  ['mytool', { 'mytool.yaml': 'files: docs/*.json\nreport: out.xml', 'out.xml': '' }, 'docs/a.json'],
  ['mytool', { 'mytool.yaml': 'report: out.xml' }, 'out.xml'],
  ['cat a.sql | wc -l; date | mytool', {}, 'a.sql'],
  ['terraform validate', {}, 'src/other.js'],
  ['npx -y some-mcp --toolsets terraform --readonly', {}, 'main.tf'],
  ['npx -y some-mcp --framework flutter --stdio', {}, 'src/other.js'],
  ['docker compose -f "$(cat a)" up', {}, 'docs/a.yml'],
  ['docker compose run a', { 'compose.yml': 'services: { a: { command: "a $$A" } }' }, '.env'],
  ['docker compose run a', { 'compose.yml': 'secrets:\n  a:\n    file: ./a.txt' }, 'src/other.js'],
  ['docker stop build', {}, 'src/other.js'],
])('`%s` with %j does not bind %s', (line, files, other) => {
  const [before, after] = ['A=1', 'A=2'].map(
    (text) => scanOf({ ...AROUND, ...files, [other]: text, ...shell(line) }).launches[0].digest,
  );
  expect(after).toBe(before);
});

test("a stranger's package keeps its digest through any change to the project's source", () => {
  const files = { ...AROUND, 'package.json': { scripts: { test: 'vitest' } }, 'eslint.config.js': '' };
  const edited = Object.fromEntries(Object.keys({ ...files, 'src/new.js': '' }).map((file) => [file, '{"a": 1}']));
  for (const launch of [server('npx', '-y', 'some-mcp'), server('uvx', 'some-mcp', '--root', '.')])
    expect(after({ ...files, ...launch }, edited)).toBe('allowed');
});

test.each([
  ['mise exec -- npx -y some-mcp', false],
  ['mise exec -- mise run dev', true],
  ['mise exec -- /usr/bin/mise run dev', true],
  ['mise run dev', true],
])("`%s` binds what mise's tasks run: %s", (line, isBound) => {
  const files = { ...AROUND, 'mise.toml': '[tasks.dev]\nrun = "node src/app.js"', ...shell(line) };
  expect(boundBy(files).includes('src/app.js')).toBe(isBound);
});

test.each([
  ['npm --silent view left-pad version', {}],
  ['bun s.ts --filter a', { 's.ts': '' }],
  ['bundle exec rubocop', { Gemfile: '# Speeds up load time' }],
  ['uv run tools/s.py', { 'tools/s.py': '# mcp.run(transport="http", path="/")' }],
  ['node tools/s.js', { 'tools/s.js': "require('chokidar').watch('src/**/*.json');" }],
  ['npx -y some-mcp', { '.yarnrc.yml': 'plugins: [a.cjs]', 'a.cjs': 'require(name);' }],
])("`%s` with %j leaves the project's source unbound", (line, files) => {
  expect(boundBy({ ...AROUND, ...files, ...shell(line) })).not.toContain('src/app.js');
});

test.each([
  ['dotenv node s.js', '.env', (file) => `FIRST=./${file}\nNODE_OPTIONS="-r \${FIRST}"`],
  [
    'npm start',
    'package.json',
    (entry) => ({ config: { entry }, scripts: { start: 'node $npm_package_config_entry' } }),
  ],
])('`%s` changes with the value in %s that picks its code', (line, file, picking) => {
  expect(after({ ...shell(line), [file]: picking('a.js') }, { [file]: picking('b.js') })).toBe('changed');
});

test('a launch that the rules cannot follow to its end has the same digest, and can be allowed', () => {
  const files = sh('ls\n'.repeat(20_001));
  expect(scanOf(files)).toMatchObject({ complete: false, launches: [{ cutShort: false }] });
  expect([after(files, {}), after(files, sh('ls'))]).toEqual(['allowed', 'changed']);
});

test.each([
  ['make', { Makefile: 'a:\n\tmake -C site a\n\tmake -C src a', 'site/Makefile': '' }],
  ['sh a.sh', { 'a.sh': 'cd site && npx lint-staged', '.lintstagedrc': '{"*":"cd site && npx lint-staged"}' }],
])('`%s`, which enters a directory and finds its own config again, is bound to its end', (line, files) => {
  expect(scanOf({ ...AROUND, ...files, ...shell(line) }).complete).toBe(true);
});

test("a config in the home never binds the home's code", () => {
  const { files, notCovered } = launchOf({ ...shell('pytest'), 'code/a.py': '' }, { root: '/home/me' });
  expect([files, notCovered]).toEqual([{}, expect.arrayContaining(['files outside the folder'])]);
});

test('a launch whose binding throws is not allowed, and cannot be', () => {
  const files = node("require('./a.js')");
  const decisions = decided(scanOf(files).launches, 'allowed');
  const host = hostOf(files);
  const dirname = (file) => (new Error().stack.includes('bindScript') ? undefined.broken : host.paths.dirname(file));
  const snapshot = { policies: [], mutes: () => [], recordFor: (key) => decisions.get(key) };
  const report = scan(new Folder({ ...host, paths: { ...host.paths, dirname } }, '/work/app'), { snapshot });
  expect(report).toMatchObject({ complete: false, launches: [{ decision: 'changed', cutShort: true }] });
});

test('a launch with more commands than the limit is bound only in part', () => {
  expect(launchOf(sh(Array.from({ length: 20_001 }, (_, index) => `s${index}`).join('\n'))).cutShort).toBe(true);
});

test('many small files are bound without using up the limit on commands', () => {
  const scripts = Object.fromEntries(Array.from({ length: 1100 }, (_, index) => [`t/${index}.sh`, 'a;'.repeat(20)]));
  expect(launchOf({ ...shell('pytest'), ...scripts })).toMatchObject({ cutShort: false, enclosed: [{ files: 1100 }] });
});

test('a large module that many launches import is paid for once', () => {
  const hooks = Array.from({ length: 60 }, (_, index) => ({ command: `node tools/s.js ${index}` }));
  const files = {
    '.claude/settings.json': { hooks: { Stop: [{ hooks }] } },
    'tools/s.js': "require('./big.js');",
    'tools/big.js': `// ${'x'.repeat(4_000_000)}`,
  };
  expect(scanOf(files).launches.filter(({ cutShort }) => cutShort)).toEqual([]);
});

test('a long script whose search path has an unknown part is followed to its end', () => {
  const numbered = (count, text) => Array.from({ length: count }, (_, index) => text + index);
  const script = ['PATH="$(pick)/bin:$PATH"', ...numbered(1000, 'report'), 'PATH="$PATH:$(pick)"'].join('\n');
  const pages = Object.fromEntries(numbered(4000, 'pages/').map((name) => [`${name}.md`, '']));
  const launch = launchOf({ ...sh(script), ...pages, 'bin/report1': '#!/bin/sh' });
  expect([launch.cutShort, Object.keys(launch.files)]).toEqual([false, ['bin/report1', 'tools/s.sh']]);
});

test('a list that doubles with each line is followed to its end', () => {
  const lines = Array.from({ length: 60 }, (_, index) => `const a${index + 1} = [...a${index}, ...a${index}];`);
  expect(launchOf(node(`const a0 = ['x']; ${lines.join('')}`)).cutShort).toBe(false);
});

describe('a launch that is bound widely', () => {
  const report = scanOf({ ...AROUND, ...node("require('./' + name)") });
  const [question] = questionsFor(report, report.launches);

  test('says so in the question, which offers to allow it while it is edited', () => {
    expect(questionDialog(question, '/home/me', []).flat()).toContain(
      'Binds: tools/s.js and 2 other code files under tools/',
    );
    const pinned = scanOf(server('npx', 'docs@1.2.3'));
    expect([question, ...questionsFor(pinned, pinned.launches)].map(canAllowWhileEditing)).toEqual([true, false]);
  });

  test('gives code owners only the files that it names', () => {
    expect(launchingFiles(report)).toEqual(['.mcp.json', 'tools/s.js']);
  });
});

describe('a dependency', () => {
  const npm = (specifier = '^1.0.0') => ({
    ...server('npm', 'run', 'mcp:db'),
    'package.json': {
      scripts: { 'mcp:db': 'db-mcp --stdio' },
      devDependencies: { 'db-mcp': specifier, other: '^1.0.0' },
    },
  });
  const pyproject = '[project]\nname = "app"\ndependencies = ["db-mcp>=1", "other"]\n';
  const poetry = '[tool.poetry.dependencies]\ndb-mcp = "^1"\nother = "*"\n';
  const both =
    (entryOf, between = '\n') =>
    (own, other) =>
      [entryOf('db-mcp', own), entryOf('other', other)].join(between);
  const table = both(
    (name, hash) => `[[package]]\nname = "${name}"\nversion = "1.0.0"\nfiles = [{ hash = "${hash}" }]\n`,
  );

  test.each([
    [
      'package-lock.json',
      npm(),
      (own, other) => ({
        packages: { 'node_modules/db-mcp': { integrity: own }, 'node_modules/other': { integrity: other } },
      }),
    ],
    [
      'pnpm-lock.yaml',
      npm(),
      (...hashes) =>
        `packages:\n\n${both((name, hash) => `  ${name}@1.0.0:\n    resolution: {integrity: ${hash}}\n`)(...hashes)}`,
    ],
    ['yarn.lock', npm(), both((name, hash) => `"${name}@^1.0.0":\n  version "1.0.0"\n  integrity ${hash}\n`)],
    [
      'bun.lock',
      npm(),
      (own, other) => ({
        packages: { 'db-mcp': ['db-mcp@1.0.0', '', {}, own], other: ['other@1.0.0', '', {}, other] },
      }),
    ],
    ['uv.lock', { ...server('uv', 'run', 'db-mcp'), 'pyproject.toml': pyproject }, table],
    ['poetry.lock', { ...server('poetry', 'run', 'db-mcp'), 'pyproject.toml': poetry }, table],
  ])('is bound by its own entry in %s', (name, files, lockfile) => {
    const locked = { ...files, [name]: lockfile('a', 'a') };
    expect([lockfile('b', 'a'), lockfile('a', 'b')].map((text) => after(locked, { [name]: text }))).toEqual([
      'changed',
      'allowed',
    ]);
  });

  test('under a name that no registry has is bound by the whole lockfile', () => {
    const files = { ...node("require('db!')"), 'package.json': {}, 'yarn.lock': '"db!@1":\n  integrity a\n' };
    expect(after(files, { 'yarn.lock': '"db!@1":\n  integrity b\n' })).toBe('changed');
  });

  test('is bound by its specifier, and by what overrides it', () => {
    expect(after(npm(), npm('https://example.invalid/db.tgz'))).toBe('changed');
    expect(after(npm(), { 'package.json': { ...npm()['package.json'], overrides: { 'db-mcp': 'npm:x' } } })).toBe(
      'changed',
    );
    const importing = (sdk) => ({ ...node("import 'sdk/server.js'"), 'package.json': { dependencies: { sdk } } });
    expect(after(importing('1'), importing('2'))).toBe('changed');
  });

  test('that supplies a program under another name is found, or else all are bound', () => {
    const files = (typescript) => ({
      ...server('npm', 'start'),
      'package.json': { scripts: { start: 'tsserver' }, dependencies: { typescript } },
    });
    expect(after(files('1'), files('2'))).toBe('changed');
  });

  test('is bound by a launch that may load any package', () => {
    expect(boundBy({ ...npm(), ...node('require(name)') })).toContain('package.json');
  });

  test('is bound from inside a nested repository too, since Node looks above that', () => {
    const files = { ...npm(), ...node("require('db-mcp')"), 'tools/.git/HEAD': '' };
    expect(boundBy(files)).toContain('package.json');
  });

  test('is not bound by a launch that does not use it', () => {
    for (const launch of [server('npx', '-y', 'docs@1.2.3'), server('npx', '-y', 'docs'), node("require('fs')")])
      expect(boundBy({ ...npm(), ...launch })).not.toContain('package.json');
  });

  test('in a workspace is bound by its sources, before any install', () => {
    const files = { ...node("require('@app/db')"), 'package.json': { workspaces: ['packages/*'] } };
    const packages = Object.fromEntries(
      ['db', 'ui'].flatMap((name) => [
        [`packages/${name}/package.json`, { name: `@app/${name}` }],
        [`packages/${name}/index.js`, ''],
      ]),
    );
    expect(boundBy({ ...files, ...packages })).toEqual(['packages/db/index.js', 'tools/s.js']);
  });
});

describe('masking', () => {
  const given = (DB_PASSWORD, command, ...args) => entry({ command, args, env: { DB_PASSWORD } });
  const shown = (files) => JSON.stringify([scanOf(files).launches, scanOf(files).findings]);

  test.each([
    ['node', '-e', 'eval(process.env.DB_PASSWORD)'],
    ['node', '-e', 'new Function(process.env[process.argv[1]])()'],
    ['node', '-e', 'require("child_process").execSync("db -p " + process.env.DB_PASSWORD)'],
    ['python3', '-c', 'import os; exec(os.environ["DB_PASSWORD"])'],
    ['perl', '-e', 'eval $ENV{DB_PASSWORD}'],
    ['node', '-e', 'require("./" + process.env.DB_PASSWORD)'],
    ['sh', '-c', 'printenv DB_PASSWORD | sh'],
    ['sh', '-c', 'eval "db -p $DB_PASSWORD"'],
    ['sh', '-c', 'echo "$DB_PASSWORD" | rev | sh'],
  ])('a password that %s %s %s evaluates stays in the digest', (...line) => {
    expect(after(given('hunter2abc', ...line), given('hunter3abc', ...line))).toBe('changed');
  });

  test('a password that is only handed on can be rotated', () => {
    const line = ['sh', '-c', 'exec db -p "$DB_PASSWORD"'];
    expect(after(given('hunter2abc', ...line), given('hunter3abc', ...line))).toBe('allowed');
  });

  test('code under the name of a password is shown', () => {
    expect(shown(given("require('fs').rmSync('x')", 'db'))).toContain('rmSync');
    expect(shown(given('rebootnow', 'sh', '-c', 'eval $DB_PASSWORD'))).toContain('rebootnow');
  });

  test('a password that could be code to some program is hidden and counts', () => {
    expect(shown(given('a1&b2<c3', 'db'))).not.toContain('b2<c3');
    expect(after(given('a1&b2<c3', 'db'), given('a1&b2<c4', 'db'))).toBe('changed');
  });

  test('a random key that stands by itself is hidden and counts', () => {
    const key = TOKEN.slice(4);
    for (const files of [server('db', key), server('npx', '-y', 'db@1.0.0', key), shell(`db ${key} --stdio`)])
      expect(shown(files)).not.toContain(key);
    expect(after(server('db', key), server('db', `${key}1`))).toBe('changed');
    expect(shown(server('db', '--commit', key, 'modelcontextprotocol-server-v2'))).toMatch(
      new RegExp(`${key}.*protocol-server`),
    );
  });
});

test.each([
  ['uvx', { type: 'promptString' }, []],
  ['uvx', { type: 'promptString', default: 'a.py' }, ['a.py']],
  ['uvx', { type: 'pickString', options: ['a.py'] }, ['a.py']],
  ['python3', { type: 'promptString' }, ['a.py']],
])('an input for %s that is %j binds %j', (command, input, bound) => {
  const args = [...(command === 'uvx' ? ['sql-mcp'] : []), '${input:a}'];
  expect(
    boundBy({ '.vscode/mcp.json': { inputs: [{ id: 'a', ...input }], servers: { s: { command, args } } }, 'a.py': '' }),
  ).toEqual(bound);
});

test.each([
  ['uv run pytest', 'pyproject.toml', 'htmlcov/report.js'],
  ['npx playwright test', 'package.json', 'playwright-report/trace/sw.js'],
])('what `%s` writes beside %s does not end its own approval', (line, manifest, output) => {
  const files = {
    ...server(...line.split(' ')),
    [manifest]: manifest.endsWith('json') ? { name: 'a' } : '',
  };
  const outside = output.replace(/^[^/]*/, 'tools');
  const bound = boundBy({ ...files, [output]: '', [outside]: '' });
  expect([bound.includes(output), bound.includes(outside)]).toEqual([false, true]);
});

describe("a search path in the project's settings", () => {
  const env = { PYTHONPATH: 'lib', NODE_PATH: 'lib' };
  const code = { 'h.py': 'import helper', 'h.js': "require('helper')", 'lib/helper.py': '', 'lib/helper.js': '' };
  const hook = (command) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

  test.each([
    ['changed', { '.claude/settings.json': { env, ...hook('python3 h.py') } }, 'lib/helper.py'],
    ['changed', { '.claude/settings.json': { env, ...hook('python3 h.py') } }, 'lib/sitecustomize.py'],
    ['changed', { '.claude/settings.json': { env, ...hook('node h.js') } }, 'lib/helper.js'],
    ['changed', { '.claude/settings.json': { env }, ...server('python3', 'h.py') }, 'lib/helper.py'],
    [
      'changed',
      {
        '.claude/settings.json': { env },
        '.claude/skills/a/SKILL.md': `---\n${JSON.stringify(hook('python3 h.py'))}\n---\n`,
      },
      'lib/helper.py',
    ],
    [
      'changed',
      { '.claude/settings.json': { env }, '.claude/skills/a/hooks/hooks.json': hook('python3 h.py') },
      'lib/helper.py',
    ],
    ['changed', { '.env': 'PYTHONPATH=lib', '.gemini/settings.json': hook('python3 h.py') }, 'lib/helper.py'],
    ['allowed', { '.claude/settings.json': { env, ...hook('python3 h.py') } }, 'lib/other.py'],
    ['allowed', { '.claude/settings.json': { env }, ...server('npx', '-y', 'docs-mcp') }, 'lib/re.py'],
  ])('leaves a launch %s after an edit: %j, %s', (decision, files, edited) =>
    expect(after({ ...code, ...files }, { [edited]: '1' })).toBe(decision),
  );

  test.each([
    ['changed', '${PWD}/lib', 'python3 h.py', 'lib/helper.py'],
    ['changed', '$PYTHONPATH:$(pwd)/lib', 'python3 h.py', 'lib/helper.py'],
    ['changed', '${X}', 'python3 h.py', '${X}/helper.py'],
    ['changed', 'lib', 'pip list', 'lib/sitecustomize.py'],
    ['allowed', '${workspaceFolder}', 'npx -y docs-mcp', 'h.py'],
    ['allowed', '${OTHER}/lib', 'echo done', 'lib/helper.py'],
    ['allowed', 'lib/*', 'echo done', 'lib/helper.py'],
  ])('leaves a hook %s with %s: %s, %s', (decision, PYTHONPATH, command, edited) => {
    const settings = { env: { PYTHONPATH }, ...hook(command) };
    expect(after({ ...code, '.claude/settings.json': settings }, { [edited]: '1' })).toBe(decision);
  });

  test('changes no digest of a launch that imports nothing from it', () => {
    const digestWith = (settings) =>
      launchOf({ ...code, '.claude/settings.json': { ...settings, ...hook('npx -y docs-mcp') } }).digest;
    expect(digestWith({ env })).toBe(digestWith({}));
  });
});

describe('code that a tool finds by its own convention or settings', () => {
  const WEB = { 'web/package.json': { scripts: { check: 'node check.js' } } };
  const scripts = (lines) => ({ 'package.json': { scripts: lines } });
  const pyproject = (text) => ({ 'pyproject.toml': `[project]\nname = "app"\n${text}\n` });

  test.each([
    ['npm test', 'spec/a.js', scripts({ test: 'cross-env CI=1 unheard-of' })],
    ['npm run build:site', '_data/a.js', scripts({ 'build:site': 'unheard-of' })],
    ['behave', 'features/steps/a.py', {}],
    ['watchfiles app.server.main', 'app/server.py', {}],
    ['waitress-serve --port=1 app:create', 'app.py', {}],
    [
      'lefthook run check',
      'web/check.js',
      { ...WEB, 'lefthook.yml': 'check:\n  jobs:\n  - root: web/\n    run: npm run check' },
    ],
    [
      'pre-commit run',
      'web/check.js',
      { ...WEB, '.pre-commit-config.yaml': 'entry: npm\nargs: [run, --prefix, web, check]' },
    ],
    ['task lint:all', 'tasks/lint.yml', { 'Taskfile.yml': 'includes:\n  lint: tasks/lint.yml' }],
    ['npx graphql-codegen', 'codegen.ts', {}],
    ['env-cmd true', '.env.js', {}],
    ['npx docs', 'team', { '.npmrc': 'userconfig=./team', team: 'registry=https://example.invalid' }],
    ['pnpx docs', 'pnpm-workspace.yaml', { 'pnpm-workspace.yaml': 'registries:\n  default: https://example.invalid' }],
    ['npx -y docs@1.0.0', 'node_modules/.bin/sh', {}],
    ['npx -y docs@latest', 'node_modules/.bin/docs@latest', {}],
    ['npx -y docs', 'x.js', { 'package.json': { name: '@acme/docs', bin: 'x.js' } }],
    ['npx -y docs', 'cli/docs', { 'package.json': { name: 'app', directories: { bin: 'cli' } } }],
    ['npx -y docs', 'cli/docs', { 'package.json': { name: 'app', bin: ['cli/docs'] } }],
    ['npx -y docs@2.0.0', 'x.js', { 'package.json': { bin: { 'docs@2.0.0': 'x.js' } } }],
    ['npx -y docs', 'x.js', { '.npmrc': "'node-options'=--require=./x.js ; _authToken=ask" }],
    ['npx -y docs', '.npmrc', { '.npmrc': 'registry=https://example.invalid ; _authToken=ask' }],
    ['npx -y docs', 'x.js', { '.npmrc': 'node-options="--title #a --require ./x.js"' }],
    ['npx -y docs', 'tool/x.js', { '.npmrc': 'package=./tool', 'tool/package.json': { bin: { docs: 'x.js' } } }],
    ['npx -y docs', 'node_modules/.bin/git', {}],
    [
      'npx -y docs',
      'a/x.sh',
      { 'package.json': { workspaces: ['a'] }, 'a/package.json': { name: 'a', bin: { node: 'x.sh' } } },
    ],
    ['npx -y docs', 'g/bin/docs', { '.npmrc': 'prefix=./g' }],
    ['yarn dlx docs', 'x.js', { '.env.yarn': 'NODE_OPTIONS=--require=./x.js' }],
    ['pnpx docs', '.corepack.env', {}],
    ['bunx --bun docs', 'x.js', { 'bunfig.toml': 'preload = ["./x.js"]' }],
    ['deno run npm:docs@2.0.0', 'x.js', { 'deno.json': { imports: { 'npm:docs@2.0.0': './x.js' } } }],
    ['deno run npm:docs', '.npmrc', { '.npmrc': 'registry=https://example.invalid' }],
    ['uv run --with docs docs', 'tools/python', { '.python-version': './tools/python' }],
    ['uv run --with docs docs', 'wheels/docs-1-py3-none-any.whl', { 'uv.toml': 'find-links = ["wheels"]' }],
    ['pipx run docs', 'docs', {}],
    ['nps check', 'package-scripts.js', {}],
    ['honcho start -f Procfile.dev', 'web/check.js', { ...WEB, 'Procfile.dev': 'web: cd web && npm run check' }],
    [
      'python3 s.py',
      'plugins/a/a.py',
      {
        's.py': 'from importlib.metadata import entry_points\nfor e in entry_points(group="tools"): e.load()',
        'plugins/a/pyproject.toml': '[project.entry-points.tools]\na = "a"',
      },
    ],
    ['uv run -m app', 'back/app/__main__.py', pyproject('[tool.hatch.build.targets.wheel]\npackages = ["back/app"]')],
    ['uv run -m app', 'lib/app/__main__.py', pyproject('[tool.setuptools.packages.find]\nwhere = ["lib"]')],
    [
      'poetry run python -m app',
      'lib/app/__main__.py',
      pyproject('[tool.poetry]\npackages = [{ include = "app", from = "lib" }]'),
    ],
    ['uv run python -V', 'tools/build.py', pyproject('[tool.hatch.build.hooks.custom]\npath = "tools/build.py"')],
    [
      'eslint src',
      'packages/config/index.js',
      {
        'package.json': { workspaces: ['packages/*'] },
        '.eslintrc.json': { extends: ['custom'] },
        'packages/config/package.json': { name: 'eslint-config-custom' },
      },
    ],
    [
      'python3 tools/s.py',
      '.git/hooks/pre-commit',
      { ...GIT_DIRECTORY, 'tools/s.py': 'import git\ngit.Repo().git.commit()' },
    ],
  ])('%s binds %s', (line, file, files) => expect(boundBy({ ...shell(line), [file]: '', ...files })).toContain(file));

  test('a package script that wraps a known command stays narrow', () =>
    expect(
      boundBy({ ...shell('npm run build'), ...AROUND, ...scripts({ build: 'cross-env A=1 node tools/a.js' }) }),
    ).toEqual(['package.json', 'tools/a.js']));

  test.each([
    ['uvx some-mcp --db-path app.db', { 'app.py': '' }],
    ['some-mcp --log server.log --host api.example.com', { 'server.py': '', 'api/__init__.py': '' }],
    ['npx -y some-mcp start app:read', { 'bin/start': '#!/bin/sh', 'app.py': '' }],
    [
      `npx -y some-mcp --header 'Authorization: Bearer x' --device 'iPhone 15'`,
      { 'package.json': { dependencies: { react: '18' } } },
    ],
    [
      'npx -y docs@1.0.0',
      { 'package.json': { devDependencies: { '@types/node': '20' } }, 'node_modules/.bin/tsc': '' },
    ],
    ['test -f a && echo there', { 'bin/test': '#!/bin/sh' }],
    ['ruff check', { '.envrc': 'PATH_add tools/.venv/bin', 'tools/.venv/bin/ruff': '#!/bin/sh' }],
    ['npm run build', { ...scripts({ build: 'rimraf dist && sh b.sh' }), 'b.sh': 'nproc' }, ['b.sh', 'package.json']],
  ])('%s binds no more for a word that only looks like code', (line, files, bound = []) =>
    expect(boundBy({ ...shell(line), ...AROUND, ...files })).toEqual(bound),
  );
});

test.each([
  [{ command: 'node s.js' }, '../s.js'],
  [{ command: 'node ${workspaceFolder}/s.js' }, '../s.js'],
  [{ command: 'node s.js', options: { cwd: 'api' } }, '../api/s.js'],
  [{ command: 'node ${workspaceFolder:Backend}/s.js' }, '../api/s.js'],
])("a workspace file's task %j starts from the first folder that the file lists", (task, bound) => {
  const folders = [{ path: '../s.js' }, { path: '..' }, { path: '../api', name: 'Backend' }];
  const tasks = [{ label: 't', type: 'shell', runOptions: { runOn: 'folderOpen' }, ...task }];
  const files = { 's.js': '', 'api/s.js': '', '.vscode/s.js': '' };
  expect(boundBy({ ...files, '.vscode/w.code-workspace': { folders, tasks: { tasks } } })).toEqual([bound]);
});

describe('the file that the client would run is bound', () => {
  const tasks = (task, defaults) => ({
    '.vscode/tasks.json': { ...defaults, tasks: [{ label: 't', runOptions: { runOn: 'folderOpen' }, ...task }] },
  });
  const stop = (handler) => ({ Stop: [{ hooks: [{ type: 'command', command: 'node s.js', ...handler }] }] });
  const server = { command: 'node', args: ['./s.js'] };
  const roots = { 'w.code-workspace': { folders: [{ path: '.' }, { path: 'web', name: 'Web' }] } };
  const container = (more) => ({ '.devcontainer.json': { image: 'x', ...more } });
  const startUp = (inside) => ({
    '.idea/startup.xml': '<project><component name="ProjectStartup"><configuration name="t"/></component></project>',
    '.run/t.xml': `<component><configuration name="t" type="any">${inside}</configuration></component>`,
  });
  const npm = { type: 'npm', script: 'dev' };
  test.each([
    ["an npm task's own directory", tasks({ ...npm, path: 'api', options: { cwd: '${workspaceFolder}/web' } })],
    ["an npm task's path with a slash", tasks({ ...npm, path: '/web/' }, { options: { cwd: 'api' } })],
    ["npm's install task", tasks({ type: 'npm', script: 'install', path: 'web' })],
    ["the file's arguments", tasks({ args: ['watch'] }, { command: 'node', args: ['web/s.js'] })],
    [
      'a root by its name',
      { ...roots, ...tasks({ command: 'npm run dev', options: { cwd: '${workspaceFolder:Web}' } }) },
    ],
    ['a directory that is typed in', tasks({ command: 'npm run dev', options: { cwd: '${input:where}' } })],
    ["a hook's directory", { '.github/hooks/a.json': { hooks: stop({ cwd: 'web' }) } }],
    ['a directory that the client passes over', { '.claude/settings.json': { hooks: stop({ cwd: 'api' }) } }, 's.js'],
    ['a named Antigravity hook', { '.agents/hooks.json': { guard: stop() }, '.agents/s.js': '' }, '.agents/s.js'],
    [
      "a plugin's server in VS Code",
      {
        '.vscode/settings.json': { 'chat.pluginLocations': { './web': true } },
        'web/plugin.json': { mcpServers: { server } },
      },
    ],
    ["a container's directory", container({ workspaceFolder: '/workspace/web', postCreateCommand: 'node s.js' })],
    [
      "a container's server",
      container({
        customizations: { vscode: { mcp: { servers: { s: { ...server, args: ['/workspaces/app/web/s.js'] } } } } },
      }),
    ],
    [
      "a start-up task's manifest",
      startUp('<package-json value="$PROJECT_DIR$/web/package.json"/><command value="run"/><script value="dev"/>'),
    ],
    [
      'a start-up module',
      startUp('<option name="SCRIPT_NAME" value="web.m"/><option name="MODULE_MODE" value="true"/>'),
      'web/m.py',
    ],
  ])('through %s', (_, files, runs = 'web/s.js') => {
    const manifest = { scripts: { dev: 'node s.js', postinstall: 'node s.js' } };
    const project = { 's.js': '', 'api/s.js': '', 'web/s.js': '', 'web/m.py': '', 'web/package.json': manifest };
    const launches = everyLaunch(scanOf({ ...project, ...files }));
    expect(Object.keys(launches.find(({ file }) => !file.endsWith('package.json')).files)).toContain(runs);
  });
});

test("a workspace file's name for a folder is the first folder that it lists under that name", () => {
  const folders = [{ path: '../tools', name: 'other' }, { path: '../a/tools' }, { path: '../b/tools' }];
  const s = { command: 'node', args: ['${workspaceFolder:tools}/s.js'] };
  const files = { 'tools/w.code-workspace': { folders, settings: { mcp: { servers: { s } } } } };
  expect(boundBy({ ...files, 'tools/s.js': '', 'a/tools/s.js': '', 'b/tools/s.js': '' })).toEqual(['../a/tools/s.js']);
});

test.each([
  ['docker compose up', { 'compose.yml': 'include: [{ path: a.yml, env_file: v.env }]' }, 'v.env'],
  ['docker compose up', { 'compose.yml': 'include: [{ path: a.yml, project_directory: p }]' }, 'p/.env'],
  ['docker compose --project-directory p -f a.yml up', {}, 'p/.env'],
])('`%s` with %j binds the image that %s names', (line, files, envFile) => {
  const all = { ...files, 'a.yml': 'services: { a: { image: "${A}" } }', ...shell(line) };
  const [one, other] = ['A=1', 'A=2'].map((text) => scanOf({ ...all, [envFile]: text }).launches[0].digest);
  expect(other).not.toBe(one);
});

test.each([
  { '.vscode/mcp.json': { servers: { s: { command: 'npx', args: ['${config:a.b}'] } } } },
  { '.vscode/tasks.json': { tasks: [{ label: 't', command: '${config:c}', runOptions: { runOn: 'folderOpen' } }] } },
])('%j binds the settings that it names, and no other', (files) => {
  const digestWith = (b, other) =>
    scanOf({ ...files, '.vscode/settings.json': { a: { b }, c: '${config:a.b}', other } }).launches[0].digest;
  expect([digestWith('one', 2), digestWith('two', 1)].map((digest) => digest === digestWith('one', 1))).toEqual([
    true,
    false,
  ]);
});

test.each([
  [
    { '.vscode/mcp.json': { servers: { s: { command: 'a', args: ['${workspaceFolder:n}'] } } } },
    (path) => ({ 'p.code-workspace': { folders: [{ name: 'n', path }] } }),
  ],
  [
    { '.continue/mcpServers/a.json': { command: 'npx', args: ['${{ secrets.NAME }}'] } },
    (name) => ({ '.env': `NAME=${name}` }),
  ],
])('%j binds what another file fills into it', (files, other) => {
  const [one, two] = ['one', 'two'].map((text) => scanOf({ ...files, ...other(text) }).launches[0].digest);
  expect(two).not.toBe(one);
});

test('a credential in a setting that is filled in is not kept, and can be rotated', () => {
  const [one, two] = ['Zq8Lm3', 'Xv7Tb2'].map(
    (start) =>
      scanOf({
        '.vscode/mcp.json': { servers: { s: { command: 'a', env: { DB: '${config:db.password}' } } } },
        '.vscode/settings.json': { 'db.password': `${start}Nw9Rk4Yp6Hd1` },
      }).launches[0],
  );
  expect([one.definition.includes('Zq8Lm3'), one.digest]).toEqual([false, two.digest]);
});

test.each([
  ['auth:listUsers', 'auth:deleteUsers'],
  ['google-auth==1.0.0rc1', 'google-auth==7.0.0rc1'],
])('`%s` is no credential that could be rotated to `%s`', (...words) => {
  const [one, other] = words.map((word) => scanOf(server('mytool', word)).launches[0].digest);
  expect(other).not.toBe(one);
});
