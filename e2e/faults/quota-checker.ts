// The quota invariant: no revision of etcd has a group over its limit, and after a recovery the ledgers equal a recount.
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { KubeClient } from "@classgate/kube";
import { LEDGERS_PATH, type LedgerSpec } from "@classgate/quota";
import { Loop } from "../harness/loop.ts";
import {
  buildClassQuota,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  createUniqueName,
  expectSuccess,
  type Json,
  type Manifest,
  type Sandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createReadyQuota } from "../harness/quotas.ts";
import type { Random } from "../harness/random.ts";

const QUOTA_NAME = "chaos";
const CLASS_NAME = "limited";
const GROUP_LABEL = "chaos-quota-group";
const POD_LABEL = "chaos-quota-pod";
const PODS_PATH = `/api/v1/pods?labelSelector=${POD_LABEL}`;
const NAMESPACES = ["quota-1", "quota-2", "quota-3"];
const MAX_PODS = 10;
const MAX_CORES = 16;
const CLIENT_COUNT = 2;

/** Returns a pod that the quota limits. */
export function buildLimitedPod(
  random: Random,
  labels: Record<string, string> = {},
  cores = random.nextInteger(1, 3),
): Manifest {
  const containers = [{ name: "app", image: "example.com/app", resources: { requests: { cpu: String(cores) } } }];
  const pod = buildPod(
    random.pick(NAMESPACES),
    { priorityClassName: CLASS_NAME, containers },
    createUniqueName("limited"),
  );
  return { ...pod, metadata: { ...pod.metadata, labels: { [POD_LABEL]: "true", ...labels } } };
}

/** Keeps one group at its limit with creates and deletions, and records each violation of the invariant. */
export class QuotaChecker {
  readonly counts = { quotaCreates: 0, quotaDenials: 0, quotaDelayedCreates: 0, quotaRevisions: 0 };
  readonly #sandbox: Sandbox;
  readonly #random: Random;
  readonly #violations: string[];
  readonly #client: KubeClient;
  readonly #closing = new AbortController();
  readonly #watch = new Loop(() => this.#watchPods().catch(() => {}), 100);
  readonly #load: Loop[];
  /** By UID: the pods in the last revision that the watch delivered. */
  #pods = new Map<string, Manifest>();

