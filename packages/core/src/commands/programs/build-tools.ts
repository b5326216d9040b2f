// Tools that build and run the folder's own project. Its manifest and entry point are bound; the other sources are not.
import type { Call, Program } from '../process/process.ts';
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

export const buildTools: Record<string, Program> = {
  'gulp grunt': withManifests('gulpfile.js', 'Gruntfile.js'),
  'mvn gradle': withManifests('pom.xml', 'build.gradle', 'build.gradle.kts'),
  mix: withManifests('mix.exs'),
  cargo: (call) => (runs(call) ? buildProject(call, 'src/main.rs', 'build.rs', '.cargo/config.toml') : undefined),

  go: (call) => {
    const { folder } = call.process;
    const remote = call.args.find(({ text }) => /^[\w.-]+\.\w+\/.*@/.test(text));
    if (remote) return usePackage(call.process, remote);
    const named = call.args
      .flatMap(({ text }) => (/^\.|\.go$/.test(text) ? (call.process.path(text) ?? []) : []))
      .filter((path) => folder.owns(path));
    const files = named.flatMap((path) =>
      folder.isDirectory(path) ? folder.list(path).map(({ name }) => folder.paths.join(path, name)) : path,
    );
    return runs(call)
      ? buildProject(call, 'go.mod', ...files.filter((file) => /(?<!_test)\.go$/.test(file)))
      : undefined;
  },

  'dotnet java dnx': (call) => {
    const file = call.args.find(({ text }) => /\.(dll|jar|java|cs|csproj)$/.test(text));
    if (call.name === 'dnx' && call.args[0]) return usePackage(call.process, call.args[0]);
    if (file && /\.(dll|jar)$/.test(file.text)) return call.process.runFile(file, { language: 'other' });
    return file || runs(call) ? buildProject(call, file?.text ?? '') : undefined;
  },
};
