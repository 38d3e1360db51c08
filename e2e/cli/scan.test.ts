import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { classDefinitions, DEFAULT_TENANT_LABEL } from "@classgate/policy";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { bundlePath, createTemporaryDirectory, runClassgate, runProcess, writeFiles } from "../harness/cli.ts";
import {
  buildClassDefinition,
  buildNamespace,
  buildPod,
  buildTenant,
  expectSuccess,
  findPrograms,
  installManifests,
  parseManifests,
  startControlPlane,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createRange } from "../harness/range.ts";
import { buildBoundClusterRole, readOnlyRules } from "../harness/rbac.ts";
import { createPodSpec, INJECTION_PAYLOAD, populateCluster } from "../harness/scan-cluster.ts";
import { buildStubCrd } from "../harness/stub-crds.ts";
import { addTenants, STORAGE_CLASSES } from "./scan-tenants.ts";

const directory = createTemporaryDirectory();
let controlPlane: Awaited<ReturnType<typeof startControlPlane>>;

/** Writes a copy of the administrator's kubeconfig that impersonates `user`, and returns its path. */
function writeKubeconfigAs(user, server = controlPlane.server) {
  const config = JSON.parse(readFileSync(controlPlane.kubeconfig, "utf8"));
  config.users[0].user.as = user;
  config.clusters[0].cluster.server = server;
  return join(writeFiles(directory, { [user]: JSON.stringify(config) }), user);
}

const runAsReader = (...args) => runClassgate(args, { env: { KUBECONFIG: writeKubeconfigAs("reader") } });
const runScanJson = async (...args) => JSON.parse((await runAsReader("scan", "-o", "json", ...args)).stdout);
const splitColumns = (text) => text.split("\n").map((line) => line.split(/ {2,}/).join("|"));

/** Gives the current suite its own control plane, with the fixtures of `populateCluster` and the user `reader`. */
function useControlPlane() {
  beforeAll(async () => {
    controlPlane = await startControlPlane();
    await installManifests(controlPlane.api, buildBoundClusterRole("reader", readOnlyRules));
    await populateCluster(controlPlane.api);
  });
  afterAll(() => controlPlane?.stop());
}

afterAll(() => rmSync(directory, { recursive: true }));

