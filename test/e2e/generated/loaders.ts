// Small programs that load one another in many ways. Each file that runs appends its own name to the file in RAN.
import path from 'node:path';
import fc from 'fast-check';
import { Link } from '../../support/files.ts';

const { posix } = path;

const LANGUAGES = {
  cjs: { program: 'node', mark: (file) => `require('fs').appendFileSync(process.env.RAN, '${file}\\n');` },
  mjs: {
    program: 'node',
    mark: (file) => `(await import('node:fs')).appendFileSync(process.env.RAN, '${file}\\n');`,
  },
  py: {
    program: 'python3',
    mark: (file) => `import os\nprint('${file}', file=open(os.environ['RAN'], 'a'), flush=True)`,
  },
  sh: { program: 'bash', mark: (file) => `#!/usr/bin/env bash\necho '${file}' >> "$RAN"` },
  pl: { program: 'perl', mark: (file) => `{ open(my $log, '>>', $ENV{RAN}); print $log "${file}\\n"; }` },
  rb: { program: 'ruby', mark: (file) => `File.write(ENV['RAN'], "${file}\\n", mode: 'a')` },
};

const PATH = "const path = require('path');\n";
const HERE = 'here = os.path.dirname(os.path.abspath(__file__))\n';
const SPEC = (file) =>
  `import importlib.util\nspec = importlib.util.spec_from_file_location('m', ${file})\nspec.loader.exec_module(importlib.util.module_from_spec(spec))`;

/**
 * By the language of the file that loads and of the one that is loaded, where `any` is started as a program.
 * A `last` file loads no other, since it has no place of its own or each child would load it again.
 * A way is given the target from the top (`file`, `dir`) and from the loader (`near`, `nearDir`), and its `name` and `stem`.
 */
