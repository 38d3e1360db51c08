import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { getPeerAddress, listen } from "./listen.ts";

/** Returns a server on which binding an IPv6 address fails with `code`. */
function createFailingServer(code) {
  const server = Object.assign(new EventEmitter(), {
    bound: undefined,
    listen({ host }) {
      queueMicrotask(() => {
        if (code && host.includes(":")) return server.emit("error", Object.assign(new Error(code), { code }));
        server.bound = host;
        server.emit("listening");
      });
      return server;
    },
  });
  return server;
}

test.each([
  [undefined, "::"],
  ["EAFNOSUPPORT", "0.0.0.0"],
  ["EADDRNOTAVAIL", "0.0.0.0"],
])("if binding IPv6 fails with %s, the wildcard address is %s", async (code, bound) => {
  const server = createFailingServer(code);
  await listen(server, "::", 8443);
  expect(server.bound).toBe(bound);
});

test.each([
  ["::", "EADDRINUSE"],
  ["::1", "EAFNOSUPPORT"],
])("%s does not fall back to IPv4 after %s", async (host, code) => {
  await expect(listen(createFailingServer(code), host, 8443)).rejects.toThrow(code);
});

test.each([
  ["::ffff:10.0.0.1", "10.0.0.1"],
  ["10.0.0.1", "10.0.0.1"],
  ["fd00::ffff:1", "fd00::ffff:1"],
  ["::ffff:1", "::ffff:1"],
  [undefined, undefined],
])("the peer %s is %s", (remoteAddress, address) => {
  expect(getPeerAddress({ remoteAddress })).toBe(address);
});
