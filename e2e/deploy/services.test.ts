import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { readRepositoryFile } from "../harness/doc-examples.ts";
import {
  buildClassGrant,
  buildClassQuota,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  getCacheEntry,
  pipeline,
  ReviewClient,
  type Sandbox,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { alerts, dashboardQueries } from "./monitoring.ts";

const services = [...pipeline, "routes", "tenancy", "quota", "catalog", "audit", "certificates"];

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startTestSandbox({ services, replicas: { nats: 3 }, values: { audit: { scanInterval: 2 } } });
  const { api } = sandbox;
  await expectSuccess(api.create(buildPriorityClass("gold")));
  await expectSuccess(api.create(buildPriorityClass("platinum")));
  await expectSuccess(api.create(buildTenant("oil", { priorityClasses: { default: "gold" } })));
  await expectSuccess(api.create(buildNamespace("oil", "oil")));
  await expectSuccess(api.create(buildPod("oil")));
  expect((await api.create(buildPod("oil", { priorityClassName: "platinum" }))).status).toBe(403);
  await expectSuccess(api.create(buildTenant("gas", { customClasses: { missing: { allowed: ["any"] } } })));
  const limits = { priorityClasses: [{ names: ["bulk"], hard: { count: 1 } }] };
  await expectSuccess(api.create(buildClassQuota("bulk", { namespaceSelector: {}, ...limits })));
  const expires = new Date(Date.now() + 3_600_000).toISOString();
  await expectSuccess(api.create(buildNamespace("launch", "oil")));
  await expectSuccess(
    api.create(
      buildClassGrant("launch", { namespaces: ["launch"], priorityClasses: ["platinum"], expires, reason: "A launch" }),
    ),
  );
  await expectSuccess(api.create(buildPod("launch", { priorityClassName: "platinum" })));
});
afterAll(() => sandbox?.stop());

async function scrapeMetrics() {
  const scrapes = await Promise.all(services.map((service) => sandbox.getReplica(service).scrapeMetrics()));
  return { samples: scrapes.flatMap(({ samples }) => samples), text: scrapes.map(({ text }) => text).join("") };
}

test("each Deployment starts on Deno from its own command, variables and files, and lacks no permission", async () => {
  const deployments = sandbox.manifests.filter(({ kind }) => kind === "Deployment");
  expect(deployments.map(({ metadata }) => metadata.labels["app.kubernetes.io/component"]).sort()).toEqual(
    services.toSorted(),
  );
  for (const replica of services.map((service) => sandbox.getReplica(service))) {
    expect(replica.command).toContain("--no-prompt");
    expect(await replica.isReady(), replica.name).toBe(true);
    expect(replica.readLogs()).not.toMatch(/NotCapable|Requires \w+ access|is forbidden|Permissions Violation/);
  }
});

test("those permissions suffice to reach NATS by name, as in a cluster", async () => {
  const catalog = sandbox.getReplica("catalog");
  catalog.env.CLASSGATE_NATS_URL = catalog.env.CLASSGATE_NATS_URL.replaceAll("127.0.0.1", "localhost");
  await catalog.restart();
  expect((await catalog.scrapeMetrics()).getValue("classgate_bus_connected")).toBe(1);
});

test("every metric and label that the dashboard and the alerts name is in a real scrape", async () => {
  await waitUntil(
    async () => {
      const { samples } = await scrapeMetrics();
      for (const query of [...dashboardQueries, ...alerts.map(({ expr }) => expr)]) {
        const labels = [...query.matchAll(/by \((.*?)\)|(\w+)=~?"/g)].flatMap(
          ([, list, one]) => one ?? list.split(", "),
        );
        for (const metric of query.match(/\b(classgate|process)_\w+/g) ?? []) {
          const found = samples.filter(({ name }) => name === metric);
          expect(found, metric).not.toEqual([]);
          // Prometheus adds the job.
          const known = ["job", ...found.flatMap((sample) => Object.keys(sample.labels))];
          expect(known, query).toEqual(expect.arrayContaining(labels));
        }
      }
    },
    { interval: 500, timeout: 60_000 },
  );
});

test("no metric grows with the number of namespaces", async () => {
  const reviews = new ReviewClient(sandbox);
  onTestFinished(() => reviews.close());
  for (const name of ["well-1", "well-2", "well-3"]) {
    await expectSuccess(sandbox.api.create(buildNamespace(name, "oil")));
    expect((await reviews.validatePod(name, "platinum")).code).toBe(403);
  }
  expect((await scrapeMetrics()).text).not.toMatch(/well-\d|namespace=/);
});

test("the manual lists every metric and every variable that the charts set", async () => {
  const reference = readRepositoryFile("docs/configuration.md");
  for (const [, name] of (await scrapeMetrics()).text.matchAll(/^# TYPE (\S+)/gm))
    expect(reference).toContain(`\`${name}`);
  for (const [name] of JSON.stringify(sandbox.manifests).matchAll(/(?<="name":")CLASSGATE_\w+/g)) {
    expect(reference).toContain(`\`${name}\``);
  }
});

// The events are spelt out, so that a change to the format that a running release could not read fails here.
test("admission decides from what the next release writes: more fields, resources and types of event", async () => {
  const admission = sandbox.getReplica("admission");
  const [oil, namespaceEntry] = await Promise.all([
    getCacheEntry(admission, "tenants", "oil"),
    getCacheEntry(admission, "namespaces", "oil"),
  ]);
  const gold = await getCacheEntry(admission, "priorityclasses", "gold");
  await sandbox.getReplica("policy-cache").stop();
  onTestFinished(async () => {
    await sandbox.getReplica("policy-cache").start();
    await waitForCacheSync(sandbox, "namespaces", "oil");
  });
  const connection = await connect(sandbox.getBusOptions("policy-cache"));
  const reviews = new ReviewClient(sandbox);
  onTestFinished(() => Promise.all([connection.close(), reviews.close()]));

  const epoch = Date.now() + 1000;
  const added = { addedLater: true };
  const publish = (subject, type, data) => {
    const event = { specversion: "1.0", id: subject, source: "/classgate/policy-cache", time: new Date(), type };
    const text = JSON.stringify({ ...event, ...added, data: { ...data, ...added } });
    return jetstream(connection).publish(`$KV.classgate.${subject}`, text);
  };
  const entries = [
    ["tenants", oil],
    ["namespaces", { ...namespaceEntry, name: "later" }],
    ["priorityclasses", gold],
    ["laterclasses", { name: "new" }],
  ];
  await publish("head", "dev.classgate.head.v2", { holder: "next", epoch, complete: null });
  for (const [resource, entry] of entries) {
    const change = { epoch, resource, name: entry.name, value: { ...entry, ...added } };
    await publish(`${epoch}.${resource}.${entry.name}`, "dev.classgate.change.v2", change);
  }
  await publish(`${epoch}.notice`, "dev.classgate.notice.v1", {});
  const complete = { entries: entries.length, loose: entries.length, ageMs: 0, ...added };
  await publish("head", "dev.classgate.head.v2", { holder: "next", epoch, complete });

  await waitForCacheSync(sandbox, "namespaces", "later", (entry) => entry?.tenant === "oil");
  expect((await reviews.defaultPod("later")).applied).toBe("gold");
  expect((await reviews.validatePod("later", "platinum")).code).toBe(403);
});

test("the routes controller counts the chart's webhook configurations", async () => {
  const metrics = await sandbox.getReplica("routes").scrapeMetrics();
  const counts = ["enforce", "observe"].map((mode) => metrics.getValue("classgate_webhook_configurations", { mode }));
  expect(counts).toEqual([2, 0]);
});
