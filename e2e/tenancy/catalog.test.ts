import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, get } from "node:https";
import { text } from "node:stream/consumers";
import { load } from "js-yaml";
import { beforeAll, expect, test } from "vitest";
import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Json,
  sendHttpRequest,
  waitUntil,
} from "../harness/mod.ts";
import {
  createCatalogClient,
  createCatalogClientAs,
  createServiceAccountToken,
  listNames,
  PRIORITY_CLASSES,
  toBearerCredential,
} from "../harness/tenancy-clients.ts";
import {
  createOwnedTenant,
  expectStatus,
  getKubectlCommand,
  runCommand,
  storageClass,
  toUserSubjects,
} from "./fixtures.ts";
import { describeTenancy } from "./sandbox.ts";

/** Returns the cells of kubectl's table, without the last column, which is the age. */
function parseTable(output: string): string[][] {
  const lines = output.trim().split("\n");
  return lines.map((line) => line.split(/ {2,}/).slice(0, -1));
}

describeTenancy("the catalog", (getSandbox) => {
  const rule = { allowed: ["c-gold", "c-unmade"], matchLabels: { offer: "c" }, default: "c-silver" };
  const offered = ["c-bronze", "c-gold", "c-silver"];
  let oil: { name: string; user: string };

  beforeAll(async () => {
    const sandbox = getSandbox();
    const classes = [
      buildPriorityClass("c-gold", 300, { size: "3" }),
      buildPriorityClass("c-silver", 200, { size: "2" }),
      buildPriorityClass("c-bronze", 100, { offer: "c" }),
      buildPriorityClass("c-secret", 900),
      storageClass("c-disk"),
      storageClass("c-tape"),
    ];
    await Promise.all(classes.map((object) => expectSuccess(sandbox.api.create(object))));
    oil = await createOwnedTenant(sandbox, { priorityClasses: rule, storageClasses: { allowed: ["c-disk"] } });
    await expectSuccess(sandbox.api.create(buildNamespace("c-home", oil.name)));
  });

  for (const method of ["certificate", "token"])
    test(`kubectl lists, gets and selects by ${method}`, { tags: method === "token" ? ["long"] : [] }, async () => {
      const sandbox = getSandbox();
      const credential =
        method === "token"
          ? { token: await createServiceAccountToken(sandbox, "c-home", "reader") }
          : await sandbox.issueClientCertificate(oil.user);
      const kubectl = await getKubectlCommand(sandbox, sandbox.writeKubeconfig(method, credential));
      expect(parseTable(await runCommand(kubectl, "get", "priorityclasses"))).toEqual([
        ["NAME", "VALUE", "PREEMPTIONPOLICY", "DEFAULT"],
        ["c-bronze", "100", "PreemptLowerPriority", "false"],
        ["c-gold", "300", "PreemptLowerPriority", "false"],
        ["c-silver", "200", "PreemptLowerPriority", "true"],
      ]);
      expect(load(await runCommand(kubectl, "get", "pc", "c-gold", "-o", "yaml"))).toMatchObject(
        buildPriorityClass("c-gold", 300),
      );
      expect(await runCommand(kubectl, "get", "pc,sc", "-l", "size notin (2, 3)", "-o", "name")).toBe(
        "priorityclass.scheduling.k8s.io/c-bronze\nstorageclass.storage.k8s.io/c-disk\n",
      );
      await expect(runCommand(kubectl, "get", "pc", "c-secret")).rejects.toThrow(/\(NotFound\).*"c-secret" not found/);
    });

  test("kubectl --watch shows added and deleted classes, whether the class or the Tenant changed", async () => {
    const sandbox = getSandbox();
    const { name, user } = await createOwnedTenant(sandbox, { priorityClasses: { allowed: ["c-gold", "w-new"] } });
    const kubeconfig = sandbox.writeKubeconfig(user, await sandbox.issueClientCertificate(user));
    const [program, ...args] = await getKubectlCommand(sandbox, kubeconfig);
    const child = spawn(program, [...args, "get", "pc", "--watch", "--output-watch-events", "--no-headers"]);
    const exited = once(child, "exit");
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    const seen: string[] = [];
    const expectNext = (...events: string[]) => {
      seen.push(...events);
      return waitUntil(() => expect(parseTable(output).map((row) => `${row[0]} ${row[1]} ${row[4]}`)).toEqual(seen));
    };
    try {
      await expectNext("ADDED c-gold false");
      await expectSuccess(sandbox.api.create(buildPriorityClass("w-hidden")));
      await expectSuccess(sandbox.api.create(buildPriorityClass("w-new")));
      await expectNext("ADDED w-new false");
      await expectSuccess(
        sandbox.api.patch(buildTenant(name), { spec: { priorityClasses: { allowed: [], default: "w-new" } } }),
      );
      await expectNext("DELETED c-gold false", "MODIFIED w-new true");
      await expectSuccess(sandbox.api.delete(buildTenant(name)));
      await expectNext("DELETED w-new true");
    } finally {
      child.kill();
      await exited;
    }
    const catalog = sandbox.getReplica("catalog");
    await waitUntil(async () => (await catalog.scrapeMetrics()).getValue("classgate_catalog_watches") === 0);
  });

  test("a watch resumes from a list's version, and one from an unknown version gets a 410", async () => {
    const sandbox = getSandbox();
    const { name, user } = await createOwnedTenant(sandbox, { priorityClasses: { allowed: ["c-gold"] } });
    const credential = { ca: sandbox.ca, ...(await sandbox.issueClientCertificate(user)) };
    const url = sandbox.getReplica("catalog").url + PRIORITY_CLASSES;
    const watch = async (query: string) => {
      const { text } = await sendHttpRequest(`${url}?watch=true&timeoutSeconds=1&${query}`, credential);
      const events: Json[] = text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
      return events.map(({ type, object }) => `${type} ${object.metadata.name ?? object.code ?? ""}`);
    };
    const { resourceVersion } = JSON.parse((await sendHttpRequest(url, credential)).text).metadata;
    await expectSuccess(sandbox.api.patch(buildTenant(name), { spec: { priorityClasses: { allowed: ["c-bronze"] } } }));
    const queries = [`resourceVersion=${resourceVersion}`, "resourceVersion=12345", "sendInitialEvents=true"];
    expect(await Promise.all(queries.map(watch))).toEqual([
      ["DELETED c-gold", "ADDED c-bronze"],
      ["ERROR 410"],
      ["ADDED c-bronze", "BOOKMARK "],
    ]);
  });

  test("one user's watches are limited, and a stopping replica ends them cleanly", { tags: ["long"] }, async () => {
    const sandbox = getSandbox();
    const replica = sandbox.getReplica("catalog");
    const agent = new Agent({
      ca: sandbox.ca,
      ...(await sandbox.issueClientCertificate("watchful")),
      maxCachedSessions: 0,
    });
    const watch = async () => (await once(get(`${replica.url}${PRIORITY_CLASSES}?watch=1`, { agent }), "response"))[0];
    const open = await Promise.all(Array.from({ length: 100 }, watch));
    expect(new Set(open.map(({ statusCode }) => statusCode))).toEqual(new Set([200]));
    expect(JSON.parse(await text(await watch()))).toMatchObject({ code: 429, reason: "TooManyRequests" });
    const [code, ...bodies] = await Promise.all([replica.stop(), ...open.map((response) => text(response))]);
    await replica.start();
    expect([code, bodies.join("")]).toEqual([0, ""]);
  });

  test("a caller sees the union of their Tenants, new ones immediately, and a non-owner sees nothing", async () => {
    const sandbox = getSandbox();
    const catalog = await createCatalogClientAs(sandbox, oil.user, "auditors", "gas, and wind");
    expect(await listNames(catalog)).toEqual(offered);
    const fresh = createUniqueName("d-fresh");
    const spec = { owners: [{ kind: "Group", name: "gas, and wind" }], priorityClasses: { default: fresh } };
    sandbox.proxy.watchDelay = 2000;
    try {
      await expectSuccess(sandbox.api.create(buildPriorityClass(fresh)));
      await expectSuccess(sandbox.api.create(buildTenant("c-gas", spec)));
      const { items } = await expectSuccess(catalog.request("GET", PRIORITY_CLASSES));
      expect(
        items.map(({ metadata }: Json) => [metadata.name, metadata.annotations?.["classgate.dev/default"]]),
      ).toEqual([
        ["c-bronze", undefined],
        ["c-gold", undefined],
        ["c-silver", oil.name],
        [fresh, "c-gas"],
      ]);
    } finally {
      sandbox.proxy.watchDelay = 0;
    }
    expect(await listNames(await createCatalogClientAs(sandbox, "stranger", "system:masters"))).toEqual([]);
    const outsider = toBearerCredential(await createServiceAccountToken(sandbox, "default", "outsider"));
    expect(await listNames(createCatalogClient(sandbox, outsider))).toEqual([]);
  });

  test("other classes are 404, writes 405, impersonation 403 and invalid selectors 400", async () => {
    const sandbox = getSandbox();
    const credential = await sandbox.issueClientCertificate(oil.user);
    const catalog = createCatalogClient(sandbox, credential);
    const get = (path: string) => catalog.request("GET", path);
    for (const name of ["c-secret", "c-unmade", "__proto__"]) {
      expectStatus(await get(`${PRIORITY_CLASSES}/${name}`), 404, "NotFound", `"${name}" not found`);
    }
    expect(await listNames(catalog, `${PRIORITY_CLASSES}?fieldSelector=metadata.name=c-secret`)).toEqual([]);
    for (const path of ["/api/v1/secrets", "/apis/capsule.clastix.io/v1beta2/tenants"]) {
      expectStatus(await get(path), 404, "NotFound", "only classes");
    }
    for (const method of ["POST", "PUT", "PATCH", "DELETE"]) {
      expectStatus(await catalog.request(method, `${PRIORITY_CLASSES}/c-gold`), 405, "MethodNotAllowed", "read-only");
    }
    expect((await expectSuccess(sandbox.api.get(buildPriorityClass("c-gold")))).value).toBe(300);
    expectStatus(await get(`${PRIORITY_CLASSES}?labelSelector=a+b`), 400, "BadRequest", '"a b"');
    const impersonating = createCatalogClient(sandbox, { ...credential, headers: { "impersonate-user": "admin" } });
    expectStatus(await impersonating.request("GET", PRIORITY_CLASSES), 403, "Forbidden", "does not impersonate");
  });

  test("with the watcher down, the catalog and known owners still work, and an unknown Tenant is a 503", async () => {
    const sandbox = getSandbox();
    const { name, user, owner } = await createOwnedTenant(sandbox, { priorityClasses: rule });
    const catalog = await createCatalogClientAs(sandbox, user);
    expect(await listNames(catalog)).toEqual(offered);
    await expectSuccess(owner.create(buildNamespace(createUniqueName("ns"), name)));
    await sandbox.getReplica("watcher").stop();
    try {
      const late = buildTenant(createUniqueName("late"), { owners: toUserSubjects(user) });
      await expectSuccess(sandbox.api.create(late));
      const unknown = buildNamespace(createUniqueName("ns"), late.metadata.name);
      const [names, denial] = await Promise.all([
        listNames(catalog),
        owner.create(unknown),
        expectSuccess(owner.create(buildNamespace(createUniqueName("ns"), name))),
      ]);
      expect(names).toEqual(offered);
      expectStatus(denial, 503, "ServiceUnavailable", "which Tenants you own");
      expect((await sandbox.api.get(unknown)).status).toBe(404);
    } finally {
      await sandbox.getReplica("watcher").start();
    }
  });
});
