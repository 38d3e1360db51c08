import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:net";

export const loopback = "127.0.0.1";

// Below the ephemeral port range, so a port stays free while its process restarts.
const FIRST_PORT = 12_000;
const BLOCK_SIZE = 200;
const BLOCK_COUNT = 100;

/** Allocates free loopback ports from a block. Listening on the block's first port locks it against other sandboxes. */
export class PortAllocator {
  readonly #locks: Server[] = [];
  #next = 0;
  #end = 0;
  #queue: Promise<unknown> = Promise.resolve();

  take(): Promise<number> {
    const port = this.#queue.then(() => this.#findFreePort());
    this.#queue = port;
    return port;
  }

  close(): void {
    for (const lock of this.#locks) lock.close();
  }

  async #findFreePort(): Promise<number> {
    for (let attempt = 0; attempt < 10 * BLOCK_COUNT; attempt++) {
      const needsBlock = this.#next === this.#end;
      const port = needsBlock ? FIRST_PORT + randomInt(BLOCK_COUNT) * BLOCK_SIZE : this.#next++;
      const server = await tryListen(port);
      if (!server) continue;
      if (!needsBlock) {
        await once(server.close(), "close");
        return port;
      }
      this.#locks.push(server.unref());
      this.#next = port + 1;
      this.#end = port + BLOCK_SIZE;
    }
    throw new Error(`No port is free on ${loopback} from ${FIRST_PORT} to ${FIRST_PORT + BLOCK_COUNT * BLOCK_SIZE}.`);
  }
}

function tryListen(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(port, loopback);
  return once(server, "listening").then(
    () => server,
    () => undefined,
  );
}
