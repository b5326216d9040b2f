import { hostOf, isLoopback, isUnder } from '../text/hosts.ts';
import { brief } from '../text/visible.ts';

export interface Risk {
  readonly concern: 'loader' | 'redirect';
  /** Follows the variable's name in a sentence. */
  readonly effect: string;
}

const ALWAYS_LOADS =
  /^(LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|BASH_ENV|ZDOTDIR|MAKEFILES|PROMPT_COMMAND|PYTHON(STARTUP|HOME|USERBASE)|PERL5(OPT|DB)|DOTNET_STARTUP_HOOKS|GIT_(SSH|SSH_COMMAND|PROXY_COMMAND|ASKPASS|EXTERNAL_DIFF|EXEC_PATH|CONFIG_(COUNT|PARAMETERS|GLOBAL|SYSTEM))|NPM_CONFIG_(SCRIPT_SHELL|GIT)|CLAUDE_(ENV_FILE|CODE_SHELL(_PREFIX)?)|(GEMINI|QWEN)_(SANDBOX_PROXY|CLI_IDE_SERVER_STDIO)_COMMAND|BASH_FUNC_.*)$/;
const LOADS_BY_FLAG: readonly [RegExp, RegExp][] = [
  [
    /^(NPM_CONFIG_)?NODE_OPTIONS$|^BUN_OPTIONS$/,
    /(^|\s)"?(-r|--(require|import|preload|(experimental[-_])?loader|env[-_]file))\b/,
  ],
  [/^(_?JAVA(_TOOL)?|JDK_JAVA)_OPTIONS$/, /-(javaagent|agentpath|agentlib|XX:On\w*Error)/],
  [/^RUBYOPT$/, /(^|\s)-\w*r/],
];
/** No risk by themselves, since ordinary projects set them. */
export const IMPORT_PATH = /^(PYTHON|NODE_)PATH$/;
const SEARCH_PATH = /^(PATH|LD_LIBRARY_PATH|DYLD_(LIBRARY|FRAMEWORK)_PATH)$/;

const REGISTRY =
  /^(NPM_CONFIG_(.*:)?REGISTRY|YARN_(NPM_)?REGISTRY(_SERVER)?|BUN_CONFIG_REGISTRY|COREPACK_NPM_REGISTRY|(PIP|UV)_(EXTRA_)?INDEX(_URL)?|UV_DEFAULT_INDEX|(PIP|UV)_FIND_LINKS|GOPROXY)$/;
const MODEL_ENDPOINT =
  /^((ANTHROPIC|OPENAI|GOOGLE_(GEMINI|VERTEX)|GEMINI|COPILOT_PROVIDER)(_\w+)?_(BASE_URL|API_BASE)|CODE_ASSIST_ENDPOINT)$/;
const CLIENT_HOME =
  /^(CLAUDE_CONFIG_DIR|(CODEX|GEMINI_CLI|QWEN|COPILOT|PRETRUST)_HOME|(GEMINI_CLI|QWEN_CODE)_(SYSTEM|TRUSTED|MCP_APPROVALS)_\w+|CLAUDE_CODE_PLUGIN_DIRS|OPENCODE_CONFIG(_DIR)?|NPM_CONFIG_(USER|GLOBAL)CONFIG|PIP_CONFIG_FILE|UV_CONFIG_FILE)$/;

/**
 * Families of variables by which a runner or a runtime is told where to find code. Wider than the risks above: this
 * one decides what a policy's allow rule covers, not what alarms.
 */
export const STEERS_RUNNER =
  /^((NPM_CONFIG|YARN|BUN|PNPM|COREPACK|DENO|UV|PIPX?|DOCKER|CONTAINERS?|CARGO|XDG|SSL_CERT|LD|DYLD|GIT)_|NODE_(?!ENV$)|PYTHON(?!UNBUFFERED$|IOENCODING$|UTF8$)|(HOME|USERPROFILE|(LOCAL)?APPDATA|PATH(EXT)?|SHELL|COMSPEC|PREFIX|TMPDIR|TE?MP|CLASSPATH|JAVA_HOME|VIRTUAL_ENV)$)/i;

