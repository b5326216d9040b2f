import { unique } from '../../model/collections.ts';
import { filesOfFolder } from '../site/project-files.ts';
import type { Site } from '../site/site.ts';
import { isComputed } from '../site/words.ts';

export interface Call {
  readonly site: Site;
  /** In lower case, without directory, version or `.exe`. */
  readonly name: string;
  readonly args: readonly string[];
  /** Undefined when its input comes from the client. */
  readonly stdin: string | undefined;
}

/** A form that the binder understands. It gives false for a command line that it does not. Each key is a list of names. */
export type Forms = Readonly<Record<string, (call: Call) => false | void>>;

const SWITCHES = /^(-[sqyr]|--(silent|quiet|yes|recursive|if-present|bun|no-[\w-]+))$/;
/** No runner is given more words than this before its script. */
const MOST_BEFORE = 40;

/** A word that leads nowhere may be the value of an option that is in no table. The command is then read without it too. */
export function readWithout({ site, name, args, stdin }: Call, word: string): void {
  const mayTakeValue = (option = ''): boolean => /^-[\w-]*\w$/.test(option) && !SWITCHES.test(option);
  const index = args.slice(0, MOST_BEFORE).findIndex((each, at) => each === word && mayTakeValue(args[at - 1]));
  if (index > 0 && args.slice(index + 1).some((each) => !each.startsWith('-')))
    site.follow('command', [name, ...args.toSpliced(index, 1)], stdin);
}

/** Where a tool would look for its files. In a directory that is not known, that is beside any of them. */
export function directoriesWith(site: Site, name: string): Site[] {
  const { folder, binding } = site;
  if (!isComputed(site.place.cwd)) return [site];
  const found = filesOfFolder(folder).filter((file) => folder.paths.basename(file) === name);
  return unique([binding.launch.base, ...found.map((file) => folder.paths.dirname(file))]).map((cwd) =>
    site.with({ cwd }),
  );
}