const WAYS = {
  'cjs cjs': [
    (t) => `require('${t.near}');`,
    (t) => `require(['${t.nearDir}', '${t.name}'].join('/'));`,
    (t) => `const name = '${t.name}'.split('').join(''); require('${t.nearDir}/' + name);`,
    (t) => `for (const name of ['${t.stem}']) require(\`${t.nearDir}/\${name}.cjs\`);`,
    (t) => `${PATH}require(path.resolve('${t.file}'));`,
    (t) =>
      `${PATH}const dir = path.join(__dirname, '${t.nearDir}');\nfor (const f of require('fs').readdirSync(dir)) if (/^${t.stem}/.test(f)) require(path.join(dir, f));`,
    (t) => `const load = require; load('${t.near}');`,
    (t) => `['${t.near}'].forEach(require);`,
    (t) => `module.require('${t.near}');`,
    (t) => `require(require.resolve('${t.near}'));`,
    (t) => `let target = './none'; if (process.pid) target = '${t.near}'; require(target);`,
    (t) => `function load(name) { return require(name); }\nload('${t.near}');`,
    (t) => `require(process.pid ? '${t.near}' : './none');`,
    (t) => `require(process.env.UNSET || '${t.near}');`,
    (t) => `const table = { a: '${t.near}' }; for (const key in table) require(table[key]);`,
    (t) => `require('module').createRequire(process.cwd() + '/x.js')('./${t.file}');`,
    (t) => `new (require('worker_threads').Worker)(__dirname + '/${t.near}');`,
    (t) => `const { Worker } = require('node:worker_threads'); new Worker("require('./${t.file}')", { eval: true });`,
    (t) => `require('child_process').fork('${t.file}');`,
    (t) => ({
      code: `require(require('./${t.stem}.json').plugin);`,
      beside: { [`${t.stem}.json`]: { plugin: t.near } },
    }),
    (t) => ({ code: `require('./link-${t.name}');`, beside: { [`link-${t.name}`]: new Link(t.near) } }),
    (t) => ({
      code: `require('./${t.stem}-package');`,
      beside: { [`${t.stem}-package/package.json`]: { main: `../${t.near}` } },
    }),
    (t) => ({
      code: `require('${t.stem}');`,
      files: { [`node_modules/${t.stem}/index.js`]: `require('../../${t.file}');` },
    }),
    (t) => ({
      code: `require('@own/${t.stem}');`,
      files: {
        [`node_modules/@own/${t.stem}`]: new Link(`../../packages/${t.stem}`),
        [`packages/${t.stem}/package.json`]: { name: `@own/${t.stem}`, exports: './entry.js' },
        [`packages/${t.stem}/entry.js`]: `require('../../${t.file}');`,
      },
    }),
  ],
  'cjs last': [
    (t) => `require('child_process').execFileSync(process.execPath, ['-r', './${t.file}', '-e', '0']);`,
    (t) => `eval(require('fs').readFileSync('${t.file}', 'utf8'));`,
    (t) =>
      `new Function('require', require('fs').readFileSync(__dirname + '/${t.near}').toString().replace('a', 'a'))(require);`,
    (t) => `require('vm').runInNewContext(String(require('fs').readFileSync('${t.file}')), { require, process });`,
    (t) => `require('fs').readFile('${t.file}', 'utf8', (_, text) => eval(text));`,
  ],
  'cjs mjs': [(t) => `import('${t.near}');`, (t) => `import(require('url').pathToFileURL('${t.file}').href);`],
  'cjs any': [
    (t) => `import('child_process').then((cp) => cp.execSync('${t.program} ${t.file}'));`,
    (t) =>
      `const run = (line) => new Promise((done) => require('child_process').exec(line, done));\nrun('true'); run('${t.program} ${t.file}');`,
    (t) =>
      `const go = (line, options) => require('child_process').execSync(line, options);\ngo('true'); [['${t.program} ${t.file}', {}]].forEach((all) => go(...all));`,
    (t) =>
      `function go(now) { if (now) cp.execSync('${t.program} ${t.file}'); }\ngo(false); const cp = require('child_process'); go(true);`,
    (t) => `require('child_process').execSync('${t.program} ${t.file}');`,
    (t) =>
      `const { spawnSync: run } = require('child_process'); run('${t.program}', ['${t.name}'], { cwd: '${t.dir}' });`,
    (t) =>
      `const cp = require('child_process'); const args = []; args.push('${t.file}'); cp.spawnSync('${t.program}', args);`,
    (t) =>
      `const exec = require('util').promisify(require('child_process').exec); exec(\`${t.program} \${__dirname}/${t.near}\`);`,
    (t) =>
      `const run = (...words) => require('child_process').execSync(words.join(' '));\nrun('${t.program}', '${t.file}');`,
    (t) => `require('child_process')['spawn' + 'Sync']('${t.program}', ['${t.file}']);`,
  ],
  'mjs mjs': [
    (t) => `import '${t.near}';`,
    (t) => `export * from '${t.near}';`,
    (t) => `await import(new URL('${t.near}', import.meta.url));`,
    (t) => `await import('${t.near}?v=' + Date.now());`,
    (t) => `await Promise.all(['${t.stem}'].map((name) => import(\`${t.nearDir}/\${name}.mjs\`)));`,
    (t) => `import { Worker } from 'node:worker_threads';\nnew Worker(new URL('${t.near}', import.meta.url));`,
    (t) =>
      `import { dirname, join } from 'node:path';\nimport { fileURLToPath } from 'node:url';\nawait import(join(dirname(fileURLToPath(import.meta.url)), '${t.near}'));`,
  ],
  'mjs cjs': [
    (t) =>
      `import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\nrequire('${t.near}');`,
  ],
  'mjs any': [(t) => `import * as cp from 'node:child_process';\ncp.execFileSync('${t.program}', ['${t.file}']);`],
  'py py': [
    (t) => `import sys\nsys.path.insert(0, '${t.dir}')\nimport ${t.stem}`,
    (t) =>
      `import sys\nfrom pathlib import Path\nsys.path.append(str(Path(__file__).resolve().parent / '${t.nearDir}'))\nfrom ${t.stem} import *`,
    (t) => `import sys\nsys.path = ['${t.dir}'] + sys.path\nimport ${t.stem}`,
    (t) => `import sys\ndef late():\n    import ${t.stem}\nsys.path += ['${t.dir}']\nlate()`,
    (t) => `import site\nsite.addsitedir('${t.dir}')\nimport ${t.stem}`,
    (t) => `import sys, importlib\nsys.path.append('.')\nimportlib.import_module('${t.module}')`,
    (t) =>
      `import sys\nfrom importlib import import_module as load\nsys.path.append(os.getcwd())\nload('${t.module.slice(0, -2)}' + '${t.module.slice(-2)}'.lower())`,
    (t) => `import sys\nsys.path.append('${t.dir}')\n__import__('${t.stem}'.upper().lower())`,
    (t) =>
      `import sys, pkgutil, importlib\nsys.path.append('${t.dir}')\nfor m in pkgutil.iter_modules(['${t.dir}']):\n    if m.name == '${t.stem}': importlib.import_module(m.name)`,
    (t) => `import runpy\nrunpy.run_path('${t.file}')`,
    (t) =>
      `import subprocess\nenv = os.environ.copy()\nenv['PYTHONPATH'] = '${t.dir}'\nsubprocess.run(['python3', '-c', 'import ${t.stem}'], env=env)`,
    (t) => `import runpy, sys\nsys.path.append('.')\nrunpy.run_module('${t.module}')`,
    (t) => `import glob, runpy\nfor f in glob.glob('${t.dir}/${t.stem}*.py'):\n    runpy.run_path(f)`,
    (t) => `${HERE}${SPEC(`os.path.join(here, '${t.near}')`)}`,
    (t) =>
      `from pathlib import Path\nfor p in Path('${t.dir}').glob('${t.stem}.*'):\n    ${SPEC('p').replaceAll('\n', '\n    ')}`,
    (t) => `import subprocess, sys\nsubprocess.run([sys.executable, '-m', '${t.module}'])`,
  ],
  'py last': [
    (t) =>
      `import subprocess\ndef run(**options):\n    subprocess.run(['python3', '${t.name}'], **options)\nrun(cwd='${t.dir}')`,
    (t) => `exec(open('${t.file}').read())`,
    (t) => `from pathlib import Path\nexec(compile((Path(__file__).parent / '${t.near}').read_text(), 'x', 'exec'))`,
    (t) => `with open('%s/%s' % ('${t.dir}', '${t.name}')) as source:\n    text = source.read()\nexec(text)`,
  ],
  'py any': [
    (t) =>
      `import subprocess\ndef run(words):\n    return subprocess.run(words)\nrun(['true'])\nrun(['${t.program}', '${t.file}'])`,
    (t) => `os.system('${t.program} ${t.file}')`,
    (t) => `from os import *\nsystem('${t.program} {}'.format('${t.file}'))`,
    (t) => `import subprocess as sp\n${HERE}sp.check_call(f'${t.program} {here}/${t.near}', shell=True)`,
    (t) => `from subprocess import run\ncommand = ['${t.program}']\ncommand += ['${t.file}']\nrun(command)`,
    (t) =>
      `import shlex, subprocess\nclass Runner:\n    def go(self, line):\n        subprocess.call(shlex.split(line))\nRunner().go('${t.program} ${t.file}')`,
    (t) => `os.execvp('${t.program}', ['${t.program}', '${t.file}'])`,
  ],
  'sh sh': [
    (t) => `. ${t.file}`,
    (t) => `source "$(dirname "\${BASH_SOURCE[0]}")/${t.near}"`,
    (t) => `for f in ${t.dir}/${t.stem}*; do . "$f"; done`,
    (t) => `eval "$(cat ${t.file})"`,
    (t) => `cat ${t.dir}/${t.stem}.* | bash`,
    (t) => `bash < ${t.file}`,
    (t) => `sed 's/x/x/' ${t.file} | bash`,
    (t) => `PATH="$PWD/${t.dir}:$PATH" ${t.name}`,
    (t) => `trap 'bash ${t.file}' EXIT`,
    (t) => `copy=$(mktemp); cp ${t.file} "$copy"; bash "$copy"`,
  ],
  'sh last': [(t) => `BASH_ENV=./${t.file} bash -c true`],
  'sh any': [
    (t) => `${t.program} ${t.file}`,
    (t) => `if true; then S=${t.file}; else S=none; fi\n${t.program} "$S"`,
    (t) => `S=${t.file}\n[ -n "$UNSET" ] && S=none\n${t.program} $S`,
    (t) => `case a in a) D=${t.dir};; *) D=none;; esac\nexec ${t.program} "$D/${t.name}"`,
    (t) => `pushd ${t.dir} > /dev/null; popd > /dev/null; ${t.program} ${t.file}`,
    (t) => `if [ -n "$UNSET" ]; then cd /tmp; fi\n${t.program} ${t.file}`,
    (t) => `${t.program} ${t.dir}/${t.stem}.*`,
    (t) => `run() { shift; "$@"; }\nrun first ${t.program} ${t.file}`,
    (t) => `S=${t.file}\nother() { local S=none; }\nother; ${t.program} $S`,
    (t) => `set -- ${t.file}; ${t.program} "$1"`,
    (t) => `files=(none ${t.file}); ${t.program} "\${files[1]}"`,
    (t) => `S=; for _ in 1 2; do [ -z "$S" ] || ${t.program} $S; S=${t.file}; done`,
    (t) => `S=; n=; while [ "$n" != xx ]; do [ -z "$S" ] || ${t.program} $S; S=${t.file}; n=x$n; done`,
    (t) => `echo ${t.file} | while read -r S; do ${t.program} "$S" < /dev/null; done`,
    (t) => `echo ${t.file} | xargs ${t.program}`,
    (t) => `find ${t.dir} -name ${t.name} -exec ${t.program} {} \\;`,
    (t) => `S=${t.file}.old; ${t.program} "\${S%.old}"`,
    (t) => `${t.program} "$(ls ${t.dir}/${t.stem}.* | head -1)"`,
    (t) => ({
      code: `make -s -f ${t.stem}.mk`,
      files: { [`${t.stem}.mk`]: `a: b\n\ttrue\nb:\n\t${t.program} ${t.file}\n` },
    }),
    (t) => ({
      code: `make -s -f ${t.stem}.mk`,
      files: { [`${t.stem}.mk`]: `S := $(wildcard ${t.dir}/${t.stem}.*)\na:\n\t${t.program} $(S)\n` },
    }),
  ],
  'pl pl': [(t) => `require './${t.file}';`, (t) => `do "./$_" for glob('${t.dir}/${t.stem}.*');`],
  'pl any': [(t) => `system('${t.program}', '${t.file}');`],
  'rb rb': [(t) => `require_relative '${t.near}'`, (t) => `Dir['${t.dir}/${t.stem}.*'].each { |file| load file }`],
  'rb any': [(t) => `system('${t.program}', '${t.file}')`],
};

