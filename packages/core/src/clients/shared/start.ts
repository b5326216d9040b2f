// How a terminal agent is started with only the allowed part of a project. These are plans: nothing here writes a file.

import type { Folder } from '../../model/folder.ts';
import type { Launch, Setting } from '../../model/launch.ts';
import type { Json, Node } from '../../model/tree.ts';

export interface Start {
  /** The arguments, joined by spaces, with which it was seen to start nothing of a project's. */
  readonly startsNothing?: RegExp;
  /** The variables that it sets for the model's commands. */
  readonly marks?: readonly string[];
  /** What its arguments say about the folder and the configs that it will use. */
  readonly placeOf?: (args: readonly string[], here: Folder, userDirectory: string) => Place;
  /** An argument with which it starts a server that has been switched off. */
  readonly undoes?: RegExp;
  /** It is held through a stand-in for the user's directory. */
  readonly hasStandIn?: boolean;
  readonly hold?: (session: Session) => Hold | Promise<Hold>;
}

export interface Place {
  /** It moves there before it reads anything. */
  readonly directory?: string | undefined;
  /** It loads from these too: only their skills and agents, or all of their configs. */
  readonly promptsFrom?: readonly string[];
  readonly configsFrom?: readonly string[];
  /** More configs, each with the project path whose format it has. A value that names no file is inline text. */
  readonly files?: readonly (readonly [file: string, format: string])[];
  /** The argument that leads to a folder which cannot be checked beforehand. */
  readonly unknown?: string | undefined;
  /** The same for a new work tree, which is safe only if the agent is held and has nothing of the project's to run. */
  readonly worktree?: string | undefined;
}

export interface Handler {
  readonly event: string;
  readonly matcher: string;
  readonly group: Node;
  /** The group itself, where that is flat. */
  readonly handler: Node;
  /** The positions of the group in its event, and of the handler in its group. */
  readonly indexes: readonly [number, number];
}

export type DeclaredHook = Handler & { readonly subject: Launch };

export interface Gated {
  readonly subject: Launch | Setting;
  readonly isAllowed: boolean;
}

export interface Session {
  /** The folder as the agent's arguments spell it, which may be through a link. */
  readonly typedRoot: string;
  readonly here: Folder;
  readonly args: readonly string[];
  /** All that the agent would start here. */
  readonly gated: readonly Gated[];
  /** What the user's own configs start here. */
  readonly own: readonly Launch[];
  /** Pretrust's own directory for this agent and this folder, and the store around it. */
  readonly directory: string;
  readonly store: string;
  readonly userDirectory: string;
  /** A sentence about what is switched off, if anything is. */
  readonly notice: string | undefined;
  /** The same directory in the main work tree, which outside a linked one is that directory itself. */
  inMainWorktree(directory: string): string;
  /** Whether a file lies in a checkout that did not bring it. */
  isUntracked(file: string): boolean;
  /** Whether the client's own settings trust the folder. */
  isTrusted(): boolean;
  /** A shell line that checks a launch again and then runs `line`. */
  checkedLine(launch: Launch, line: string): string;
  /** The same for a program with its arguments, which runs in the agent's folder and gets `env` as well. */
  checkedWords(launch: Launch, words: readonly string[], env?: Readonly<Record<string, string>>): string[];
  /** What the installed client prints away from any project. */
  ask(question: Question): Promise<string>;
}

export interface Question {
  readonly args: readonly string[];
  /** Its input stays open until it has answered: a server that sees the end first may stop without an answer. */
  readonly request?: { readonly text: string; readonly isAnswered: (output: string) => boolean };
  /** A good answer is kept for the next start. */
  readonly isGood: (answer: string) => boolean;
  /** The variable that is to name a directory with these files. */
  readonly home?: readonly [variable: string, files: Readonly<Record<string, string>>];
}

export interface Home {
  readonly at: string;
  readonly settings: Json;
  /** The file in which the client saves paths, which must not go on naming the stand-in. */
  readonly savesPathsIn: string;
}

export interface Hold {
  /** What it has switched off. */
  readonly without: readonly Gated[];
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Everything below the session's `config` directory, apart from the next two, which the client writes to as well. */
  readonly files?: ReadonlyMap<string, string | { readonly linkTo: string }>;
  /** Settings at this path below `config`. What the client saves in them is kept for its next start in this folder. */
  readonly local?: { readonly at: string; readonly settings: Json };
  /** A stand-in for the user's directory, at this path below `config`, whose settings gain these lists and tables. */
  readonly home?: Home;
}

/** The message completes "because". */
export class CannotHold extends Error {}
