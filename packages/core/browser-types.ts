// For tsconfig.browser.json, which checks the core without Node's types.

/** Stands in for the types of `dotenv`, which would load Node's. */
export declare function parse(text: string, options: { fast: boolean }): Record<string, string>;

// @ts-expect-error If another dependency loads Node's types, the check proves nothing, and fails here.
export type NoNode = typeof process;