describe("with read-only RBAC permissions and nothing installed", () => {
  useControlPlane();

  test("scan sums pods, workloads and requests by group and by class, the highest class first", async () => {
    const { code, stdout } = await runAsReader("scan", "--group-by", "team");
    expect(splitColumns(stdout)).toEqual([
      "PRIORITYCLASS|GROUP|PODS|WORKLOADS|CPU|MEMORY|VIOLATIONS",
      "system-node-critical|(no group)|1|1|0.5|1Gi|0",
      "system-cluster-critical|(no group)|1|1|0.5|1Gi|0",
      "gold|search|1|1|2|4Gi|0",
      "gold|shop|4|2|1.75|3.5Gi|0",
      "bronze|1_000|0|1|0|0|0",
      "(no class)|shop|1|1|0.5|1Gi|0",
      "",
      "STORAGECLASS|GROUP|CLAIMS|WORKLOADS|STORAGE|VIOLATIONS",
      "fast|search|1|1|1.5Ti|0",
      "fast|shop|1|1|10Gi|0",
      "",
      "Totals for each class:",
      "",
      "PRIORITYCLASS|VALUE|GROUPS|PODS|WORKLOADS|CPU|MEMORY|VIOLATIONS",
      "system-node-critical|2,000,001,000|1|1|1|0.5|1Gi|0",
      "system-cluster-critical|2,000,000,000|1|1|1|0.5|1Gi|0",
      "gold|10,000|2|5|3|3.75|7.5Gi|0",
      "bronze|100|1|0|1|0|0|0",
      "(no class)|0|1|1|1|0.5|1Gi|0",
      "",
      "STORAGECLASS|GROUPS|CLAIMS|WORKLOADS|STORAGE|VIOLATIONS",
      "fast|2|2|2|1.5Ti|0",
      "",
      expect.stringMatching(/^Scanned \d+ objects in 10 namespaces: no violations\.$/),
      "",
    ]);
    expect(code).toBe(0);
  });

  test("--class lists who uses it, and -n narrows that", async () => {
    const { usage, users } = await runScanJson("--group-by", "team", "--class", "gold", "-n", "shop-prod");
    const use = { group: "shop", classKind: "PriorityClass", className: "gold" };
    expect(usage).toEqual([
      { ...use, pods: 3, objects: 3, workloads: 1, milliCpu: 1500, memory: 3 * 2 ** 30, storage: 0, violations: 0 },
    ]);
    expect(users).toEqual([{ ...use, namespace: "shop-prod", kind: "Deployment", name: "web" }]);
  });

  test.concurrent.each([
    ["reader", ["scan", "-n", "nowhere"], 'namespace "nowhere" does not exist'],
    ["reader", ["scan", "--tenant", "nobody"], "no namespace has the label capsule.clastix.io/tenant=nobody"],
    ["reader", ["draft", "--group-by", "team=shop"], "--group-by"],
    ["reader", ["draft", "--group-by", "team", "--tenants"], 'the group "1_000" cannot be a Tenant'],
    ["stranger", ["scan"], "forbidden"],
  ])("as %s, %j prints only the reason", async (user, args, reason) => {
    const result = await runClassgate(args, { env: { KUBECONFIG: writeKubeconfigAs(user) } });
    expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(reason) });
  });

  test("both show progress on a terminal, and then clear it", { tags: ["long"] }, async () => {
    const delayChunks = async function* (chunks) {
      for await (const chunk of chunks) yield await sleep(20, chunk);
    };
    const slowProxy = createServer((client) => {
      pipeline(client, connect(Number(new URL(controlPlane.server).port), "127.0.0.1"), delayChunks, client, () => {});
    });
    await once(slowProxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void slowProxy.close());
    const KUBECONFIG = writeKubeconfigAs("reader", `https://127.0.0.1:${slowProxy.address().port}`);
    const env = { KUBECONFIG, TERM: "xterm", NODE: process.execPath, BUNDLE: bundlePath };
    const runInTerminal = (name) => runProcess("script", ["-qec", `"$NODE" "$BUNDLE" ${name}`, "/dev/null"], { env });
    for (const { stdout } of await Promise.all(["scan", "draft"].map(runInTerminal))) {
      expect(stdout.replaceAll("\u001b[K", "<clear>")).toMatch(
        /Read \d+ objects?, listing \w+\r<clear>(PRIORITY|# Allows)/,
      );
    }
  });

  async function writeDraft() {
    const { stdout: draft } = await runAsReader("draft", "--group-by", "team");
    writeFiles(directory, {
      "warn.yaml": draft,
      "deny.yaml": draft.replaceAll("enforcement: warn", "enforcement: deny"),
    });
    return draft;
  }

  test("impact finds nothing denied by a draft, even under deny", async () => {
    const draft = await writeDraft();
    expect(parseManifests(draft).map(({ metadata }) => metadata.name)).toEqual([
      "draft-priority-default",
      "draft-priority-up-to-bronze",
      "draft-priority-up-to-gold",
      "draft-storage-classes",
      "draft-storage-restrict-fast",
      "draft-for-cni",
      "draft-per-group",
    ]);
    const impact = await runAsReader("impact", "-f", join(directory, "deny.yaml"), "--strict", "-o", "json");
    expect(JSON.parse(impact.stdout)).toMatchObject({ workloads: [], namespaces: 9 });
  });

  test("a draft applies without warnings, and is idempotent", { tags: ["long"] }, async () => {
    const [sandbox, draft, programs] = await Promise.all([
      startTestSandbox({ presets: ["compact"], runtime: "node", set: ["global.groupLabel=team"] }),
      writeDraft(),
      findPrograms(["kubectl"]),
    ]);
    onTestFinished(() => sandbox.stop());
    await populateCluster(sandbox.api);
    const { env } = sandbox;
    const apply = (file) =>
      runProcess(programs.kubectl, ["apply", "--cache-dir", directory, "-f", join(directory, file)], { env });
    const { code, stderr } = await apply("warn.yaml");
    expect([code, stderr.split("\n").filter((line) => line && !line.includes("is now guarded"))]).toEqual([0, []]);
    // Without --group-by, both commands use global.groupLabel.
    expect(await runClassgate(["draft"], { env })).toEqual({
      code: 0,
      stdout: draft,
      stderr: "",
    });
    const scan = await runClassgate(["scan"], { env });
    expect([scan.code, splitColumns(scan.stdout)]).toEqual([0, expect.arrayContaining(["gold|search|1|1|2|4Gi|0"])]);

    await apply("deny.yaml");
    const dryRunPod = (namespaceName, name) =>
      sandbox.api.create(buildPod(namespaceName, createPodSpec(name)), { query: { dryRun: "All" } });
    for (const namespaceName of ["batch", "idle", "cni"]) {
      await waitUntil(async () =>
        expect(await dryRunPod(namespaceName, "gold")).toMatchObject({
          status: 403,
          body: { message: expect.stringContaining('"gold"') },
        }),
      );
    }
    await expectSuccess(dryRunPod("batch", "bronze"));
    await expectSuccess(dryRunPod("search", "bronze"));
    await expectSuccess(dryRunPod("cni", "system-node-critical"));
    expect((await runClassgate(["draft", "--group-by", "team"], { env })).stderr).toContain("would revert to warn");

    const draftTenants = () =>
      runClassgate(["draft", "--tenants", "--group-by", "kubernetes.io/metadata.name"], { env });
    const tenants = await draftTenants();
    expect(tenants.stderr).toContain("global.tenantLabel=kubernetes.io/metadata.name");
    writeFiles(directory, { "tenants.yaml": tenants.stdout });
    expect(await apply("tenants.yaml")).toMatchObject({ code: 0, stderr: "" });
    expect((await expectSuccess(sandbox.api.get(buildTenant("search")))).spec).toEqual({
      priorityClasses: { maxValue: 10_000, enforcement: "warn" },
      storageClasses: { allowed: ["fast"], enforcement: "warn" },
    });
    expect((await draftTenants()).stdout).toBe(tenants.stdout);

    // The tier for bronze loses its only group.
    await expectSuccess(sandbox.api.patch(buildNamespace("batch"), { metadata: { labels: { team: "shop" } } }));
    const later = await runClassgate(["draft", "--group-by", "team"], { env });
    const [, stale] = /run: kubectl delete (.*)/.exec(later.stderr);
    expect(stale).toBe("classpolicies/draft-priority-up-to-bronze");
    expect((await runProcess(programs.kubectl, ["delete", "--cache-dir", directory, stale], { env })).code).toBe(0);
  });
});

