import { hasStatus, type KubeClient } from "@classgate/kube";
import type { EventReason, PreemptionReport } from "./report.ts";
import type { PreemptionStore } from "./store.ts";

const CONFIG_MAP_NAME = "classgate-preemptions";
const MAX_CLOCK_SKEW_MS = 60_000;
const COMMIT_TIMEOUT_MS = 3000;

/** The store for records that cannot be read back: a ConfigMap with the last recorded resource version of each reason. */
export class CheckpointStore implements PreemptionStore {
  readonly #client: KubeClient;
  readonly #path: string;
  #checkpoints: Promise<void> | undefined;
  #data: Record<string, string> = {};

  constructor(client: KubeClient, namespace: string) {
    this.#client = client;
    this.#path = `/api/v1/namespaces/${namespace}/configmaps/${CONFIG_MAP_NAME}`;
  }

  load(): Promise<void> {
    this.#checkpoints ??= this.#client.call<{ data?: Record<string, string> }>("GET", this.#path).then(
      ({ data = {} }) => {
        this.#data = data;
      },
      (err) => {
        if (hasStatus(err, 404)) return;
        this.#checkpoints = undefined;
        throw err;
      },
    );
    return this.#checkpoints;
  }

  /** The time is compared too, because resource versions decrease when etcd is restored. */
  has(reason: EventReason, { resourceVersion, time }: PreemptionReport): boolean {
    const [, version, savedAt = ""] = /^(\d+) (.+)$/.exec(this.#data[reason] ?? "") ?? [];
    return (
      version !== undefined && resourceVersion <= BigInt(version) && time <= Date.parse(savedAt) + MAX_CLOCK_SKEW_MS
    );
  }

  async commit(reason: EventReason, resourceVersion: bigint): Promise<void> {
    const data = { [reason]: `${resourceVersion} ${new Date().toISOString()}` };
    await this.#client.call("PATCH", this.#path, {
      contentType: "application/apply-patch+yaml",
      query: { fieldManager: `classgate-${reason}`, force: "true" },
      body: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: CONFIG_MAP_NAME }, data },
      timeoutMs: COMMIT_TIMEOUT_MS,
    });
  }
}