  /** Violations are appended to `violations`. */
  constructor(sandbox: Sandbox, random: Random, violations: string[]) {
    this.#sandbox = sandbox;
    this.#random = random;
    this.#violations = violations;
    this.#client = new KubeClient({ kubeconfig: sandbox.kubeconfig });
    // A request fails with a network error while the API server restarts.
    this.#load = [
      ...Array.from({ length: CLIENT_COUNT }, () => new Loop(() => this.#createPod().catch(() => {}), 200)),
      new Loop(() => this.#deletePod().catch(() => {}), 700),
    ];
  }

  async populate(): Promise<void> {
    const { api } = this.#sandbox;
    const quota = buildClassQuota(QUOTA_NAME, {
      namespaceSelector: { matchExpressions: [{ key: GROUP_LABEL, operator: "Exists" }] },
      groupBy: GROUP_LABEL,
      priorityClasses: [{ names: [CLASS_NAME], hard: { count: MAX_PODS, "requests.cpu": MAX_CORES } }],
    });
    const namespaces = NAMESPACES.map((name) => buildNamespace(name, undefined, { [GROUP_LABEL]: "team" }));
    for (const object of [buildPriorityClass(CLASS_NAME), ...namespaces]) await expectSuccess(api.create(object));
    await createReadyQuota(this.#sandbox, quota);
    this.#watch.start();
  }

  start(): void {
    for (const loop of this.#load) loop.start();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#load.map((loop) => loop.stop()));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.stop(), this.#watch.stop()]);
    this.#client.close();
  }

  async getLedger(): Promise<LedgerSpec> {
    const { items } = await expectSuccess(this.#sandbox.api.request("GET", LEDGERS_PATH));
    return items.find(({ spec }: Json) => spec.quota === QUOTA_NAME).spec;
  }

  async deleteAllPods(): Promise<void> {
    for (const namespace of NAMESPACES)
      await expectSuccess(this.#sandbox.api.request("DELETE", `/api/v1/namespaces/${namespace}/pods`));
  }

  /** Waits until the ledger's usage equals the stored pods. Reservations of failed creates may remain. */
  async waitForRecount(timeout: number): Promise<void> {
    const compare = async () => {
      const { items } = await expectSuccess(this.#sandbox.api.request("GET", PODS_PATH));
      const expected = [{ count: String(items.length), "requests.cpu": String(sumCores(items)) }];
      const actual = Object.values((await this.getLedger()).used);
      if (!isDeepStrictEqual(actual, expected))
        throw new Error(
          `the ledger has ${JSON.stringify(actual)}, and the stored pods use ${JSON.stringify(expected)}`,
        );
    };
    await waitUntil(compare, { what: "the quota's usage to equal a recount", timeout, interval: 250 });
  }

  /** Throws unless every reservation ends, and the group then fits exactly its limit. */
  async verifyCapacity(timeout: number): Promise<void> {
    await this.deleteAllPods();
    const hasNoReservations = async () => Object.keys((await this.getLedger()).reservations).length === 0;
    await waitUntil(hasNoReservations, { what: "the quota's reservations to end", timeout, interval: 500 });
    await this.waitForRecount(timeout);
    const creates = Array.from({ length: MAX_PODS + 2 }, () =>
      this.#sandbox.api.create(buildLimitedPod(this.#random, {}, 1)),
    );
    const codes = (await Promise.all(creates)).map(({ status }) => status).sort();
    if (!isDeepStrictEqual(codes, [...Array(MAX_PODS).fill(201), 403, 403]))
      throw new Error(`${codes.length} creates under a limit of ${MAX_PODS} pods returned ${codes.join(", ")}`);
  }

  async #createPod(): Promise<void> {
    const { ok, status, body } = await this.#sandbox.api.create(buildLimitedPod(this.#random));
    if (ok) this.counts.quotaCreates++;
    else if (status === 403 && body.message.includes("is exceeded")) this.counts.quotaDenials++;
    else if (status === 409) this.#violations.push(`a create under a quota returned 409: ${body.message}`);
  }

  async #deletePod(): Promise<void> {
    if (this.#pods.size === 0) return;
    await this.#sandbox.api.delete({ ...this.#random.pick([...this.#pods.values()]), apiVersion: "v1", kind: "Pod" });
  }

  /** Checks a list and each revision after it, until the watch ends. */
  async #watchPods(): Promise<void> {
    const { signal } = this.#closing;
    const { items, metadata } = await this.#client.call<Json>("GET", PODS_PATH, { signal });
    this.#pods = new Map(items.map((pod: Manifest) => [pod.metadata.uid, pod]));
    this.#checkRevision(metadata.resourceVersion);
    const path = `${PODS_PATH}&watch=true&resourceVersion=${metadata.resourceVersion}`;
    const input = await this.#client.open("GET", path, { signal, timeoutMs: 600_000 });
    for await (const line of createInterface({ input })) {
      const { type, object } = JSON.parse(line);
      if (type === "ERROR") return;
      if (type === "DELETED") this.#pods.delete(object.metadata.uid);
      else this.#pods.set(object.metadata.uid, object);
      this.#checkRevision(object.metadata.resourceVersion);
    }
  }

  #checkRevision(resourceVersion: string): void {
    this.counts.quotaRevisions++;
    const [podCount, cores] = [this.#pods.size, sumCores([...this.#pods.values()])];
    if (podCount <= MAX_PODS && cores <= MAX_CORES) return;
    this.#violations.push(
      `revision ${resourceVersion} has ${podCount} pods with ${cores} cores, over the quota of ${MAX_PODS} pods and ${MAX_CORES} cores`,
    );
  }
}

/** It does not use `@classgate/quota`, so that the recount is independent of the code under test. */
function sumCores(pods: readonly Manifest[]): number {
  return pods.reduce((sum, { spec }) => sum + Number(spec.containers[0].resources.requests.cpu), 0);
}
