// A hook that runs the tests is bound to the whole project, so nearly every pull request changes its digest.
import { isCompiledSource } from '../binding/site/code-files.ts';
import { isManifest } from '../binding/site/project-files.ts';
import { isBuildScript } from '../listed/build-scripts.ts';
import { languageOfName } from '../lookup/file-kinds.ts';
import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoize } from '../model/memoize.ts';
import type { LaunchReport } from '../model/report.ts';
import { judgeFile } from '../scan/judge.ts';

/** Hidden files and configs steer tools, and are not what the tests test. */
const STEERS = /(^|\/)\.(?!\.\/)|(^|\/)node_modules\/|[.-](config|workspace)\.\w+$/;

/** A build tool runs these, whatever they are called. */
const RECIPE = /\.(mk|just|cmake|gradle(\.kts)?|sbt|props|targets|[cf]sproj|gemspec|cabal)$/i;

const nameOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1);
const isProjectFile = (file: string): boolean => isManifest(nameOf(file)) && !languageOfName(file);
const isCodeName = (file: string): boolean => languageOfName(file) !== undefined || isCompiledSource(file);
const directoryOf = (file: string): string => file.slice(0, file.lastIndexOf('/') + 1);

/** Tests whether a launch differs from the base's only in source that it binds for a test runner or a build tool. */
export function isOrdinarySourceChange(head: Folder, base: Folder): (launch: LaunchReport) => boolean {
  const alarmsIn = (folder: Folder, name: string): (string | undefined)[] => {
    const file = folder.paths.resolve(folder.root, name);
    return judgeFile(folder, file, folder.bytes(file)).map(({ alarm }) => alarm);
  };
  const addsAlarm = memoize((name: string): boolean => {
    const alarms = alarmsIn(head, name);
    const known = alarms.length > 0 ? alarmsIn(base, name) : [];
    return alarms.some((alarm) => !known.includes(alarm));
  });
  return (now) => {
    if (!now.base || now.kind === 'mcp-server' || now.cutShort || !now.runsBuild) return false;
    const { launch: old, files } = now.base;
    if (now.definitionDigest !== old.definitionDigest) return false;
    // A source file that is only handed to a build tool is named, and is not run.
    const runs = new Set(
      now.sought?.().map((file) => head.relative(file, head.paths.resolve(head.root, now.directory))),
    );
    const named = new Set([...now.named, ...old.named].filter((file) => runs.has(file) || !isCodeName(file)));
    // What lies beside a script of the launch's own may be loaded by that script, and not by the tests.
    const beside = [...named].filter((file) => !isProjectFile(file)).map(directoryOf);
    return files.every(({ file }) => {
      const isBound = Object.hasOwn(now.files, file) || Object.hasOwn(old.files, file);
      const isTools =
        STEERS.test(file) || RECIPE.test(file) || isProjectFile(file) || isBuildScript(foldCase(nameOf(file)));
      const isOwn = named.has(file) || beside.some((directory) => directory !== '' && file.startsWith(directory));
      return isBound && !isTools && !isOwn && !addsAlarm(head.paths.join(now.directory, file));
    });
  };
}
