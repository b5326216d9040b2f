import { sha256 } from '../../model/sha256.ts';
import { mask } from '../../text/masking.ts';
import { findSecrets } from '../../text/secrets.ts';

/** The key for a command that has no name: it holds when the command moves within its file. */
export const keyOfText = (text: string): string => sha256(mask(text, findSecrets(text))).slice(0, 12);
