/** Such text needs none of the Unicode tables, and an expression that uses them takes long to compile. */
export const isPrintableAscii = (text: string): boolean => !/[^ -~]/.test(text);

/** Names are matched as macOS and Windows match them, on every system: the folder may be opened there next. */
export const foldCase = (name: string): string =>
  (isPrintableAscii(name) ? name : name.normalize('NFKC').toUpperCase()).toLowerCase();
