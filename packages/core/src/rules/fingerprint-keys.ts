// A fingerprint hashes one of these keys, never the message, so that a message can be improved. Policies and stores
// hold fingerprints, so a key must never change. The keys read like messages because version 0.1 hashed its messages.

/** Some keys take a phrase from a client or a parser. One that has been reworded is listed here with its first wording. */
const REWORDED = [
  ["the folder's files replace installed", "the folder's files stand in for installed"],
  ['not valid shell with its Windows line endings', 'not valid shell'],
] as const;

/** Version 0.1 did not say what is wrong with a YAML file. */
const YAML_CAUSE = /(?<=not valid YAML) \([^()]*\)/;

const phrase = (text: string): string =>
  REWORDED.reduce((key, [now, first]) => key.replace(now, first), text.replace(YAML_CAUSE, ''));

export const KEY = {
  phrase,
  advisory: (id: string) => `is listed in ${id}`,
  expired: (list: string, date: string) => `had a rule in ${list} until ${date}`,
  agentHook: (isCommand: boolean, target: string) => `${isCommand ? 'runs' : 'posts to'} ${target}`,
  asksForSecrets: (sentence: string) => `asks the model for secrets: ${sentence}`,
  changesSetUp: (what: string) => `changes ${what}`,
  lookalikeHost: (host: string) => `connects to ${host}`,
  sends: (what: string, host: string) => `sends ${what} to ${host}`,
  changed: (parts: string) => `has changed since you allowed it${parts && `: ${parts}`}`,
  containerCredentials: (path: string) => `gives a container your credentials in ${path}`,
  containerMount: (path: string) => `gives a container all of ${path}`,
  containerOption: (option: string) => `starts a container with ${option}, which lets it control your machine`,
  containerSocket: 'gives a container the Docker socket, which lets it control your machine',
  credentialFile: (file: string) => `reads your credentials in ${file}`,
  credentialToHost: (name: string, host: string) =>
    `sends your ${name === '*' ? 'whole environment' : name} to ${host}`,
  cutShort: (cause: string) => `cannot be followed to its end: ${phrase(cause)}`,
  damagedDecision: (file: string) => `counts as unreviewed, because your decision in ${file} cannot be read`,
  decodeAndRun: 'decodes hidden code and runs it',
  disguisedScript: (file: string) => `runs ${file} as code`,
  downloadAndRun: (host: string) => `downloads a script${host && ` from ${host}`} and runs it`,
  gitHook: 'makes git run a script that came with the repository',
  gitKey: (command: string) => `makes git run \`${command}\``,
  givenPath: (path: string) => `is given all of ${path}`,
  hiddenCharacter: (code: string) => `holds a hidden character, U+${code}`,
  hidesFromUser: (sentence: string) => `tells the model to hide something: ${sentence}`,
  hookManager: (name: string) => `hands over to ${name}`,
  inlineCode: (program: string) => `runs a ${program} program that is written into the config`,
  literalCredential: 'holds a credential in plain text',
  missingScript: (file: string) => `runs ${file}, which does not exist yet`,
  obfuscatedScript: (file: string) => `runs the obfuscated ${file}`,
  overrides: (sentence: string) => `tells the model to drop its rules: ${sentence}`,
  padding: 'is padded with blanks that push the rest out of view',
  plantedProgram: 'would be taken for an installed program',
  plainHttp: (host: string) => `connects to ${host} without encryption`,
  policy: (isDenied: boolean, isEnforced: boolean) =>
    `is ${isDenied ? 'denied by' : 'not on the allow list of'} your organisation's policy${isEnforced ? '' : ', which only reports for now'}`,
  registry: (host: string) => `takes packages from ${host}`,
  repoProject: (tool: string) => `runs the folder's own project with ${tool}`,
  repoScript: (file: string) => `runs the folder's own ${file}`,
  reverseShell: (host = 'another machine') => `lets ${host} run commands on yours`,
  shellWrapper: (shell: string) => `starts through ${shell}`,
  startsOnOpen: 'starts by itself, with no chat or command',
  steersOtherTool: (sentence: string) => `gives orders about another tool: ${sentence}`,
  toolChanged: 'has changed since you pinned it',
  toolNameTaken: (servers: string) => `has the name of a tool that you pinned for ${servers}`,
  unknownEffect: (reason: string) => `cannot be judged in full, because ${phrase(reason)}`,
  unpinned: (noun: string, spec: string) => `runs whichever version of the ${noun} ${spec} is newest`,
  unreadable: (cause: string) => `This cannot be read in full: ${phrase(cause)}.`,
  unverifiedRelease: (host: string) => `runs a release from ${host}`,
  wrongType: (field: string) => `has the wrong type of value in ${field}`,
  variable: (name: string, effect: string) => `sets ${name}, which ${phrase(effect)}`,
};
