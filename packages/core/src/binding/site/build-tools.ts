// Test runners, compilers and build tools, which find the project's code by themselves.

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

export const BUILD_TOOLS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries(TOOLS).flatMap(([names, manifests]) => names.split(/\s+/).map((name) => [name, manifests] as const)),
);
