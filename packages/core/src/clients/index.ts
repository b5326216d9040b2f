import { aider } from './aider.ts';
import { amazonQ } from './amazon-q.ts';
import { amp } from './amp.ts';
import { antigravity } from './antigravity.ts';
import { augment } from './augment.ts';
import { claude } from './claude.ts';
import { cline } from './cline.ts';
import { codebuddy } from './codebuddy.ts';
import { codex } from './codex.ts';
import { continueDev } from './continue-dev.ts';
import { copilot } from './copilot.ts';
import { crush } from './crush.ts';
import { cursor } from './cursor.ts';
import { devin } from './devin.ts';
import { factory } from './factory.ts';
import { gemini } from './gemini.ts';
import { goose } from './goose.ts';
import { grok } from './grok.ts';
import { jcode } from './jcode.ts';
import { jetBrains } from './jetbrains.ts';
import { junie } from './junie.ts';
import { kilo } from './kilo.ts';
import { kiro } from './kiro.ts';
import { letta } from './letta.ts';
import { maki } from './maki.ts';
import { ohMyPi } from './oh-my-pi.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { qoder } from './qoder.ts';
import { qwen } from './qwen.ts';
import { roo } from './roo.ts';
import type { Client } from './shared/client.ts';
import { trae } from './trae.ts';
import { vibe } from './vibe.ts';
import { visualStudio } from './visual-studio.ts';
import { VS_CODE } from './vscode/index.ts';
import { warp } from './warp.ts';
import { windsurf } from './windsurf.ts';
import { zed } from './zed.ts';

/** Where several read one file, the first gives the launch's `resolved` form. */
export const CLIENTS: readonly Client[] = [
  claude,
  cursor,
  VS_CODE,
  gemini,
  qwen,
  codex,
  copilot,
  opencode,
  zed,
  crush,
  roo,
  continueDev,
  kiro,
  amazonQ,
  factory,
  visualStudio,
  windsurf,
  kilo,
  cline,
  warp,
  amp,
  junie,
  trae,
  grok,
  devin,
  antigravity,
  augment,
  pi,
  ohMyPi,
  jcode,
  vibe,
  goose,
  aider,
  qoder,
  codebuddy,
  letta,
  maki,
  jetBrains,
];
