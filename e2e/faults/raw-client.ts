import { once } from "node:events";
import net from "node:net";
import tls from "node:tls";

export interface RawOptions {
  /** If set, the connection uses TLS and trusts this CA. */
  ca?: string | undefined;
  /** What follows the bytes: the end of the connection, silence, or one more byte every half second. */
  after: "end" | "wait" | "trickle";
}

/** Sends `bytes` to a loopback `port`. Returns the HTTP status, or "closed" if the server closed without a response. */
export async function sendRaw(port: number, bytes: string | Buffer, options: RawOptions): Promise<number | "closed"> {
  const address = { host: "127.0.0.1", port };
  const socket = options.ca ? tls.connect({ ...address, ca: options.ca }) : net.connect(address);
  await once(socket, options.ca ? "secureConnect" : "connect");
  const trickle = setInterval(() => options.after === "trickle" && socket.write("a"), 500);
  try {
    return await new Promise((resolve, reject) => {
      const timeoutTimer = setTimeout(() => reject(new Error("no response and no close within 40 s")), 40_000);
      socket.on("error", () => {});
      socket.on("data", (data) => resolve(Number(/^HTTP\/1\.[01] (\d+)/.exec(String(data))?.[1]) || "closed"));
      socket.on("close", () => {
        clearTimeout(timeoutTimer);
        resolve("closed");
      });
      socket[options.after === "end" ? "end" : "write"](bytes);
    });
  } finally {
    clearInterval(trickle);
    socket.destroy();
  }
}
