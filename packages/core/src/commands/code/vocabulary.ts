// The calls that matter, across the languages that are read by their tokens. PowerShell's are in lower case.
import { setOf } from '../../model/helpers.ts';

export const DOWNLOADS =
  setOf(`fetch urlopen urlretrieve file_get_contents LWP iwr irm invoke-webrequest invoke-restmethod
  downloadstring downloaddata downloadfile`);
export const HTTP_LIBRARIES = setOf('http https axios requests httpx got undici urllib3 HTTP URI node:http node:https');
export const DECODES =
  setOf(`atob b64decode b32decode b85decode a85decode urlsafe_b64decode decodebytes unhexlify fromhex
  decompress inflateSync gunzipSync fromCharCode base64_decode decode_base64 decode64 gzinflate frombase64string`);
export const EVALUATES = setOf(
  'eval Function runInThisContext runInNewContext runInContext instance_eval iex invoke-expression',
);
export const STARTS =
  setOf(`exec execSync execFile execFileSync spawn spawnSync system popen Popen check_output check_call
  getoutput shell_exec passthru execa execvp execv`);
export const PROCESS_LIBRARIES = setOf('child_process node:child_process childProcess cp subprocess sp os');
export const READS = setOf(
  'readFile readFileSync createReadStream open read_text read_bytes copy copy2 copyfile copytree copyFileSync cpSync',
);
export const CONNECTS = setOf('connect createConnection create_connection fsockopen TCPSocket tcpclient');
