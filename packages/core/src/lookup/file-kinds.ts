// What a file's name and first line say that it is.
import { bytesToHex } from '@noble/hashes/utils.js';
import { setOf } from '../model/collections.ts';
import type { Language } from '../model/launch.ts';

const words = (list: string): string => [...setOf(list)].join('|');
const ending = (list: string): RegExp => new RegExp(`\\.(${words(list)})$`, 'i');

const BY_EXTENSION: readonly [RegExp, Language][] = [
  [ending('sh bash zsh ksh'), 'shell'],
  [/\.[cm]?[jt]sx?$/i, 'javascript'],
  [/\.pyw?$/i, 'python'],
  [/\.psm?1$/i, 'powershell'],
  [ending('bat cmd'), 'cmd'],
  [
    ending(`rb rake pl pm php lua r jl tcl awk fish nu exs ex erl escript clj bb scm rkt lisp el hs ml groovy kts kt scala sc
      java swift dart go rs nim zig cr raku coffee fsx csx vbs applescript`),
    'other',
  ],
];

const BY_INTERPRETER: readonly [RegExp, Language][] = [
  [/\b(ba|z|da|k|a)?sh\b/, 'shell'],
  [/\b(node|bun|deno|tsx|zx)\b/, 'javascript'],
  [/\b(python|uv)/, 'python'],
  [/\bpwsh\b/, 'powershell'],
];

export const languageOfName = (file: string): Language | undefined =>
  BY_EXTENSION.find(([pattern]) => pattern.test(file))?.[1];

/** A program with no interpreter line or known extension is what the kernel's callers take it for: a shell script. */
export function languageOf(file: string, text: string): Language {
  const line = /^#!.*/.exec(text)?.[0];
  if (line) return BY_INTERPRETER.find(([pattern]) => pattern.test(line))?.[1] ?? 'other';
  return languageOfName(file) ?? 'shell';
}

/**
 * The commands that an interpreter line stands for, where it does more than name an interpreter. Linux hands over all that
 * follows the program as one word, and macOS splits it.
 */
export function interpreterCommands(text: string): string[][] {
  const line = /^#![ \t]*(.*\S)/.exec(text.slice(0, 512))?.[1] ?? '/';
  if (/^\/\S*(\/env[ \t]+\w[\w.]*|[ \t]+-[^cm\W]*)?$/.test(line)) return [];
  const [program = '', ...words] = line.split(/[ \t]+/);
  const asOneWord = words.length > 1 ? [[program, line.slice(program.length).trim()]] : [];
  return [...asOneWord, [program, ...words]];
}

const DISGUISES: readonly [RegExp, string][] = [
  [ending('woff woff2 ttf otf eot'), 'font'],
  [ending('png jpg jpeg gif webp avif ico icns bmp tif tiff svg psd'), 'picture'],
  [ending('pdf doc docx xls xlsx ppt pptx odt ods rtf epub'), 'document'],
  [ending('mp3 mp4 m4a wav ogg flac mov avi mkv webm'), 'recording'],
];

/** What a name that no script has makes a file look like. */
export const disguiseOf = (file: string): string | undefined => DISGUISES.find(([pattern]) => pattern.test(file))?.[1];

const PROSE =
  /\.(md|mdx|mdc|markdown|rst|adoc)$|^(readme|licen[cs]e|copying|notice|authors|change(log|s)|codeowners)(\.txt)?$/i;
const DATA =
  ending(`txt json jsonc json5 jsonl ndjson yaml yml toml ini xml plist csv tsv parquet log out pid lock lockb sum map snap
  db db-wal db-shm db-journal sqlite sqlite3 sqlite-wal sqlite-shm tsbuildinfo html htm css scss less po mo pem key crt
  zip tar gz tgz bz2 xz zst 7z bak orig swp tmp onnx gguf safetensors pt h5 npy npz`);
/** Settings of other tools, and what an editor or the system leaves lying around. */
const HIDDEN = /^\.[^.]*$|^\.env\.|~$/;

export const isProse = (name: string): boolean => PROSE.test(name);

/** Anything is, unless its name says otherwise, because a shell or `require` runs a file of any name. */
export const mayBeCode = (name: string): boolean =>
  languageOfName(name) !== undefined || !(isProse(name) || DATA.test(name) || HIDDEN.test(name) || disguiseOf(name));

export const hasShebang = (head: Uint8Array | undefined): boolean => head?.[0] === 0x23 && head[1] === 0x21;

/** ELF, Mach-O, PE and zip. Other bytes may be a script with a payload appended. */
export const isCompiled = (head: Uint8Array): boolean =>
  head.includes(0) && /^(7f454c46|c[ef]faedfe|cafebabe|4d5a|504b0304)/.test(bytesToHex(head.subarray(0, 4)));

/** Yarn's own bundle is megabytes of code that downloads and runs packages, so reading it would tell nothing. */
export const isYarnRelease = (file: string, size = 0): boolean =>
  /[\\/]\.yarn[\\/]releases[\\/]yarn-[\w.-]+\.c?js$/.test(file) && size > 1024 * 1024;

/** What a program writes as it runs, or only shows. An approval that bound it would end itself. */
export const isState = (name: string): boolean =>
  isProse(name) ||
  disguiseOf(name) !== undefined ||
  /\.(log|out|pid|jsonl|ndjson|csv|db|sqlite3?|duckdb)(-\w+)?$/i.test(name);
