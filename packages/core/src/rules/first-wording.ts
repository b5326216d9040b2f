// Some keys take a phrase from a client or a parser. A key must never change, so it takes the phrase as it first was.

const REWORDED = [
  ["the folder's files replace installed", "the folder's files stand in for installed"],
  ['not valid shell with its Windows line endings', 'not valid shell'],
] as const;

/** Version 0.1 did not say what is wrong with a YAML file. */
const YAML_CAUSE = /(?<=not valid YAML) \([^()]*\)/;

export const firstWording = (text: string): string =>
  REWORDED.reduce((key, [now, first]) => key.replace(now, first), text.replace(YAML_CAUSE, ''));
