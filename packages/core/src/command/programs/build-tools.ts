// Tools that build and run the folder's own project. Their manifest is bound; the sources cannot be followed.
import { literal, type Value } from '../effects.ts';
import type { Call, Program } from '../process.ts';
import { usePackage } from './node-packages.ts';

export function buildProject({ name, process }: Call, ...manifests: readonly string[]): undefined {
  for (const manifest of manifests) process.bind(process.path(manifest) ?? '');
  process.emit({ type: 'project', tool: name });
  process.trace.notCovered.add(`the sources that ${name} builds or runs`);
}

const withManifests =
  (...manifests: readonly string[]): Program =>
  (call) =>
    buildProject(call, ...manifests);

const runs = ({ args }: Call): boolean => args.some(({ text }) => /^(run|test|watch|build)$/.test(text));

/** Follows the recipes of the named targets, or the first, but not their prerequisites. */
const make: Program = (call) => {
  const { process } = call;
  const flag = (name: string): Value | undefined => call.args.find((_, index) => call.args[index - 1]?.text === name);
  process.chdir(flag('-C'));
  const names = [flag('-f')?.text ?? 'Makefile', 'makefile', 'GNUmakefile'];
  const source = names.map((name) => process.source(process.path(name) ?? '')).find(Boolean);
  const targets = call.args.map(({ text }) => text);
  for (const { 1: target = '', 2: recipe = '', index, 0: rule } of source?.text.matchAll(
    /^([\w.-]+):.*\n((?:\t.*\n?){1,200})/gm,
  ) ?? []) {
    if (!targets.includes(target) && targets.length > 0) continue;
    const code = recipe
      .replace(/^\t[@+-]*/gm, '')
      .replace(/\$\$|\$\((\w+)\)/g, (_, name?: string) => (name ? `\${${name}}` : '$'));
    process.at(undefined, source?.span(index, rule.length)).runCode('shell', literal(code));
    if (targets.length === 0) break;
  }
  return buildProject(call, ...names);
};

export const buildTools: Record<string, Program> = {
  make,
  just: withManifests('justfile', 'Justfile'),
  task: withManifests('Taskfile.yml', 'Taskfile.yaml'),
  'gulp grunt': withManifests('gulpfile.js', 'Gruntfile.js'),
  'mvn gradle': withManifests('pom.xml', 'build.gradle', 'build.gradle.kts'),
  mix: withManifests('mix.exs'),
  cargo: (call) => (runs(call) ? buildProject(call, 'build.rs', '.cargo/config.toml') : undefined),

  go: (call) => {
    const remote = call.args.find(({ text }) => /^[\w.-]+\.\w+\/.*@/.test(text));
    if (remote) return usePackage(call.process, remote);
    return runs(call)
      ? buildProject(call, 'go.mod', ...call.args.map(({ text }) => text).filter((text) => text.endsWith('.go')))
      : undefined;
  },

  'dotnet java dnx': (call) => {
    const file = call.args.find(({ text }) => /\.(dll|jar|java|cs|csproj)$/.test(text));
    if (call.name === 'dnx' && call.args[0]) return usePackage(call.process, call.args[0]);
    if (file && /\.(dll|jar)$/.test(file.text)) return call.process.runFile(file, { language: 'other' });
    return file || runs(call) ? buildProject(call, file?.text ?? '') : undefined;
  },
};
