import fs from 'node:fs';
import path from 'node:path';
import type { Hold } from '@pretrust/core';
import { isReadOnly, orUndefined, readText, unlessMissing, writeText } from '@pretrust/system';
import { put } from './mirror.ts';
import { SettingsCopy } from './settings-copy.ts';

const SETTINGS = 'settings.json';
const LOGIN = /cred|token|auth|account|login|secret/i;
const namesIn = (directory: string): string[] => unlessMissing(() => fs.readdirSync(directory)) ?? [];

/** Another session may have saved the same file later. */
function isNewer(file: string, than: string): boolean {
  const other = fs.statSync(than, { throwIfNoEntry: false });
  return !other?.isFile() || other.mtimeMs <= fs.lstatSync(file).mtimeMs;
}

/** A stand-in for a client's directory in the home: links to all that is in it, and a copy of its settings with additions. */
export class StandIn {
  readonly settings: SettingsCopy;
  private linked: string[] = [];

  constructor(
    private readonly directory: string,
    private readonly real: string,
    private readonly plan: NonNullable<Hold['home']>,
  ) {
    this.settings = new SettingsCopy(
      path.join(real, SETTINGS),
      path.join(directory, SETTINGS),
      `${directory}.written.json`,
    );
  }

  fill(): void {
    this.settle();
    this.linked = namesIn(this.real).filter((name) => name !== SETTINGS && !/\.lock$|-(wal|shm)$/.test(name));
    // The link to a directory that the user has since deleted would keep the client from making it again.
    for (const name of namesIn(this.directory).filter((each) => !each.includes('.') && !this.linked.includes(each)))
      if (!fs.existsSync(path.join(this.directory, name))) fs.rmSync(path.join(this.directory, name));
    for (const name of this.linked) put(path.join(this.directory, name), { linkTo: path.join(this.real, name) });
    this.settings.fill({ above: this.plan.settings });
  }

  /** Hands the user's own directory what the client has saved here, such as a login or a changed setting. Gives the files that are read-only, and so take nothing. */
  settle(): string[] {
    const refusing: string[] = [];
    const names = namesIn(this.directory);
    // With the settings gone too, the store was cleared.
    if (names.includes(SETTINGS)) this.settleLinks(names);
    for (const name of names) {
      const [own, real] = [path.join(this.directory, name), path.join(this.real, name)];
      if (name === SETTINGS || /\.(lock|tmp)$/.test(name) || fs.lstatSync(own).isSymbolicLink()) continue;
      if (isReadOnly(real)) refusing.push(real);
      else
        fs.cpSync(own, orUndefined(() => fs.realpathSync(real)) ?? real, {
          recursive: true,
          verbatimSymlinks: true,
          preserveTimestamps: true,
          filter: isNewer,
        });
      put(own, { linkTo: real });
    }
    this.restorePaths();
    return [...refusing, ...this.settings.settle()];
  }

  /** What a client renames or deletes here is only a link. Any file but a login may have been moved, and so it stays. */
  private settleLinks(names: readonly string[]): void {
    const targetOf = (name: string): string | undefined =>
      orUndefined(() => fs.readlinkSync(path.join(this.directory, name)));
    for (const name of this.linked) {
      const real = path.join(this.real, name);
      if (targetOf(name) === real || !fs.lstatSync(real, { throwIfNoEntry: false })?.isFile()) continue;
      const renamed = names.find((other) => targetOf(other) === real);
      if (renamed !== undefined) {
        fs.renameSync(real, path.join(this.real, renamed));
        put(path.join(this.directory, renamed), { linkTo: path.join(this.real, renamed) });
      } else if (!names.includes(name) && LOGIN.test(name)) fs.rmSync(real);
    }
  }

  private restorePaths(): void {
    const file = path.join(this.real, this.plan.savesPathsIn);
    const inJson = (place: string): string => JSON.stringify(place + path.sep).slice(1, -1);
    const before = orUndefined(() => readText(file));
    const after = before
      ?.replaceAll(inJson(this.directory), () => inJson(this.real))
      .replaceAll(inJson(path.dirname(this.directory)), () => inJson(path.dirname(this.real)));
    if (after !== before) writeText(file, after);
  }
}
