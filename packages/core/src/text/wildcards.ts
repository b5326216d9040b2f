/** Whether the items fit a pattern, in which a star takes any number of them. It never backs up past the last star. */
function fits<T>(pattern: readonly T[], items: readonly T[], star: T, isSame: (part: T, item: T) => boolean): boolean {
  let [at, lastStar, taken] = [0, -1, 0];
  for (let index = 0; index < items.length; ) {
    const [part, item] = [pattern[at], items[index] as T];
    if (part === star) [lastStar, taken] = [at++, index];
    else if (part !== undefined && isSame(part, item)) [at, index] = [at + 1, index + 1];
    else if (lastStar < 0) return false;
    else [at, index] = [lastStar + 1, ++taken];
  }
  return pattern.slice(at).every((part) => part === star);
}

/** Whether `wide` matches all that `narrow` does, where `*` stands for any text. */
export const coversText = (wide: string, narrow: string): boolean =>
  fits(wide.split(''), narrow.split(''), '*', (a, b) => a === b);

/** The same for paths, where only `**` goes past a slash. */
export const coversPath = (wide: string, narrow: string): boolean =>
  fits(wide.split('/'), narrow.split('/'), '**', (part, item) => item !== '**' && coversText(part, item));
