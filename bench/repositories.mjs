// The folders that the benchmarks scan.
import { SMALL } from '../scripts/sample-repository.mjs';
import { folderWith } from './support.mjs';

/**
 * Empty files, ten to a directory and three in five under node_modules.
 * @param {number} count
 */
export function manyFiles(count) {
  const files = Array.from({ length: count }, (_, index) => {
    const top = index < count * 0.6 ? 'node_modules' : 'src';
    return [`${top}/a${Math.floor(index / 1000)}/b${Math.floor(index / 10) % 100}/file-${index}.js`, ''];
  });
  return Object.fromEntries(files);
}

/** @param {number} count */
export const withFiles = (count) => folderWith({ ...SMALL, ...manyFiles(count) });
