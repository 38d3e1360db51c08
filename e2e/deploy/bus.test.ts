/** @module-tag long */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { promisify } from "node:util";
import { getSinkDurableName, sinkNames } from "@classgate/audit-events";
import { createBusSink } from "@classgate/audit-publisher";
import { createCa, issueCertificate } from "@classgate/pki";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createGapDraft, createTestService } from "../../packages/audit-publisher/src/testing.ts";
import { connectBusAs, readStoredEvents } from "../harness/audit.ts";
import { busIdentities, type Sandbox, startTestSandbox, waitUntil } from "../harness/mod.ts";

// No service runs. The test has every identity, and its responders reply to any reply subject, so every denial here
// comes from the chart's configuration alone.

const streams = {
  watcher: { name: "CLASSGATE_CHANGES", subjects: ["classgate.change.>"] },
  "policy-cache": { name: "KV_classgate", subjects: ["$KV.classgate.>"] },
  audit: { name: "CLASSGATE_AUDIT", subjects: ["classgate.audit.>"] },
};
const writers = {
  "classgate.change.forged": ["watcher"],
  "$KV.classgate.forged": ["policy-cache"],
  "classgate.audit.policy.forged": ["policy-cache"],
  "classgate.audit.decision.forged": ["admission"],
  "classgate.audit.gap.forged": ["policy-cache", "admission", "audit"],
};
const readers = {
  CLASSGATE_CHANGES: ["policy-cache"],
  KV_classgate: ["admission", "catalog", "audit"],
  CLASSGATE_AUDIT: ["subscriber"],
};
const responders = {
  "classgate.read": "watcher",
  "classgate.lookup": "policy-cache",
  "classgate.edit": "policy-cache",
};
const callers = {
  "classgate.read": ["policy-cache"],
  "classgate.lookup": ["admission", "catalog"],
  "classgate.edit": ["admission"],
};

const ownAccountOptions = { checkAPI: false, timeout: 20_000 };
const importedApiOptions = { ...ownAccountOptions, apiPrefix: "classgate.api" };
const listAllowedKeys = (table, identity) => Object.keys(table).filter((key) => table[key].includes(identity));

let sandbox: Sandbox;
const connections = {};
beforeAll(async () => {
  sandbox = await startTestSandbox({ services: [], replicas: { nats: 3 } });
  for (const [index, identity] of busIdentities.entries()) {
    const options = sandbox.getBusOptions(identity);
    connections[identity] = await connect({ ...options, servers: options.servers[index % 3] });
  }
  for (const [owner, stream] of Object.entries(streams)) {
    const manager = await jetstreamManager(connections[owner], { ...ownAccountOptions, timeout: 2000 });
    await waitUntil(() => manager.streams.add({ ...stream, num_replicas: 3, max_bytes: 1 << 20 }));
  }
  for (const [subject, identity] of Object.entries(responders)) {
    connections[identity].subscribe(subject, { queue: "all", callback: (_, message) => message.respond("answer") });
  }
  for (const [subject, [identity]] of Object.entries(writers)) {
    const genuine = subject.replace("forged", "genuine");
    await waitUntil(() =>
      jetstream(connections[identity], { ...ownAccountOptions, timeout: 2000 }).publish(genuine, "genuine"),
    );
  }
});
afterAll(async () => {
  await Promise.all(Object.values(connections).map((connection) => connection.close()));
  await sandbox?.stop();
});

async function expectPublishDenied(identity, subject) {
  const request = connections[identity].request(subject, "", { timeout: 20_000 });
  await expect(request, `${identity} on ${subject}`).rejects.toThrow(/Permissions Violation for Publish/);
}

/** Returns every subject of every stream, with its message count. */
async function listStoredSubjects() {
  const subjects = Object.entries(streams).map(async ([owner, { name }]) => {
    const { state } = await (await jetstreamManager(connections[owner], ownAccountOptions)).streams.info(name, {
      subjects_filter: ">",
    });
    return Object.entries(state.subjects).map(([subject, count]) => `${subject} ${count}`);
  });
  return (await Promise.all(subjects)).flat().sort();
}
const genuineOnly = Object.keys(writers)
  .map((subject) => `${subject.replace("forged", "genuine")} 1`)
  .sort();

test.each(busIdentities)("%s reads its streams and calls its responders", async (identity) => {
  for (const stream of listAllowedKeys(readers, identity)) {
    const consumer = await jetstream(connections[identity], importedApiOptions).consumers.get(stream);
    expect((await consumer.next()).string()).toBe("genuine");
  }
  for (const subject of listAllowedKeys(callers, identity)) {
    expect((await connections[identity].request(subject, "", { timeout: 20_000 })).string()).toBe("answer");
  }
  expect(await listStoredSubjects()).toEqual(genuineOnly);
});

