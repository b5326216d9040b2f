// Test runners, compilers and build tools, which find the project's code by themselves.

import { byEachName } from '../../model/collections.ts';

/** Each with the manifests that the naming conventions for configs would not find. */
const TOOLS: Readonly<Record<string, readonly string[]>> = {
  cargo: ['Cargo.toml', 'Cargo.lock', 'rust-toolchain.toml'],
  go: ['go.mod', 'go.sum', 'go.work'],
  'mvn gradle': ['pom.xml', 'build.gradle', 'build.gradle.kts'],
  mix: ['mix.exs'],
  'turbo lerna': ['package.json'],
  nx: ['package.json', 'project.json'],
  'tsc tsup': ['tsconfig.json'],
  'composer phpunit': ['composer.json'],
  [`vitest jest mocha ava tap uvu jasmine karma cucumber-js cypress wdio playwright eleventy vite vite-node next nuxt nest astro webpack rollup esbuild nodemon gulp grunt pytest
    py.test unittest nose2 behave tox nox invoke inv fab doit uvicorn gunicorn hypercorn daphne granian flask django django-admin celery streamlit rake rails rspec rackup prove
    alembic knex typeorm sequelize-cli drizzle-kit sphinx-build foreman honcho overmind hivemind pm2 pm2-runtime
    sbt lein cabal stack make just task cmake ninja gcc cc clang g++ rustc javac java dotnet swift dart zig`]: [],
};

/** These are bound as build tools, and as unknown programs too. */
export const OTHER_BUILD_TOOLS =
  'gradlew mvnw mvnd ant clojure clj bb pest drush rebar3 flutter fastlane tuist xcodebuild msbuild buck2 pants bacon meson scons pulumi';

/** The files anywhere in the folder that a tool takes its steps from, and that other tools take for data. */
const STEP_FILES: Readonly<Record<string, RegExp>> = {
  task: /taskfile[^/]*\.ya?ml$/i,
  'tox nox': /requirements[^/]*(\/[^/]+)?\.txt$/,
  moon: /(^|\/)(moon|\.moon\/.*)\.ya?ml$/,
  'bazel bazelisk': /\.(bazel|bzl|bazelrc|bazelversion)$|(^|\/)(BUILD|WORKSPACE)$/,
  'ansible-playbook': /^[^.].*\.ya?ml$|ansible\.cfg$|(^|\/)(roles|library|\w+_plugins)\/(?!.*\.md$)/,
  act: /^\.github\/.*\.ya?ml$/,
  ddev: /\.ddev\/.*(\.ya?ml|Dockerfile[^/]*)$/,
  earthly: /Earthfile$/,
  tilt: /Tiltfile$|\.star$/,
  'terraform tofu terragrunt': /\.((tf|auto\.tfvars)(\.json)?|tofu|hcl)$|(^|\/)terraform\.tfvars(\.json)?$/,
};

const SETTINGS_BY_TOOL: Readonly<Record<string, RegExp>> = {
  php: /composer\.(json|lock)|phpunit\.xml/,
  ruby: /Gemfile\.lock|\.bundle[\\/]config/,
  dart: /pubspec\w*\.(yaml|lock)/,
  beam: /mix\.lock|rebar\.(config|lock)|gleam\.toml/,
  maven: /(pom|build)\.xml|maven-wrapper\.properties|\.mvn[\\/][\w.]+/,
  gradle: /gradle(-wrapper)?\.properties|[\w.-]+\.(versions\.toml|lockfile)/,
  sbt: /\.(sbt|jvm)opts|project[\\/]build\.properties/,
  dotnet: /(dotnet-tools|global|packages\.lock|launchSettings)\.json|nuget\.config/,
  rust: /rust-toolchain|\.cargo[\\/]config/,
  graphs: /BUILD|BUCK|SCons(truct|cript)|meson\.build|project\.pbxproj/,
  others: /Package\.resolved|build\.zig\.zon|(Project|Manifest)\.toml|(deps|bb)\.edn|\.Rprofile/,
};
const ANY_SETTINGS = Object.values(SETTINGS_BY_TOOL).map(({ source }) => source);

/** The files that choose the dependencies, the toolchain or the plugins of a build, outside npm and Python. */
export const BUILD_SETTINGS = new RegExp(String.raw`[\\/](${ANY_SETTINGS.join('|')})$`, 'i');

/** A build may copy any of these into an image, and install from them. */
export const IMAGE_MANIFESTS =
  `package.json package-lock.json pnpm-lock.yaml yarn.lock pyproject.toml requirements.txt uv.lock poetry.lock
  go.mod go.sum Cargo.toml Cargo.lock pom.xml build.gradle build.gradle.kts Gemfile composer.json mix.exs`.split(/\s+/);

export const BUILD_TOOLS = byEachName(TOOLS);
export const STEP_FILES_OF = byEachName(STEP_FILES);