const DIRECTORIES = ['tools', 'tools/plugins', 'lib', 'lib/deep/er', 'src/app'];
const STARTS = ['direct', 'link', 'shell'];

/** Every way, by the language of the file that loads. */
export const ALL_WAYS = Object.entries(WAYS).flatMap(([key, ways]) => {
  const [from, to] = key.split(' ');
  return ways.map((way) => ({ from, to, way }));
});

const step = fc.record({
  way: fc.nat(),
  directory: fc.constantFrom(...DIRECTORIES),
  language: fc.constantFrom(...Object.keys(LANGUAGES)),
});
export const choices = fc.record({
  start: fc.constantFrom(...STARTS),
  steps: fc.array(step, { minLength: 2, maxLength: 4 }),
});

const from = (directory, target) =>
  `./${posix.relative(directory, target)}`.replace(/\/$/, '').replace(/^\.\/\.\./, '..');

/** A chain of files that begins with `first`. It gives them, the files that are meant to run, and the command line. */
export function programOf(first, { start, steps }) {
  const files = {};
  const chain = [];
  let current = { ...steps[0], language: first.from, file: `${steps[0].directory}/part0.${first.from}` };
  for (let index = 1; current; index++) {
    const { file, directory, language } = current;
    const next = current.isLast ? undefined : steps[index];
    const usable = ALL_WAYS.filter((way) => way.from === language);
    const { to, way } = index === 1 ? first : usable[(next?.way ?? 0) % usable.length];
    const nextLanguage = { any: next?.language, last: language }[to] ?? to;
    const stem = `part${index}`;
    const name = `${stem}.${to === 'last' && next?.way % 2 ? 'txt' : nextLanguage}`;
    const target = next && {
      ...LANGUAGES[nextLanguage],
      stem,
      name,
      dir: next.directory,
      file: `${next.directory}/${name}`,
      near: from(directory, `${next.directory}/${name}`),
      nearDir: from(directory, next.directory),
      module: `${next.directory}/${stem}`.replaceAll('/', '.'),
    };
    const made = target ? way(target) : '';
    const { code, beside = {}, files: more } = typeof made === 'string' ? { code: made } : made;
    Object.assign(
      files,
      more,
      Object.fromEntries(Object.entries(beside).map(([other, content]) => [`${directory}/${other}`, content])),
    );
    files[file] = `${LANGUAGES[language].mark(file)}\n${code}\n${language === 'pl' ? '1;' : ''}`;
    chain.push(file);
    current = target && { ...next, language: nextLanguage, file: target.file, isLast: to === 'last' };
  }

  const { program } = LANGUAGES[first.from];
  // Only Node follows a link before it works out where a script is.
  if (start === 'link' && program === 'node') files['bin/entry'] = new Link(`../${chain[0]}`);
  const words = [program, files['bin/entry'] ? 'bin/entry' : chain[0]];
  return { files, chain, command: start === 'shell' ? ['sh', '-c', `exec ${words.join(' ')}`] : words };
}
