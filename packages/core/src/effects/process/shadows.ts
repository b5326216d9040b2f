import { searchPath } from '../../lookup/environment.ts';
import { WINDOWS_EXTENSIONS } from '../../lookup/executables.ts';
import type { Process } from './process.ts';

/** The folder's own files that some system would start in place of the named program. */
export function shadowsOf(name: string, process: Process): string[] {
  const { folder } = process;
  const onPath = searchPath(process.variables.get('PATH')?.text ?? '$PATH')
    .flatMap((directory) => process.path(directory || '.') ?? [])
    .map((directory) => folder.paths.join(directory, name));
  // Windows looks in the working directory first. Checked everywhere, so that a verdict is the same on all systems.
  const mayBeWindows = !process.origin.via && !process.variables.get('OSTYPE')?.text.startsWith('linux');
  const hasExtension = WINDOWS_EXTENSIONS.includes(folder.paths.extname(name).toLowerCase());
  const extensions = [...(hasExtension ? [''] : []), ...(mayBeWindows ? WINDOWS_EXTENSIONS : [])];
  const here = extensions.map((extension) => folder.paths.join(process.cwd, name + extension));
  // What the launch has put into a `bin` directory is on the user's search path, or it would not be started by name.
  const ending = `bin/${name}`;
  const installed = process.trace
    .allWritten()
    .filter(([file]) => file.endsWith(ending) && !folder.owns(file))
    .map(([file]) => file);
  return [...onPath, ...here, ...installed].filter(
    (file) => !file.includes('\0') && (folder.isOwnFile(file) || process.trace.written.get(file)?.payload),
  );
}
