import { afterAll, afterEach, beforeAll, expect } from "vitest";
import {
  type ApiResponse,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Manifest,
  ReviewClient,
  type Sandbox,
  type SandboxOptions,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";

const dryRun = { query: { dryRun: "All" } };

/** A sandbox for a group of tests that inject faults. Every process is restored after each test. */
export class FaultFixture {
  sandbox!: Sandbox;
  reviews!: ReviewClient;

  constructor(options: SandboxOptions) {
    beforeAll(async () => {
      this.sandbox = await startTestSandbox(options);
      this.reviews = new ReviewClient(this.sandbox);
      for (const name of ["gold", "silver", "bronze"])
        await expectSuccess(this.sandbox.api.create(buildPriorityClass(name)));
      await this.waitForCaches();
    });
    afterEach(async () => {
      if (options.proxy) Object.assign(this.sandbox.proxy, { watchDelay: 0, readDelay: 0, failWith: undefined });
      const servers = this.sandbox.processes.filter((it) => it !== this.sandbox.controlPlane.controllerManager);
      for (const server of servers) server.resume();
      await Promise.all(servers.map((server) => server.start()));
      await this.waitForCaches();
    }, 120_000);
    afterAll(async () => {
      this.reviews?.close();
      await this.sandbox?.stop();
    });
  }

  /** Creates a Tenant and a namespace of one name. By default it may use silver, and bronze is its default. */
  async createTeam(rule: object = {}): Promise<string> {
    const name = createUniqueName("team");
    await this.setRule(name, rule);
    await expectSuccess(this.sandbox.api.create(buildNamespace(name, name)));
    return name;
  }

  async createCachedTeam(rule: object = {}): Promise<string> {
    const name = await this.createTeam(rule);
    await waitForCacheSync(this.sandbox, "tenants", name);
    await waitForCacheSync(this.sandbox, "namespaces", name);
    return name;
  }

  /** Creates a team, and waits until its pods that name `className` skip the webhook. */
  async createTeamWithRoutes(className = "silver"): Promise<string> {
    const name = await this.createCachedTeam({ allowed: [className] });
    await waitUntil(async () => !(await this.callsWebhook(name, className)), { what: `the routes of ${name}` });
    return name;
  }

  /** True if the API server calls the webhook for such a pod. Nothing else may be sending reviews. */
  async callsWebhook(team: string, priorityClassName: string): Promise<boolean> {
    const getReviewCount = async () =>
      (await this.sandbox.getReplica("admission").scrapeMetrics()).getValue("classgate_review_duration_seconds_count");
    const before = await getReviewCount();
    await this.sandbox.api.create(buildPod(team, { priorityClassName }), dryRun);
    return (await getReviewCount()) > before;
  }

  /** Buffers the watch events of the watcher and the routes controller while `work` runs. */
  async withoutWatches(work: () => Promise<void>): Promise<void> {
    const releases = ["watcher", "routes"].map((service) => this.sandbox.getProxy(service).holdWatches());
    await work().finally(() => releases.map((release) => release()));
  }

  async setRule(team: string, rule: object): Promise<void> {
    await expectSuccess(
      this.sandbox.api.apply(
        buildTenant(team, { priorityClasses: { allowed: ["silver"], default: "bronze", ...rule } }),
      ),
    );
  }

  /** Waits until the watches have delivered everything stored so far to every policy cache. */
  async waitForCaches(): Promise<void> {
    const name = createUniqueName("marker");
    const markers = {
      tenants: buildTenant(name),
      namespaces: buildNamespace(name),
      priorityclasses: buildPriorityClass(name),
    };
    for (const marker of Object.values(markers)) await waitUntil(() => expectSuccess(this.sandbox.api.apply(marker)));
    for (const resource of Object.keys(markers)) await waitForCacheSync(this.sandbox, resource, name);
  }

  /** Like `expectDenied`, after waiting for the removal of any route that allows `object`. */
  async expectRevoked(object: Manifest, message: RegExp): Promise<void> {
    await waitUntil(async () => !(await this.sandbox.api.create(object, dryRun)).ok, { what: "the revocation" });
    await this.expectDenied(object, 403, message);
  }

  async expectDenied(object: Manifest, status: number, message: RegExp): Promise<ApiResponse> {
    const response = await this.sandbox.api.create(object);
    expect({ status: response.status, message: response.body.message }).toEqual({
      status,
      message: expect.stringMatching(message),
    });
    expect((await this.sandbox.api.get(object)).status).toBe(404);
    return response;
  }
}