describe("with Tenants, as Capsule leaves them", { tags: ["long"] }, () => {
  const teamIndexes = [1, 5, 7, 8, 77, 398, 399];
  useControlPlane();
  beforeAll(() => addTenants(controlPlane.api, teamIndexes));

  test("JSON has the preemptions of the scanned namespaces", async () => {
    expect((await runScanJson("--tenant", "team-7")).preemptions).toMatchObject({
      source: "events",
      pairs: [{ preemptorGroup: "team-77", victimGroup: "team-7", count: 2, preemptorClasses: ["gold"] }],
    });
  });

  test("scan and draft cover the kind that a ClassDefinition adds", async () => {
    const { api } = controlPlane;
    const certificates = { group: "example.com", versions: ["v1"], resource: "certificates", kind: "Certificate" };
    await installManifests(api, [buildStubCrd(classDefinitions, "Cluster"), buildStubCrd(certificates, "Namespaced")]);
    const definition = buildClassDefinition("issuers", {
      kind: "ClusterIssuer",
      references: [{ resource: { group: "example.com", resource: "certificates" }, path: "spec.issuer" }],
    });
    const metadata = { name: "web", namespace: "team-5" };
    await installManifests(api, [
      definition,
      { apiVersion: "example.com/v1", kind: "Certificate", metadata, spec: { issuer: "public-ca" } },
    ]);
    onTestFinished(async () => void (await expectSuccess(api.delete(definition))));

    const [scan, draft] = await Promise.all([runAsReader("scan", "-n", "team-5"), runAsReader("draft")]);
    expect(splitColumns(scan.stdout)).toEqual(
      expect.arrayContaining(["CLUSTERISSUER|TENANT|OBJECTS|WORKLOADS|VIOLATIONS", "public-ca|team-5|1|1|0"]),
    );
    const restriction = parseManifests(draft.stdout).find(
      ({ metadata }) => metadata.name === "draft-cluster-issuer-restrict-public-ca",
    );
    expect(restriction.spec).toEqual({
      namespaceSelector: { matchExpressions: [{ key: DEFAULT_TENANT_LABEL, operator: "NotIn", values: ["team-5"] }] },
      customClasses: { issuers: { denied: ["public-ca"], enforcement: "warn" } },
    });
  });

  test("scan shows the quota usage of the scanned groups", async () => {
    const { stdout } = await runAsReader("scan", "--tenant", "team-398");
    expect(splitColumns(stdout).filter((line) => line.includes("requests.cpu"))).toEqual([
      'team-398|cpu|PriorityClass "bronze"|requests.cpu|64500m|70|92%',
    ]);
    expect((await runScanJson("-n", "team-77")).quotas).toMatchObject([
      { quota: "cpu", quotaGroup: "team-77", classNames: ["bronze"], used: "500m", hard: "70", percentUsed: 0 },
    ]);
  });

  test("scan exits 1 and names each violation, as text", async () => {
    const { code, stdout } = await runAsReader("scan", "--tenant", "team-77");
    expect(stdout).toMatch(/team-77: Pod\/greedy \(deny\)\n.*PriorityClass "gold" is not allowed for tenant "team-77"/);
    expect(stdout).toContain("team-77: Ingress/web (warn)");
    expect(stdout).toContain("in 1 namespace: 2 violations.");
    expect(stdout).not.toContain("\u001b");
    expect(code).toBe(1);
    expect((await runScanJson("-n", "orphan")).violations).toMatchObject([
      { group: "gone", name: "lost", rule: "tenantMissing" },
    ]);
  });

  test("draft --tenants adds to the annotation only what a Tenant lacks", async () => {
    const drafted = parseManifests((await runAsReader("draft", "--tenants")).stdout);
    expect(drafted.filter(({ kind }) => kind === "Tenant")).toHaveLength(teamIndexes.length + 2);
    const getBlocksAnnotation = (name) =>
      drafted.find(({ metadata }) => metadata.name === name).metadata.annotations?.["classgate.dev/classes"];
    expect(parseManifests(getBlocksAnnotation("gone"))[0].priorityClasses).toEqual({
      maxValue: 0,
      enforcement: "warn",
    });
    expect(getBlocksAnnotation("team-1")).toBeUndefined();
  });
});

