// Which files count as code when a directory is bound. What a server writes as it runs must not, or it would end its own approval.
import { hasShebang, isCompiled, languageOfName, mayBeCode } from '../../lookup/file-kinds.ts';
import { setOf } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { memoizeFor } from '../../model/memoize.ts';

/** Code that is compiled, linked or included, and so is never started by its own name. */
const OTHER_CODE =
  setOf(`c h cc cpp cxx hpp m mm s asm cs fs vb csproj fsproj props targets gradle sbt cabal pyx pyi pyc pyd pth node so dylib dll
  exe jar class wasm vue svelte astro mk cmake just inc ru gemspec erb ejs t phtml psd1 sql graphql proto
  cljc gleam heex razor sln slnx vbproj proj rsp module`);
const BUILD_FILES = /^(gnu)?makefile$|^(just|rake|gem|docker|container|proc|cpan)file$/i;

export const isCompiledSource = (file: string): boolean =>
  OTHER_CODE.has(/\.(\w+)$/.exec(file)?.[1]?.toLowerCase() ?? '');

export const isCodeFile = memoizeFor((folder: Folder, file): boolean => {
  const name = folder.paths.basename(file);
  if (languageOfName(name) || isCompiledSource(name) || BUILD_FILES.test(name)) return true;
  const head = mayBeCode(name) && folder.reallyOwns(file) ? folder.head(file, 64) : undefined;
  return head !== undefined && (hasShebang(head) || isCompiled(head));
});
