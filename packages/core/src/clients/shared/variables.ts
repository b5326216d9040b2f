import { type Expansion } from './client.ts';

interface Forms {
  /** `$NAME` as well as `${NAME}`. */
  readonly bare?: boolean;
  /** `${NAME:-default}`. */
  readonly defaults?: boolean;
}

/** `${NAME}` and its relatives. An unset variable stays as written. */
export function dollarVariables({ bare = false, defaults = false }: Forms): Expansion {
  return (text, { get }) =>
    text.replace(
      /\$(?:\{(\w+)(?::-([^}]{0,20000}))?\}|(\w+))/g,
      (whole, braced?: string, fallback?: string, plain?: string) => {
        if (plain !== undefined) return (bare ? get(plain) : undefined) ?? whole;
        if (fallback !== undefined && !defaults) return whole;
        return get(braced ?? '') ?? fallback ?? whole;
      },
    );
}

/** `${env:NAME}`, `${workspaceFolder}` and the rest of the family that VS Code's forks and extensions share. */
export const editorVariables: Expansion = (text, { folder, base, get }) =>
  text.replace(/\$\{([^{}]{1,500})\}/g, (whole, name: string) => {
    if (name.startsWith('env:')) return get(name.slice('env:'.length)) ?? whole;
    if (name === 'workspaceFolder' || name === 'workspaceRoot' || name === 'cwd') return base;
    if (name === 'workspaceFolderBasename') return folder.paths.basename(base);
    if (name === `workspaceFolder:${folder.paths.basename(base)}`) return base;
    if (name === 'pathSeparator' || name === '/') return folder.paths.sep;
    return name === 'userHome' ? folder.host.home : whole;
  });

export function inTurn(...expansions: readonly Expansion[]): Expansion {
  return (text, variables, field) => expansions.reduce((result, expand) => expand(result, variables, field), text);
}
