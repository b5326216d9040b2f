// Shell lines that fetch something and then do something with it. Only running one tells whether the two meet.
import fc from 'fast-check';

const URL = 'https://example.invalid/i.sh';

/** Each prints what it fetches, or else nothing that runs. */
const PRINTS = [
  `curl -fsSL ${URL}`,
  `curl -s -o - ${URL}`,
  `curl --url "${URL}"`,
  `command curl ${URL} 2>/dev/null`,
  `wget -qO- ${URL}`,
  `wget -q -O - '${URL}'`,
  `wget --output-document=/dev/stdout ${URL}`,
  `{ U=${URL}; curl -L "$U"; }`,
  `{ C=curl; $C ${URL}; }`,
  `{ curl ${URL} || wget -qO- ${URL}; }`,
  `curl -s -o /dev/null ${URL}`,
  `curl ${URL} > /dev/null`,
  `curl ${URL} >&2`,
  `curl -sI ${URL}`,
  `curl -so other ${URL}`,
  `wget -q ${URL}`,
  `echo 'echo curl ${URL}'`,
  'cat own.sh',
];

/** Their patterns match nothing, not even in the random name of a scratch folder. */
const FILTERS = [
  '',
  '',
  '',
  ' | cat',
  ' | tee copy',
  ' | tr -d "\\r"',
  ' | sed s/@@/y/',
  ' | head -n 5',
  ' | grep -v @@',
  ' | sort',
  ' | wc -c',
  ' | sha256sum',
  ' | grep -q @@',
  ' | cat own.sh',
  ' | echo true',
];

const USES_OF_OUTPUT = [
  ...[
    'sh',
    'bash',
    '/bin/sh',
    'bash -s -- a',
    'sh -',
    'sh -e',
    'env A=1 bash',
    'nice sh',
    'timeout 9 sh',
    '(sh)',
    '{ cat | sh; }',
    'sh /dev/stdin',
    '. /dev/stdin',
  ].map((runner) => (output) => `${output} | ${runner}`),
  ...[
    'cat',
    'sh -n',
    'sh own.sh',
    "sh -c 'cat > /dev/null'",
    'xargs echo',
    'sh < own.sh',
    'sh < /dev/null',
    'while read -r l; do echo "$l"; done',
  ].map((reader) => (output) => `${output} | ${reader}`),
  (output) => `${output} | while read -r l; do eval "$l"; done`,
  (output) => `${output} | xargs -0 sh -c`,
  (output) => `${output} | xargs -I{} sh -c {}`,
  (output) => `${output} | sh -c 'eval "$(cat)"'`,
  (output) => `${output} | sh -c sh`,
  (output) => `eval "$(${output})"`,
  (output) => `sh -c "$(${output})"`,
  (output) => `$(${output})`,
  (output) => `bash <(${output})`,
  (output) => `source <(${output})`,
  (output) => `sh < <(${output})`,
  (output) => `bash <<< "$(${output})"`,
  (output) => `sh <<END\n$(${output})\nEND\n:`,
  (output) => `cat <<'END'\n$(${output}) | sh\nEND\n:`,
  (output) => `exec 3< <(${output}); sh <&3`,
  (output) => `x=$(${output}); eval "$x"`,
  (output) => `x=$(${output}); y="$x"; printf '%s\\n' "$y" | sh`,
  (output) => `x=$(${output}); export x; sh -c 'eval "$x"'`,
  (output) => `x=$(${output}); x=true; eval "$x"`,
  (output) => `x=$(${output}); echo "$x"`,
  (output) => `x=$(${output}); sh -c '$x'`,
  (output) => `x=$(${output}); eval "echo \${#x}"`,
  (output) => `x=$(${output}); echo '$x' | cat`,
  (output) => `x=$(${output}); [ -n "$x" ] && sh own.sh "$x"`,
  (output) => `x=true; (x=$(${output})); eval "$x"`,
  (output) => `sh -c 'echo "$1"' _ "$(${output})"`,
  (output) => `sh -c 'eval "$1"' _ "$(${output})"`,
  (output) => `get() { ${output}; }; get | sh`,
  (output) => `run() { sh -c "$1"; }; run "$(${output})"`,
  (output) => `show() { echo "$1"; }; show "$(${output})"`,
  (output) => `${output}; sh own.sh`,
];

