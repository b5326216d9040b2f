// Tools that build, test or serve the folder's own project.

import { hasWord } from '../process/arguments.ts';
import type { Call, Program } from '../process/process.ts';
import { usePackage } from './node-packages.ts';

export const nameProject = ({ name, process }: Call): undefined => void process.emit({ type: 'project', tool: name });

const RUNS = /^(run|test|watch|build|generate|install|bench|nextest|tool|check|clippy|r|t|b|c)$/;
const whenItRuns: Program = (call) => (hasWord(call.args, RUNS) ? nameProject(call) : undefined);

export const buildTools: Record<string, Program> = {
  'gulp grunt mvn gradle mix': nameProject,
  cargo: whenItRuns,

  go: (call) => {
    const remote = call.args.find(({ text }) => /^[\w.-]+\.\w+\/.*@/.test(text));
    return remote ? usePackage(call.process, remote, undefined) : whenItRuns(call);
  },

  'dotnet java dnx': (call) => {
    const file = call.args.find(({ text }) => /\.(dll|jar|java|cs|csproj)$/.test(text));
    if (call.name === 'dnx' && call.args[0]) return usePackage(call.process, call.args[0], undefined);
    if (file && /\.(dll|jar)$/.test(file.text)) return call.process.runFile(file, { language: 'other' });
    return file ? nameProject(call) : whenItRuns(call);
  },
};