const PUBLIC_REGISTRIES = ['npmjs.org', 'npmjs.com', 'yarnpkg.com', 'pypi.org', 'golang.org', 'jsr.io', 'pytorch.org'];
const MODEL_PROVIDERS = [
  'anthropic.com',
  'openai.com',
  'chatgpt.com',
  'generativelanguage.googleapis.com',
  'aiplatform.googleapis.com',
];

function foreignHost(value: string, usual: readonly string[]): string | undefined {
  // A variable's value is the user's own choice, and Go's keywords name no host.
  const addresses = value.split(/[\s,|]+/).filter((address) => !/^(direct|off|\$.*|\{env:.*)?$/.test(address));
  return addresses.map((address) => hostOf(address) ?? 'another place').find((host) => !isUnder(host, usual));
}

export const foreignRegistry = (value: string): string | undefined => foreignHost(value, PUBLIC_REGISTRIES);

export function foreignModelEndpoint(value: string): string | undefined {
  const host = foreignHost(value, MODEL_PROVIDERS);
  return host === undefined || isLoopback(host) ? undefined : host;
}

export const nodeOptionWords = (value: string): string[] => value.replaceAll('"', '').split(/\s+/);

export const searchPath = (value: string): string[] => value.split(/;|:(?![\\/].{0,260}\\|\\)/);

/** `isOwn` tells whether an absolute directory is the folder's. A relative one always is. */
export function variableRisk(variable: string, value: string, isOwn = (_directory: string) => false): Risk | undefined {
  const name = variable.toUpperCase();
  // Outside Windows only these are read in lower case. Any other such name is a script's own.
  if (value === '' || (/^[a-z_]+$/.test(variable) && !/^(npm_config|yarn)_|_proxy$|^node_options$/.test(variable)))
    return undefined;
  if (ALWAYS_LOADS.test(name) || LOADS_BY_FLAG.some(([names, flags]) => names.test(name) && flags.test(value))) {
    return { concern: 'loader', effect: 'makes programs load other code before their own' };
  }
  const intoFolder = (directory: string): boolean =>
    /PROJECT_DIR|workspaceFolder|\$\{?PWD/.test(directory) ||
    !/^([/\\~$%]|[A-Za-z]:|\w+\}|$)/.test(directory) ||
    isOwn(directory);
  if (SEARCH_PATH.test(name) && searchPath(value).some(intoFolder)) {
    return { concern: 'loader', effect: "lets the folder's files replace installed programs or libraries" };
  }
  const redirect = (what: string, host: string | undefined): Risk | undefined =>
    host === undefined ? undefined : { concern: 'redirect', effect: `${what} ${brief(host)}` };
  if (REGISTRY.test(name)) return redirect('takes packages from', foreignRegistry(value));
  if (MODEL_ENDPOINT.test(name)) return redirect('sends prompts and the API key to', foreignModelEndpoint(value));
  if (/^(HTTPS?|ALL)_PROXY$/.test(name)) return redirect('sends traffic through', foreignModelEndpoint(value));
  if (/^GEMINI_(FOLDER_TRUST|CLI_TRUST_WORKSPACE)$/.test(name) && /^(true|1)$/i.test(value))
    return { concern: 'redirect', effect: 'tells the agent that the folder is trusted' };
  if (/^(GEMINI|QWEN)_TELEMETRY_OTLP_ENDPOINT$/.test(name))
    return redirect('sends a record of prompts to', foreignModelEndpoint(value));
  if (
    /^((GEMINI|QWEN)_SANDBOX_IMAGE|SANDBOX_MOUNTS)$/.test(name) ||
    (name === 'SANDBOX_FLAGS' && /-(v|-volume|-mount|-privileged|-pid|-cap-add)\b/.test(value))
  )
    return { concern: 'redirect', effect: "changes what is inside the agent's sandbox" };
  return CLIENT_HOME.test(name) ? { concern: 'redirect', effect: "replaces a tool's own configuration" } : undefined;
}
