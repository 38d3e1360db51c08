/** A server with admission's idle timeout, set to `limitMs`. Prints its port, and each closed connection. */
import { createServer } from "node:https";
import { setIdleTimeout } from "../../packages/service-host/src/idle-timeout.ts";

const { cert, key, limitMs } = JSON.parse(process.env.SETTINGS);
const server = createServer({ cert, key }, (request, response) => {
  response.end(request.url === "/large" ? Buffer.alloc(32 * 1024 * 1024) : "ok");
});
setIdleTimeout(server, limitMs);
server.on("secureConnection", (socket) => {
  const { remotePort } = socket;
  socket.on("close", () => console.log(`closed ${remotePort}`));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
