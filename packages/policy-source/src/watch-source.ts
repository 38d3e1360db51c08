import { EventEmitter } from "node:events";
import type { Lookup } from "@classgate/bus";
import type { KubeClient } from "@classgate/kube";
import { PolicyStore, type PolicyStoreOptions, type Resource, toEntry } from "@classgate/policy";
import type { Service } from "@classgate/service-host";
import { createInformerFactory, type InformerFactory, type RunningInformer } from "./cluster/informer-factory.ts";
import type { PolicyInformerOptions } from "./cluster/policy-informer.ts";
import { instrumentSource } from "./instrument-source.ts";
import type { watchSettings } from "./policy-settings.ts";
import type { ChangeListener, PolicySource } from "./policy-source.ts";
import { retryUntilDeadline } from "./retry-until-deadline.ts";

export interface WatchSourceOptions<D> extends PolicyStoreOptions, Pick<PolicyInformerOptions<D>, "details"> {
  /** With a limit on the policy's age, a dead watch must increase that age. */
  readonly maxStaleness?: number | undefined;
}

/** The policy from this process's own watches on the API server. It calls no listener until it is ready. */
export class WatchSource<D = never> implements PolicySource {
  readonly policy: PolicyStore;
  ready = false;
  /** Resolves once it is ready. */
  readonly synced: Promise<void>;
  /** Resolves once its watches have stopped. */
  readonly ended: Promise<void>;
  readonly #informer: RunningInformer<D>;
  readonly #events = new EventEmitter<{
    change: Parameters<ChangeListener>;
    details: [resource: Resource, name: string];
    list: [];
  }>().setMaxListeners(0);

  constructor(startInformer: InformerFactory, options: WatchSourceOptions<D>, signal: AbortSignal) {
    const policy = new PolicyStore(options);
    this.policy = policy;
    this.#informer = startInformer<D>(
      {
        details: options.details,
        onPart: (resource, name, part) => {
          policy.set(resource, name, part && toEntry(resource, part, policy.tenantLabel));
          if (this.ready) this.#events.emit("change", resource, name);
        },
        onDetails: (...change) => void (this.ready && this.#events.emit("details", ...change)),
        onList: () => void (this.ready && this.#events.emit("list")),
      },
      signal,
    );
    const { cluster, ended } = this.#informer;
    if (options.maxStaleness !== undefined) cluster.verifyFreshnessFor(Number.POSITIVE_INFINITY);
    this.ended = ended;
    this.synced = cluster.synced.then(() => {
      this.ready = true;
      this.#events.emit("change");
    });
  }

  get ageMs(): number {
    return this.#informer.cluster.ageMs;
  }

  onChange(listener: ChangeListener): () => void {
    this.#events.on("change", listener);
    return () => void this.#events.off("change", listener);
  }

  refresh(lookup: Lookup, timeoutMs: number): Promise<void> {
    return retryUntilDeadline(async () => {
      if (!this.ready) throw new Error("the policy is not listed yet");
      await this.#informer.read(lookup);
    }, timeoutMs);
  }

  /** Reads one object from the API server, bypassing the rate limit on uncached reads. */
  async refreshObject(resource: Resource, name: string, signal: AbortSignal): Promise<void> {
    await this.#informer.cluster.reflectors.get(resource)?.refresh(name, signal);
  }

  /** Returns what the option `details` extracted from the object `name`. */
  getDetails(resource: Resource, name: string): D | undefined {
    return this.#informer.cluster.reflectors.get(resource)?.items.get(name)?.details;
  }

  onDetails(listener: (resource: Resource, name: string) => void): () => void {
    this.#events.on("details", listener);
    return () => void this.#events.off("details", listener);
  }

  /** Calls `listener` when a watch restarts from a list, which does not show a change that was undone in between. */
  onList(listener: () => void): () => void {
    this.#events.on("list", listener);
    return () => void this.#events.off("list", listener);
  }

  /** Returns the API version of `resource` that the cluster serves, if any. */
  getApiVersion(resource: Resource): string | undefined {
    return this.#informer.cluster.reflectors.get(resource)?.version;
  }
}

/** Watches the API server while `service` runs. The service is ready once the returned source has synced. */
export function startWatchPolicySource<D = never>(
  service: Service<typeof watchSettings>,
  client: KubeClient,
  { details }: Pick<WatchSourceOptions<D>, "details"> = {},
): WatchSource<D> {
  const stop = new AbortController();
  const source = new WatchSource(createInformerFactory(service, client), { ...service.config, details }, stop.signal);
  service.spawn((signal) => {
    signal.addEventListener("abort", () => stop.abort());
    return source.ended;
  });
  return instrumentSource(service, source);
}
