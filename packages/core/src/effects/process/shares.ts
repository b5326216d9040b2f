// The network shares that a launch names.

import { resolvePath } from '../../lookup/paths.ts';
import type { Folder } from '../../model/folder.ts';
import { shareIn } from '../../model/windows-paths.ts';

const UNC_PATH = /(?<=^|[\s"'=;,])\\\\(?:[?.]\\UNC\\)?\w[\w.$@-]{1,255}[\\/][\w$][^\s"';,]{0,255}/gi;
/** Only with a dot in the host: `//a/b` is also a build target, and a local path in Git Bash. */
const WITH_SLASHES = /(?<=^|[\s"'=;,])\/\/[\w-]{1,63}\.[\w.@-]{1,255}[\\/][\w$][^\s"';,]{0,255}/g;
/** Docker's is the usual one. */
const LOCAL_PIPE = /^[\\/]{2}[?.][\\/]pipe[\\/][^\\/]+$/i;

/** In text that may be anything, such as an argument. */
export function sharesInText(text: string, folder: Folder): string[] {
  const named = text.includes('\\\\') ? (text.match(UNC_PATH) ?? []) : [];
  const foreign =
    folder.host.platform === 'win32'
      ? [...named, ...(text.match(WITH_SLASHES) ?? [])].filter((path) => folder.onShare(path))
      : named;
  return foreign.flatMap((path) => shareIn(path) ?? []);
}

/** In text that is known to be a path. */
export function sharesOfPath(text: string, cwd: string, folder: Folder): string[] {
  if (folder.host.platform !== 'win32') return sharesInText(text, folder);
  if (LOCAL_PIPE.test(text)) return [];
  const place = folder.onShare(shareIn(text) ? text : (resolvePath(text, cwd, folder) ?? cwd));
  return place === undefined ? [] : [shareIn(place) ?? place];
}
