// Which of a Python index's releases to pin.
import { rcompare, satisfies as satisfiesPython, valid as validPython } from '@renovatebot/pep440';

const ARCHIVE_VERSION = /-([^-]+)\.(?:tar\.gz|tar\.bz2|tgz|zip)$/;
const FINAL_RELEASE = /^(\d+!)?\d+(\.\d+)*(\.post\d+)?$/;

/** The highest final release in the range. `files` are the names of the wheels and archives that are not yanked. */
export function pythonVersionFor(selector: string, files: readonly string[]): string | undefined {
  return files
    .flatMap((file) => (file.endsWith('.whl') ? file.split('-')[1] : ARCHIVE_VERSION.exec(file)?.[1]) ?? [])
    .flatMap((written) => validPython(written) ?? [])
    .filter((version) => FINAL_RELEASE.test(version) && (selector === '' || satisfiesPython(version, selector)))
    .toSorted(rcompare)[0];
}
