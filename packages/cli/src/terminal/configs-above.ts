import { findConfigs } from '@pretrust/core';
import { pastedWord, visible } from '@pretrust/core/text';
import { type Context, openFolder } from '@pretrust/system';

/** A report on a subfolder leaves out the rest of its repository, which an agent that starts there still reads. */
export function configsAboveLine(context: Context, directory: string, revision?: string): string[] {
  const folder = openFolder(context, directory);
  // The commit may have configs up there that the checkout lacks.
  if (revision !== undefined) {
    const command = `pretrust scan ${pastedWord(folder.boundary)} --rev ${pastedWord(revision)}`;
    return folder.boundary === folder.root
      ? []
      : [`Agents that start here also read configs further up. See: ${visible(command)}`];
  }
  const top = folder
    .ancestors(folder.root)
    .slice(1)
    .findLast((above) => folder.owns(above) && findConfigs(folder, above).length > 0);
  return top === undefined
    ? []
    : [`Agents that start here also read configs further up. See: pretrust scan ${visible(pastedWord(top))}`];
}
