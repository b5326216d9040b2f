// The user's own programs, apart from those that a folder has put on the PATH or behind a link there.
import path from 'node:path';
import { findExecutable } from '@pretrust/core';
import { environmentValue, type Folder } from '@pretrust/core/model';

const usersPath = (folder: Folder): string[] =>
  (environmentValue(folder.host, 'PATH') ?? '')
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory) && !folder.supplies(directory));

export const usersProgram = (folder: Folder, name: string): string | undefined =>
  usersPath(folder)
    .flatMap((directory) => findExecutable(folder, name, directory, directory) ?? [])
    .find((program) => !folder.supplies(program));

/** For a helper that starts programs of its own, as git starts ssh. */
export const usersEnvironment = (folder: Folder): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(folder.host.env).filter(([name]) => !/^PATH$/i.test(name))),
  PATH: usersPath(folder).join(path.delimiter),
});
