export type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Reads at least the first `length` bytes, if there are that many. `whole` still yields every byte. */
export async function peek(bytes: Bytes, length: number): Promise<{head: Buffer; whole: Bytes}> {
  const rest = (async function* () {
    yield* bytes;
  })();
  const chunks: Buffer[] = [];
  for (let size = 0; size < length;) {
    const next = await rest.next();
    if (next.done) break;
    chunks.push(Buffer.from(next.value));
    size += next.value.length;
  }
  const head = Buffer.concat(chunks);
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return();
    }
  }
  return {head, whole: whole()};
}
