// Which paths a folder has a say in. None of those may choose a program that runs outside, or what is shown inside.

import type { Folder } from '@pretrust/core/model';

/** The outermost work tree, since a command can make a `.git` in any subfolder. The home is no project. */
export function projectAround(here: Folder): string | undefined {
  const home = here.realDirectory(here.host.home);
  const above = here.ancestors(here.realRoot).filter((directory) => !here.isInside(directory, home));
  return above.findLast((directory) => here.peek(here.paths.join(directory, '.git'))) ?? above[0];
}

/** Whether the way to a place leads through the project, where any step can be a link. */
export function leadsThroughProject(here: Folder, place: string): boolean {
  const project = projectAround(here);
  return (
    project !== undefined &&
    here.ancestors(place).some((step) => here.isInside(project, here.host.realPath(step) ?? step))
  );
}
