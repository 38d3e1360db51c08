import { expect, test } from "vitest";
import { expandVariables, rewriteForHost } from "./localize.ts";

const view = {
  root: "/tmp/a $& b/data",
  mountPaths: ["/data", "/etc/classgate/bus"],
  ownPort: (port) => port + 10_000,
  peerPorts: (service, index, port) => (service !== "nats" ? [] : index === undefined ? [1, 2] : [port + index]),
};

test.each([
  ['store_dir: "/data"', `store_dir: "${view.root}/data"`],
  ["--allow-read=/etc/classgate/bus,/data/x", `--allow-read=${view.root}/etc/classgate/bus,${view.root}/data/x`],
  ["/database /etc/classgate /app/data", "/database /etc/classgate /app/data"],
  ["http://127.0.0.1:9/data", "http://127.0.0.1:9/data"],
  ["0.0.0.0", "127.0.0.1"],
  ['listen: "0.0.0.0:4222"', 'listen: "127.0.0.1:14222"'],
  ["::", "127.0.0.1"],
  ['listen: "[::]:4222"', 'listen: "127.0.0.1:14222"'],
  ['http: ":8222"', 'http: "127.0.0.1:18222"'],
  ["2001:db8::1", "2001:db8::1"],
  ["10.0.0.0/8", "10.0.0.0/8"],
  ["tls://classgate-nats.classgate.svc:4222", "tls://127.0.0.1:1,tls://127.0.0.1:2"],
  ["tls://classgate-nats-0.classgate-nats-peers.classgate.svc:6222", "tls://localhost:6222"],
  ["tls://classgate-nats-2.classgate-nats-peers.classgate.svc:6222", "tls://localhost:6224"],
])("%s is rewritten for the host", (text, expected) => {
  expect(rewriteForHost(text, view)).toBe(expected);
});

test.each([
  ["$(A)/$(B)", "one/$(B)"],
  ["$$(A) $$ $", "$(A) $ $"],
])("%s expands as in Kubernetes", (text, expected) => {
  expect(expandVariables(text, new Map([["A", "one"]]))).toBe(expected);
});
