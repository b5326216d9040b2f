// Which paths a folder has a say in. None of those may choose a program that runs outside, or what is shown inside.

import { provenanceOf } from '@pretrust/core';
import { Folder } from '@pretrust/core/model';

/** The folder and each directory above it, up to the home, which is no project. */
function projectsAbove(here: Folder): string[] {
  return here.ancestors(here.realRoot).filter((directory) => !here.holdsHome(directory));
}

/** An empty `.git` is the placeholder of another sandbox. */
function isWorkTree(here: Folder, directory: string): boolean {
  const dotGit = here.paths.join(directory, '.git');
  const type = here.peek(dotGit)?.type;
  return type === 'directory' ? here.list(dotGit).length > 0 : type !== undefined;
}

/** What a command's sandbox makes writable. */
export const workTreeAround = (here: Folder): string =>
  projectsAbove(here).find((directory) => isWorkTree(here, directory)) ?? here.realRoot;

/** A submodule's files can belong to the launches of the repository around it. */
export function superprojectOf(here: Folder, top: string): string {
  const outer = projectsAbove(here).find((each) => each !== top && here.isInside(each, top) && isWorkTree(here, each));
  return outer && provenanceOf(new Folder(here.host, outer)).isTracked(top) ? superprojectOf(here, outer) : top;
}

/** The outermost work tree, since a command can make a `.git` in any subfolder. */
export function projectAround(here: Folder): string | undefined {
  const above = projectsAbove(here);
  return above.findLast((directory) => isWorkTree(here, directory)) ?? above[0];
}

/** Whether the way to a place leads through the project, where any step can be a link. */
export function leadsThroughProject(here: Folder, place: string): boolean {
  const project = projectAround(here);
  return (
    project !== undefined &&
    here.ancestors(place).some((step) => here.isInside(project, here.host.realPath(step) ?? step))
  );
}
