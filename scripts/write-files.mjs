import fs from 'node:fs';
import path from 'node:path';

/**
 * Anything but text is written as JSON. Gives the folder.
 * @param {string} folder
 * @param {Record<string, unknown>} files
 */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, undefined, 2));
  }
  return folder;
}
