// The user's own programs, apart from those that a folder has put on the PATH or behind a link there.
import path from 'node:path';
import { findExecutable } from '@pretrust/core';
import { environmentValue, type Folder } from '@pretrust/core/model';

export const usersPath = (folder: Folder): string[] =>
  (environmentValue(folder.host, 'PATH') ?? '')
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory) && !folder.supplies(directory));

export const usersProgram = (folder: Folder, name: string): string | undefined =>
  usersPath(folder)
    .flatMap((directory) => findExecutable(folder, name, directory, directory) ?? [])
    .find((program) => !folder.supplies(program));
