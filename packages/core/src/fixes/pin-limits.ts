// What a launch or its project says about the releases that it takes.
import { settingLines } from '../lookup/package-runners.ts';
import { ownSource, upwards } from '../lookup/project.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';

/** These go into the arguments or settings of the user's package manager, so each is a plain word or two. */
export interface ReleaseLimits {
  readonly before?: string | undefined;
  readonly minReleaseAge?: string | undefined;
  readonly excludeNewer?: string | undefined;
  readonly python?: string | undefined;
}

export function limitsOf(folder: Folder, { declared, base }: Launch, spec: string): ReleaseLimits {
  const words = [declared.command, ...(declared.args ?? [])].flatMap(
    (word) => word?.text.split(declared.shell ? /\s+/ : '\0') ?? [],
  );
  // After the package, options of these names are the program's own.
  const own = words
    .slice(
      0,
      Math.max(
        0,
        words.findLastIndex((word) => word.includes(spec)),
      ),
    )
    .flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  const npmrc = upwards(folder, '.npmrc', base)
    .flatMap((file) => ownSource(folder, file) ?? [])
    .flatMap((source) => [...settingLines(source)]);
  const valueOf = (name: string, variable: string, form: RegExp): string | undefined =>
    [
      own.findLast((_, index) => own[index - 1] === `--${name}`),
      declared.env?.find((pair) => pair.name.toLowerCase() === variable)?.text,
      npmrc.find(({ key }) => key === name)?.value,
    ].find((value) => value !== undefined && form.test(value));
  const DATE = /^\w[\w :.+-]{0,40}$/;
  return {
    before: valueOf('before', 'npm_config_before', DATE),
    minReleaseAge: valueOf('min-release-age', 'npm_config_min_release_age', /^\d{1,5}$/),
    excludeNewer: valueOf('exclude-newer', 'uv_exclude_newer', DATE),
    python: valueOf('python', 'uv_python', /^3\.\d+(\.\d+)?$/),
  };
}
