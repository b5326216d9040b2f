// Which options take a value, for the programs whose command lines both the binder and the rules read.
import { setOf } from '../model/collections.ts';

export const SHELL_OPTIONS = { valued: setOf('-o -O --rcfile --init-file') };

/** A shell takes `+x` as it takes `-x`, but `+n` is not the option that only checks a script. */
export const asShellOption = (word: string): string =>
  /^\+\w+$/.test(word) ? `-${word.slice(1).replaceAll('n', 'N')}` : word;

/** With these, and with the harmless options after them, an interpreter runs nothing. */
export const SHELL_CHECKS = [['-n', '--version'], /^-([euxv]|O\w+|o(errexit|nounset|pipefail))$/] as const;
export const NODE_CHECKS = [
  ['-v', '--version', '--check', '-c'],
  /^--(no-warnings|input-type\w+|experimental-\w+-types)$/,
] as const;

export const PRELOADS = ['-r', '--require', '--import', '--loader', '--experimental-loader', '--preload'];
export const NODE_OPTIONS = {
  valued: new Set([
    ...PRELOADS,
    ...setOf(
      '-e --eval -p --print -pe --exec --run --env-file --env-file-if-exists --input-type -C --conditions --tsconfig --project --cwd --title --watch-path',
    ),
  ]),
};

export const PYTHON_OPTIONS = { valued: setOf('-c -m -W -X'), final: setOf('-c -m') };

export const DENO_OPTIONS = { valued: setOf('-c --config --import-map --lock --cert') };

export const NPM_OPTIONS = {
  valued:
    setOf(`-p --package -c --call --registry --prefix -C --dir --cwd -w --workspace --filter -F --cache --userconfig
    --loglevel --node-options --script-shell --shell --reporter --omit --include --tag --before --location
    --min-release-age --allow-build --proxy --https-proxy --noproxy --cafile --globalconfig --fetch-timeout --fetch-retries`),
};

export const INDEXES = ['--index', '--index-url', '-i', '--default-index', '--extra-index-url', '--find-links', '-f'];
export const UV_OPTIONS = {
  valued: new Set([
    ...INDEXES,
    ...setOf(`--from --spec --with -w --with-editable --with-requirements -r --requirement -e --python -p --directory --project
      --package --extra --group --env-file --config-file --cache-dir --constraints -c --prerelease --index-strategy --pip-args
      --exclude-newer --refresh-package --reinstall-package --python-preference --link-mode --color --name --resolution
      --no-group --only-group --no-extra --torch-backend --allow-insecure-host --trusted-host --keyring-provider
      --overrides --build-constraints --python-platform --exclude-newer-package --upgrade-package -P --fork-strategy
      --config-setting -C --no-build-package --no-binary-package --no-build-isolation-package`),
  ]),
};

/** `docker run` has far more options with a value than without. */
const SWITCHES =
  setOf(`-T --no-tty -i -t -d -P -q --interactive --tty --detach --rm --init --privileged --read-only --publish-all --quiet
  --no-healthcheck --oom-kill-disable --sig-proxy --use-api-socket --replace --help`);
export const DOCKER_RUN_OPTIONS = {
  valued: { has: (name: string) => /^(-\w|--[\w-]+)$/.test(name) && !SWITCHES.has(name) },
};
export const DOCKER_OPTIONS = {
  valued: setOf(
    '-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file --project-directory --ansi --progress --parallel',
  ),
};
