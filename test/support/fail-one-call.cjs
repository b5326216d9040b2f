// Preloaded into the CLI, it makes one function of `fs` fail for some paths, as a bad disk or a closed directory does.
const fs = require('node:fs');

const { FAILING_CALLS = '', FAILING_PATHS = '' } = process.env;
for (const syscall of FAILING_CALLS.split(' ')) {
  const real = fs[syscall];
  fs[syscall] = (file, ...rest) => {
    if (!new RegExp(FAILING_PATHS).test(String(file))) return real(file, ...rest);
    if (syscall === 'existsSync') return false;
    throw Object.assign(new Error(`EIO: i/o error, ${syscall} '${file}'`), { code: 'EIO', syscall });
  };
}
