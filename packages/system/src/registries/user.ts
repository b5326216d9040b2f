// The user's own settings and programs, kept apart from whatever the folder has put among them.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { environmentValue, type Folder, type Host } from '@pretrust/core/model';
import { spawn } from 'cross-spawn';
import { usersEnvironment, usersProgram } from '../disk/users-programs.ts';

const NAMES_SETTINGS = /^(npm_config_.*|(PIP|UV)_CONFIG_FILE|DOCKER_CONFIG|XDG_CONFIG_HOME|NETRC)$/i;
const TIMEOUT_MS = 60_000;

export interface Ran {
  readonly succeeded: boolean;
  readonly output: string;
  /** It may hold a token, so it is only searched and never shown. */
  readonly complaint: string;
}

export class User {
  /** Started by `npx` or a package script, Pretrust inherits a PATH and settings that lead into the folder. */
  readonly host: Host;

  constructor(private readonly folder: Folder) {
    const isFolders = (place: string): boolean => path.isAbsolute(place) && folder.supplies(place);
    const kept = Object.entries(usersEnvironment(folder)).filter(
      ([name, value = '']) => !(NAMES_SETTINGS.test(name) && isFolders(value)),
    );
    this.host = { ...folder.host, env: Object.fromEntries(kept) };
  }

  /** Undefined when it is empty, too. */
  variable(name: string): string | undefined {
    return environmentValue(this.host, name) || undefined;
  }

  /** A relative path would be taken from the current directory, which is the folder. */
  pathIn(name: string): string | undefined {
    const value = this.variable(name);
    return value && path.isAbsolute(value) ? value : undefined;
  }

  /** The real path of one of the user's programs, unless that is in the folder. */
  programAt(name: string): string | undefined {
    const program = usersProgram(this.folder, name);
    return program && this.host.realPath(program);
  }

  /** Runs a package manager in a new directory that holds only these files, so that no project has a say. */
  async runApart(
    name: string,
    args: readonly string[],
    files: Readonly<Record<string, string>>,
  ): Promise<Ran | undefined> {
    const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-pin-'));
    try {
      for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(directory, file), content);
      return await this.run(name, args, directory);
    } finally {
      fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** Undefined when the program is not installed. */
  async run(name: string, args: readonly string[], cwd: string, input = ''): Promise<Ran | undefined> {
    const program = usersProgram(this.folder, name);
    if (!program) return undefined;
    const child = spawn(program, args, { cwd, env: this.host.env, timeout: TIMEOUT_MS, windowsHide: true });
    child.stdin.on('error', () => undefined).end(input);
    const [output, complaint, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { succeeded: code === 0, output, complaint };
  }
}
