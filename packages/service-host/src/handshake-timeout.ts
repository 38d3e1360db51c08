import type { Server } from "node:https";
import type { Socket } from "node:net";

/**
 * Disables the server's own timeout, which 0 would set to its default. Deno retains that timer, and with it the socket,
 * after a failed handshake: 17 KB each, so a gigabyte at the maximum failure rate.
 */
export const NO_HANDSHAKE_TIMEOUT = -1;

/** Closes each connection to `server` that has not finished its TLS handshake within `timeoutMs`. */
export function setHandshakeTimeout(server: Server, timeoutMs: number): void {
  // The socket that finishes a handshake is a different object from the one that was accepted.
  const timers = new Map<string, NodeJS.Timeout>();
  const getSocketKey = ({ localAddress, remoteAddress, remotePort }: Socket): string =>
    `${localAddress} ${remoteAddress} ${remotePort}`;
  const cancelTimer = (key: string, timer = timers.get(key)): void => {
    clearTimeout(timer);
    if (timers.get(key) === timer) timers.delete(key);
  };

  server.on("connection", (socket: Socket) => {
    const key = getSocketKey(socket);
    const timer = setTimeout(() => socket.destroy(), timeoutMs);
    timers.set(key, timer);
    socket.once("close", () => cancelTimer(key, timer));
  });
  server.prependListener("secureConnection", (socket) => cancelTimer(getSocketKey(socket)));
}
