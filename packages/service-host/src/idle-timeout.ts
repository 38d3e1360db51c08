import type { Server } from "node:https";
import type { Socket } from "node:net";

/** A connection may exceed its timeout by up to two check intervals. */
const CHECKS_PER_TIMEOUT = 24;

/**
 * Closes each connection that has transferred no bytes for `timeoutMs`, whether the client sends no request or reads no
 * response. The server's own timeouts create two timers per request, which cost more than evaluating the request.
 */
export function setIdleTimeout(server: Server, timeoutMs: number): void {
  const activityBySocket = new Map<Socket, { bytes: number; idleCheckCount: number }>();
  server.keepAliveTimeout = 0;
  server.on("secureConnection", (socket) => {
    activityBySocket.set(socket, { bytes: 0, idleCheckCount: 0 });
    socket.once("close", () => activityBySocket.delete(socket));
  });
  const timer = setInterval(() => {
    for (const [socket, last] of activityBySocket) {
      const bytes = socket.bytesRead + socket.bytesWritten;
      if (bytes !== last.bytes) activityBySocket.set(socket, { bytes, idleCheckCount: 0 });
      else if (++last.idleCheckCount > CHECKS_PER_TIMEOUT) socket.destroy();
    }
  }, timeoutMs / CHECKS_PER_TIMEOUT).unref();
  server.once("close", () => clearInterval(timer));
}
