import {fstatSync, writeFileSync} from 'node:fs';

/**
 * Where stdout is a file, Node writes each chunk once and ignores how much of it fitted, so a disk that fills would cut
 * the report short with no error. `writeFileSync` goes on until it is done or fails.
 */
export function writeOutputWhole(): void {
  const {stdout} = process;
  if (!fstatSync(stdout.fd).isFile()) return;
  stdout._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stdout.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}