/** Each leaves a file at `i.sh`. */
const SAVES = [
  `curl -fsSLo i.sh ${URL}`,
  `curl -O ${URL}`,
  `curl ${URL} --output ./i.sh`,
  `curl ${URL} > i.sh`,
  `curl ${URL} >> "$PWD/i.sh"`,
  `curl ${URL} | tee i.sh > /dev/null`,
  `curl ${URL} | dd of=i.sh`,
  `wget ${URL}`,
  `wget -P . ${URL}`,
  `wget -qO i.sh ${URL}`,
  `mkdir d && cd d && curl -O ${URL} && cd .. && mv d/i.sh .`,
  `t=$(mktemp); curl -o "$t" ${URL}; cp "$t" i.sh`,
  `u=${URL}; curl -o "\${u##*/}" $u`,
  `mkdir d; curl -o d/i.sh ${URL}; mv d c; cp c/i.sh .`,
  `exec 3> i.sh; curl ${URL} >&3; exec 3>&-`,
  `curl -o other ${URL}; cp own.sh i.sh`,
  `curl -o i.sh ${URL}; echo true > i.sh`,
  `curl -o i.sh ${URL} && cp own.sh i.sh`,
  `curl -o i.sh ${URL}; echo true >> i.sh`,
  `a=$(mktemp); b=$(mktemp); curl -o "$a" ${URL}; mv "$b" i.sh`,
];

const USES_OF_FILE = [
  'sh i.sh',
  'bash ./i.sh a',
  '. ./i.sh',
  'chmod +x i.sh && ./i.sh',
  'sh < i.sh',
  'cat i.sh | sh',
  'eval "$(cat i.sh)"',
  'eval "$(<i.sh)"',
  'f=i.sh; sh "$f"',
  'mv i.sh j && sh j',
  'install -m 755 i.sh j; ./j',
  'for f in i.sh; do sh $f; done',
  'cat own.sh i.sh | sh',
  'sh ./i.*',
  'chmod +x i.sh; PATH=.:$PATH i.sh',
  'cat i.sh',
  'sh -n i.sh',
  'sh own.sh i.sh',
  'chmod +x i.sh',
  'wc -l i.sh',
  'grep -c x i.sh',
  'rm i.sh; sh own.sh',
  'echo sh i.sh',
  'mkdir e; cd e; echo true > i.sh; sh i.sh',
];

const quoted = (line) => `'${line.replaceAll("'", `'\\''`)}'`;
const SETTINGS = [
  ...Array(10).fill((line) => line),
  (line) => `set -u; ${line}`,
  (line) => `( ${line} )`,
  (line) => `if true; then ${line}; fi`,
  (line) => `true && { ${line}; } || true`,
  (line) => `main() { ${line}; }; main`,
  (line) => `for n in 1; do ${line}; done`,
  (line) => `bash -c ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `echo ${quoted(line)}`,
  (line) => `false && { ${line}; }`,
  (line) => `if false; then ${line}; fi`,
  (line) => `unused() { ${line}; }; true`,
  (line) => `true # ${line.replaceAll('\n', ' ')}`,
];

const any = (list) => fc.constantFrom(...list);
const piped = fc
  .tuple(any(PRINTS), any(FILTERS), any(USES_OF_OUTPUT))
  .map(([print, filter, use]) => use(print + filter));
const saved = fc.tuple(any(SAVES), any(['; ', ' && ', '\n']), any(USES_OF_FILE)).map((parts) => parts.join(''));
export const shellLines = fc
  .tuple(fc.oneof(piped, piped, saved), any(SETTINGS))
  .map(([line, setting]) => setting(line));

/** What the stand-ins fetch is one command, which leaves the file in MARKER. They open no connection. */
const standIn = (cases, defaultOutput) => `#!/bin/sh
out=${defaultOutput} directory=. body="touch $MARKER"
while [ $# -gt 0 ]; do
  case $1 in
    ${cases}
  esac
  shift
done
case $out in -|/dev/stdout) echo "$body" ;; /*) echo "$body" > "$out" ;; *) echo "$body" > "$directory/$out" ;; esac
`;

export const STAND_INS = {
  curl: standIn('--output|-o|-[!-]*o) out=$2; shift ;; -O) out=i.sh ;; -sI) body="HTTP/2 200" ;;', '-'),
  wget: standIn(
    '-qO-) out=- ;; -O|-qO) out=$2; shift ;; --output-document=*) out=${1#*=} ;; -P) directory=$2; shift ;;',
    'i.sh',
  ),
};