test.each(busIdentities)("%s is denied outside its subjects", async (identity) => {
  for (const [subject, allowed] of Object.entries({ ...writers, ...callers })) {
    if (!allowed.includes(identity)) await expectPublishDenied(identity, subject);
  }
  for (const [owner, { name }] of Object.entries(streams)) {
    if (owner === identity) continue;
    for (const action of ["CREATE", "UPDATE", "DELETE", "PURGE", "MSG.DELETE"]) {
      for (const prefix of ["$JS.API", "classgate.api"])
        await expectPublishDenied(identity, `${prefix}.STREAM.${action}.${name}`);
    }
    if (!readers[name].includes(identity))
      await expectPublishDenied(identity, `classgate.api.CONSUMER.CREATE.${name}.mine`);
  }
  await expectPublishDenied(identity, "$SYS.REQ.SERVER.PING");

  const unserved = Object.keys(responders).filter((subject) => responders[subject] !== identity);
  for (const subject of [">", ...Object.keys(writers), ...unserved]) {
    const error = await connections[identity].subscribe(subject).closed;
    expect(error.message).toContain("Permissions Violation for Subscription");
  }
  expect(await listStoredSubjects()).toEqual(genuineOnly);
});

test.each(busIdentities)("%s cannot write another's subjects through a reply subject", async (identity) => {
  const connection = connections[identity];
  const requests = [
    ...listAllowedKeys(callers, identity),
    ...listAllowedKeys(readers, identity).map((stream) => `classgate.api.STREAM.INFO.${stream}`),
    ...(streams[identity] ? [`$JS.API.STREAM.INFO.${streams[identity].name}`] : []),
  ];
  // An owner's replies are stored in its own stream, which it may rewrite anyway.
  const isOwn = (subject) =>
    writers[subject].includes(identity) || (identity === "audit" && subject.includes(".audit."));
  const targets = Object.keys(writers).filter((subject) => !isOwn(subject));
  for (const subject of requests) {
    for (const reply of targets) connection.publish(subject, "", { reply });
    // The reply to this request follows the replies to the previous ones.
    await connection.request(subject, "", { timeout: 20_000 });
  }
  for (const stream of listAllowedKeys(readers, identity)) {
    const name = `pull-${identity}`;
    await (await jetstreamManager(connection, importedApiOptions)).consumers.add(stream, { name, ack_policy: "none" });
    for (const reply of targets) {
      connection.publish(`classgate.api.CONSUMER.MSG.NEXT.${stream}.${name}`, '{"batch":1,"no_wait":true}', { reply });
    }
    await (await jetstream(connection, importedApiOptions).consumers.get(stream, name)).next({ expires: 1000 });
  }
  expect(await listStoredSubjects()).toEqual(genuineOnly);
});

test.each(Object.entries(readers))(
  "no reader of %s can direct a consumer's deliveries to another stream",
  async (stream, identities) => {
    for (const identity of identities) {
      const manager = await jetstreamManager(connections[identity], importedApiOptions);
      const purges = Object.values(streams).map(({ name }) => `$JS.API.STREAM.PURGE.${name}`);
      for (const [index, deliver_subject] of [...Object.keys(writers), ...purges].entries()) {
        const name = `push-${identity}-${index}`;
        const result = await manager.consumers.add(stream, { name, ack_policy: "none", deliver_subject }).then(
          () => waitUntil(() => manager.consumers.info(stream, name)),
          (error) => error,
        );
        // A delivery would keep its original subject, so the streams' counts would show it too.
        if (result instanceof Error)
          expect(result.message).toMatch(/forms a cycle|invalid push consumer deliver subject/);
        else expect(result.delivered.consumer_seq, deliver_subject).toBe(0);
      }
    }
    expect(await listStoredSubjects()).toEqual(genuineOnly);
  },
);

test("every server syncs a message to disk before it acknowledges it", async () => {
  for (const { healthUrl } of sandbox.listReplicas("nats")) {
    expect(await (await fetch(`${healthUrl}/jsz`)).json()).toMatchObject({ config: { sync_always: true } });
  }
});

test("a subscriber acknowledges on its own consumers, and cannot touch those of the sinks", async () => {
  const stream = "CLASSGATE_AUDIT";
  await (await jetstreamManager(connections.subscriber, importedApiOptions)).consumers.add(stream, {
    durable_name: "mine",
    ack_policy: "explicit",
  });
  const consumer = await jetstream(connections.subscriber, importedApiOptions).consumers.get(stream, "mine");
  expect(await (await consumer.next()).ackAck({ timeout: 20_000 })).toBe(true);

  for (const sink of sinkNames.map(getSinkDurableName)) {
    for (const action of ["CREATE", "DELETE", "MSG.NEXT"]) {
      await expectPublishDenied("subscriber", `classgate.api.CONSUMER.${action}.${stream}.${sink}`);
    }
    await expectPublishDenied("subscriber", `classgate.api.CONSUMER.CREATE.${stream}.${sink}.classgate.audit.gap.a`);
    await expectPublishDenied("subscriber", `$JS.ACK.${stream}.${sink}.1.1.1.1.0`);
  }
});

