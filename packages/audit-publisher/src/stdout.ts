declare const Deno: { stdout: { writable: WritableStream<Uint8Array> } };

type Write = (text: string) => Promise<void>;

const EVENTS_PER_WRITE = 256;

/** Standard output can have only one writer on Deno. */
let sharedWrite: Write | undefined;

/** Returns a function that writes to standard output in order, and resolves once the text is written. */
export function openStdout(): Write {
  sharedWrite ??= createWriter();
  return sharedWrite;
}

/** Writes one event a line, in chunks, so that a full buffer is never copied whole. */
export async function printEvents(events: readonly { readonly payload: string }[]): Promise<void> {
  for (let start = 0; start < events.length; start += EVENTS_PER_WRITE) {
    const chunk = events.slice(start, start + EVENTS_PER_WRITE);
    await openStdout()(chunk.map(({ payload }) => `${payload}\n`).join(""));
  }
}

function createWriter(): Write {
  // On Deno, `process.stdout` stops the whole process while its pipe is full.
  if ("Deno" in globalThis) {
    const writer = Deno.stdout.writable.getWriter();
    return coalesceWrites((text) => writer.write(Buffer.from(text)));
  }
  // Each write's callback gets the error.
  process.stdout.on("error", () => {});
  return coalesceWrites(
    (text) => new Promise((resolve, reject) => process.stdout.write(text, (err) => (err ? reject(err) : resolve()))),
  );
}

/** Returns a function that combines all text received during one `write` into the next. */
function coalesceWrites(write: Write): Write {
  let pendingChunks: string[] = [];
  let next: Promise<void> = Promise.resolve();
  const flush = (): Promise<void> => {
    const text = pendingChunks.join("");
    pendingChunks = [];
    return write(text);
  };
  return (text) => {
    if (pendingChunks.push(text) === 1) next = next.then(flush, flush);
    return next;
  };
}