describe("the HTML page, with 400 Tenants", { tags: ["long"] }, () => {
  useControlPlane();
  beforeAll(() =>
    addTenants(
      controlPlane.api,
      createRange(400, (index) => index),
    ),
  );

  let browser: Browser;
  let url: string;

  beforeAll(async () => {
    const [launched, { code, stdout }] = await Promise.all([
      findPrograms(["chromium-headless-shell"]).then((paths) =>
        chromium.launch({ executablePath: paths["chromium-headless-shell"] }),
      ),
      runAsReader("scan", "-o", "html"),
    ]);
    browser = launched;
    expect(code).toBe(1);
    url = pathToFileURL(join(writeFiles(directory, { "scan.html": stdout }), "scan.html")).href;
  });
  afterAll(() => browser?.close());

  /** Opens the page offline. The test fails if the page sends a request, opens a dialog or logs anything. */
  async function openPage(width = 1200, height = 800) {
    const page = await browser.newPage({ offline: true, viewport: { width, height } });
    const events = [];
    for (const name of ["request", "dialog", "console", "pageerror"]) page.on(name, () => events.push(name));
    onTestFinished(async () => {
      await page.close();
      expect(events).toEqual(["request"]);
    });
    await page.goto(url);
    const getVisibleTexts = (selector: string): Promise<string[]> =>
      page.evaluate(
        (query) =>
          [...document.querySelectorAll(query)]
            .filter((element) => element.checkVisibility())
            .map((element) => element.textContent),
        selector,
      );
    return { page, getVisibleTexts };
  }
  const GRID_GROUPS = "#grid .scroll:first-of-type tbody th";
  const BRONZE_GROUPS = '#priorities li[data-classes="PriorityClass/bronze"] b';

  test("ranks classes by value, escapes names, and has a light and a dark scheme", async () => {
    const { page, getVisibleTexts } = await openPage();
    expect(await getVisibleTexts("#priorities :is(h3, h4)")).toEqual([
      ...["Priority 2,000,001,000", "system-node-critical", "Priority 2,000,000,000", "system-cluster-critical"],
      ...["Priority 10,000", "gold", "Priority 5,000", "deleted", "Priority 100", "bronze", "copper"],
      ...["Priority 50", "unused", "Priority 0", "(no class)"],
    ]);
    const groups = await getVisibleTexts(GRID_GROUPS);
    expect(groups).toHaveLength(403);
    expect(groups).toContain("(no group)");
    expect(await getVisibleTexts(".matrix :is(span, tbody th, tbody td)")).toEqual([
      "team-7",
      "team-8",
      "team-77",
      "2",
      "1",
    ]);
    expect(await getVisibleTexts("#quotas td:is(:first-child, .violating)")).toEqual(["team-398", " 92%", "team-77"]);
    expect(await getVisibleTexts("#violations td:nth-child(4)")).toEqual([
      "(any class)",
      "deleted",
      INJECTION_PAYLOAD.replace("\u001b", "\\u001b"),
      "gold",
    ]);
    expect(await page.evaluate("[document.images.length, document.documentElement.scrollWidth]")).toEqual([0, 1200]);
    expect((await page.locator("#grid table").first().boundingBox()).width).toBeLessThan(1200);

    const colours = "[getComputedStyle(document.body).color, getComputedStyle(document.body).backgroundColor]";
    const isDark = async () => (await page.evaluate(colours)).map((colour) => Number(/\d+/.exec(colour)) < 128);
    expect(await isDark()).toEqual([true, false]);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await isDark()).toEqual([false, true]);
  });

  test("sorts groups and scales bars by CPU, or by the selected column", async () => {
    const { page, getVisibleTexts } = await openPage();
    const getFirstGroups = async () =>
      [await getVisibleTexts(BRONZE_GROUPS), await getVisibleTexts(GRID_GROUPS)].map(([first]) => first);
    const getBarWidths = () =>
      page.locator(".bar").evaluateAll((bars) => bars.map(({ style }) => Number.parseFloat(style.width)));
    expect(await getFirstGroups()).toEqual(["team-398", "team-398"]);
    // gold requests 4.25 CPUs, and bronze 265.
    expect((await getBarWidths()).slice(2, 5)).toEqual([1.6, 0.2, 100]);
    await page.locator("#sort").selectOption("memory");
    expect(await getFirstGroups()).toEqual(["team-399", "team-399"]);
    await page.locator("#sort").selectOption("violations");
    expect((await getVisibleTexts(GRID_GROUPS)).slice(0, 3)).toEqual(["team-77", "gone", "team-7"]);
    expect(await getBarWidths()).toEqual([0, 0, 100, 100, 0, 0]);

    expect(await getVisibleTexts(BRONZE_GROUPS)).toHaveLength(6);
    await page.locator(".expand input").check();
    expect(await getVisibleTexts(BRONZE_GROUPS)).toHaveLength(401);
  });

  test("filters by exactly one group or class, or by text, and shows the count of matches", async () => {
    const { page, getVisibleTexts } = await openPage();
    await page.locator("#group").selectOption("team-7");
    expect(await getVisibleTexts(`#priorities b, ${GRID_GROUPS}`)).toEqual(["team-7", "team-7", "team-7"]);
    expect(await getVisibleTexts("#status")).toEqual(["Filtered by group team-7: 1 of 403 groups, 1 of 4 violations."]);
    expect((await getVisibleTexts("#preemptions td")).slice(0, -1)).toEqual(["team-77", "team-7", "2", "gold"]);
    const cells = await getVisibleTexts("#grid tbody td");
    expect(cells.slice(0, 10)).toEqual(["1", "2Gi", "2", "1", "–", "–", "–", "✕ 1", "✓ 1", "–"]);

    await page.locator("#class").selectOption("PriorityClass/unused");
    expect(await getVisibleTexts(".no-match")).toEqual(Array(5).fill("No match."));
    await page.locator("#group").selectOption("");
    await page.locator("#class").selectOption("PriorityClass/gold");
    expect(await getVisibleTexts("#priorities h4, #grid [data-class]")).toEqual(["gold", "gold"]);
    expect(await getVisibleTexts("#grid tbody :is(th, td:not(.total))")).toEqual([
      ...["(no group)", " 3"],
      ...["team-77", "✕ 1"],
    ]);

    await page.locator("#clear").click();
    expect(await getVisibleTexts("#status, .no-match")).toEqual([""]);
    await page.locator("#search").fill("Team-39");
    expect(await getVisibleTexts(GRID_GROUPS)).toHaveLength(11);
  });

  test("prints every group, column and reason within the paper's width, and the filter", async () => {
    // A4 at 96 dpi, less the margins.
    const { page, getVisibleTexts } = await openPage(703);
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    expect(await getVisibleTexts(BRONZE_GROUPS)).toHaveLength(401);
    expect(await getVisibleTexts("#grid [data-class]")).toEqual(expect.arrayContaining(STORAGE_CLASSES));
    const overflowing = await page
      .locator("html, .scroll")
      .evaluateAll((elements) => elements.filter((element) => element.scrollWidth > element.clientWidth).length);
    expect(overflowing).toBe(0);

    await page.emulateMedia({ media: "screen" });
    await page.locator("#search").fill("greedy");
    await page.emulateMedia({ media: "print" });
    expect(await getVisibleTexts("#status")).toEqual([expect.stringContaining('Filtered by text "greedy"')]);
  });

  test.each([
    [360, 640],
    [1200, 700],
  ])("at %i by %i pixels, no name covers the grid and nothing covers the keyboard focus", async (width, height) => {
    const { page } = await openPage(width, height);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    expect((await page.locator(GRID_GROUPS).first().boundingBox()).width).toBeLessThan(width * 0.4);
    await page.locator("#violations .scroll").focus();
    for (let stopIndex = 0; stopIndex < 6; stopIndex++) {
      await page.keyboard.press("Shift+Tab");
      const isTopVisible = await page.evaluate(() => {
        const { left, top } = document.activeElement.getBoundingClientRect();
        return document.activeElement.contains(document.elementFromPoint(left + 5, Math.max(top, 0) + 5));
      });
      expect(isTopVisible).toBe(true);
    }
  });
});