test("a subscriber cannot delete a sink's consumer through a reply subject", async ({ skip }) => {
  skip(connections.subscriber.info.version.startsWith("2.10."), "this holds for the chart's version of nats-server");
  const stream = "CLASSGATE_AUDIT";
  const owner = await jetstreamManager(connections.audit, ownAccountOptions);
  const manager = await jetstreamManager(connections.subscriber, importedApiOptions);
  await owner.consumers.add(stream, { durable_name: "sink-http", ack_policy: "explicit" });
  await manager.consumers.add(stream, { name: "idle", ack_policy: "none", deliver_policy: "new" });
  // With nothing to deliver the reply is empty, as a request to delete must be.
  connections.subscriber.publish(`classgate.api.CONSUMER.MSG.NEXT.${stream}.idle`, '{"batch":1,"no_wait":true}', {
    reply: `classgate.api.CONSUMER.DELETE.${stream}.sink-http`,
  });
  await (await jetstream(connections.subscriber, importedApiOptions).consumers.get(stream, "idle")).next({
    expires: 1000,
  });
  expect((await owner.consumers.info(stream, "sink-http")).name).toBe("sink-http");
});

test("an event that the full stream rejected is stored once, as soon as there is space", async () => {
  const stream = "CLASSGATE_AUDIT";
  const [admission, subscriber] = await Promise.all([
    connectBusAs(sandbox, "admission"),
    connectBusAs(sandbox, "subscriber"),
  ]);
  const { service, logs, stop } = createTestService();
  onTestFinished(async () => {
    await stop();
    await Promise.all([admission.nats.close(), subscriber.nats.close()]);
  });
  const owner = await jetstreamManager(connections.audit, ownAccountOptions);
  // The duplicate window outlasts the test, so only a new message id can pass it.
  await owner.streams.update(stream, { discard: "new", max_bytes: 200, duplicate_window: 3600e9 });
  createBusSink(service, admission, "admission").publish(createGapDraft("oil"));
  await waitUntil(() => expect(logs.join()).toContain("maximum bytes exceeded"));

  await owner.streams.update(stream, { max_bytes: 1 << 20 });
  await waitUntil(() => expect(logs.join()).toContain("publishing audit events again"));
  expect(await readStoredEvents(subscriber, { tenant: "oil" })).toHaveLength(1);
});

test("a client needs a certificate from the NATS CA, for a known identity", async () => {
  const { servers, tls } = sandbox.getBusOptions("watcher");
  const ca = readFileSync(tls.caFile, "utf8");
  const connectWith = (credential) => connect({ servers, tls: { ca, ...credential }, reconnect: false });
  const untrustedCredential = await issueCertificate(await createCa({ commonName: "other" }), {
    commonName: "watcher",
    dnsNames: ["watcher.bus.classgate"],
    usages: ["client"],
  });
  const tlsError = /certificate|unknown ca|closed|ECONNRESET|EPIPE/i;
  await expect(connectWith({})).rejects.toThrow(tlsError);
  await expect(connectWith(untrustedCredential)).rejects.toThrow(tlsError);
  await expect(connectWith(readServerCredential())).rejects.toThrow("Authorization Violation");
});

test("a service's certificate cannot open a route, which would reach every account", async () => {
  const { tls } = sandbox.getBusOptions("admission");
  const [ca, cert, key] = [tls.caFile, tls.certFile, tls.keyFile].map((file) => readFileSync(file));
  const server = sandbox.getReplica("nats");
  const socket = connectTls({ host: "127.0.0.1", port: server.ports.cluster, ca, cert, key });
  let received = "";
  socket.on("data", (data) => (received += data)).on("error", () => {});
  await once(socket, "secureConnect");
  socket.write('CONNECT {"name":"admission","cluster":"classgate"}\r\nPING\r\n');
  await new Promise((resolve) => socket.on("close", resolve));
  expect(received).toContain("Authorization Violation");
  expect(received).not.toContain("PONG");
});

test("a server's preStop hook ends by itself, and the SIGTERM after it leaves clients time to move", async () => {
  const server = sandbox.getReplica("nats", 2);
  const client = await connect({ ...sandbox.getBusOptions("subscriber"), servers: server.url, reconnect: false });
  const notices = [];
  void (async () => {
    for await (const { type } of client.status()) notices.push(type);
  })();
  const { containers } = sandbox.manifests.find(({ kind }) => kind === "StatefulSet").spec.template.spec;
  const [program, ...args] = containers[0].lifecycle.preStop.exec.command;
  expect(program).toBe("nats-server");
  const hostArgs = args.map((arg) => arg.replace("/run/", `${server.root}/run/`));
  await promisify(execFile)(server.command[0], hostArgs);

  expect(await server.stop(60_000)).toBe(0);
  await client.closed();
  expect(notices).toContain("ldm");
  expect(server.readLogs()).toMatch(/Entering lame duck mode[\s\S]*Closing existing clients[\s\S]*Initiating Shutdown/);
});

function readServerCredential() {
  const readTlsFile = (file) => readFileSync(join(sandbox.getReplica("nats").root, "etc/nats/tls", file), "utf8");
  return { cert: readTlsFile("tls.crt"), key: readTlsFile("tls.key") };
}
