import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { getErrorMessage, Latch, sleep } from "@classgate/async";
import { type KubeClient, type KubeObject, Reflector } from "@classgate/kube";
import {
  asObject,
  classDefinitions,
  getDefinitionName,
  isClassResource,
  type JsonObject,
  namespaces,
  OUTAGES,
  policyResources,
  type Resource,
  toDenyAllNamespace,
  type WatchedResource,
} from "@classgate/policy";
import type { Logger } from "@classgate/service-host";
import { CustomClassWatches } from "./custom-class-watches.ts";
import { OutageDetector } from "./outage-detector.ts";
import { type NamespaceUsage, TenantBudgets } from "./tenant-budgets.ts";

/** The cached projection of an object. */
export interface CachedObject<D> {
  part: JsonObject;
  readonly details: D | undefined;
  /** Set for a tenant's namespace. */
  readonly usage: NamespaceUsage | undefined;
  /** Whether labels were dropped from the part, since the tenant is over its budget. */
  labelsDropped?: true;
}

export interface PolicyInformerOptions<D> {
  readonly client: KubeClient;
  readonly tenantLabel: string;
  readonly log?: Logger | undefined;
  /** Defaults to every policy resource. */
  readonly resources?: readonly WatchedResource[] | undefined;
  /** Called when the relevant part of an object changes. Outages are reported as entries too. */
  onPart(resource: Resource, name: string, part: JsonObject | undefined): void;
  /** Called for each list that a watch starts from. */
  onList?(resource: Resource): void;
  /** Returns the fields of `object` that a consumer needs in addition to the policy. */
  readonly details?: ((resource: Resource, object: KubeObject) => D | undefined) | undefined;
  onDetails?(resource: Resource, name: string): void;
  /** Called when the class resource of a ClassDefinition may not be listed. It then has no classes. */
  onForbidden?(resource: Resource): void;
}

const CHECK_INTERVAL_MS = 250;

/** True if the last list found that the API is not served. It then has no classes that could be stale. */
function isApiAbsent({ listedAt, version }: { listedAt: number; version: string | undefined }): boolean {
  return listedAt >= 0 && version === undefined;
}

function isCustom(resource: string): boolean {
  return getDefinitionName(resource) !== undefined;
}

/** Lists and watches every policy resource, and caches a size-limited projection of each object. */
export class PolicyInformer<D = never> {
  readonly #reflectors = new Map<string, Reflector<KubeObject, CachedObject<D>>>();
  /** Resolves once every resource is listed, or is a class kind in an outage. */
  readonly synced: Promise<void>;
  readonly #options: PolicyInformerOptions<D>;
  readonly #outages: OutageDetector;
  readonly #customClasses = new CustomClassWatches({
    add: (row) => this.#addReflector(row),
    remove: (resource) => this.#removeReflector(resource),
  });
  readonly #budgets = new TenantBudgets();
  /** Namespaces that fit their budget again, and whose labels must be read again. */
  readonly #namespacesToRefresh = new Set<string>();
  readonly #refreshLatch = new Latch();
  readonly #checkLatch = new Latch();
  readonly #synced = Promise.withResolvers<void>();

  constructor(options: PolicyInformerOptions<D>) {
    const { log, resources = policyResources } = options;
    this.#options = options;
    this.#outages = new OutageDetector((name, reason) => {
      if (reason === undefined) log?.info({ resource: name }, "class kind outage ended");
      else
        log?.error({ resource: name, reason }, "class kind outage started: it cannot be listed, and is now deny-all");
      options.onPart(OUTAGES, name, reason === undefined ? undefined : { name, reason });
    });
    for (const row of resources) this.#addReflector(row);
    this.synced = this.#synced.promise;
  }

  /** By resource. Those of custom classes come and go with their definitions. */
  get reflectors(): ReadonlyMap<string, Reflector<KubeObject, CachedObject<D>>> {
    return this.#reflectors;
  }

  /** The class kinds that cannot be listed, each with the reason. */
  get outages(): ReadonlyMap<string, string> {
    return this.#outages.reasons;
  }

  /**
   * The time since the cache last matched the API server. A failing class kind becomes deny-all, and is not counted.
   * Custom kinds are never counted, so that their APIs cannot make the other kinds stale.
   */
  get ageMs(): number {
    let maxAgeMs = 0;
    for (const [resource, reflector] of this.reflectors) {
      if (isCustom(resource)) continue;
      const { unlisted, ageMs } = reflector;
      const failing = unlisted && (unlisted.reason || this.outages.has(resource) || isApiAbsent(reflector));
      if (!failing || !isClassResource(resource)) maxAgeMs = Math.max(maxAgeMs, ageMs);
    }
    return maxAgeMs;
  }

  /** For the next `ms`, a dead watch increases `ageMs`. */
  verifyFreshnessFor(ms: number): void {
    for (const [resource, reflector] of this.reflectors) if (!isCustom(resource)) reflector.verifyFreshnessFor(ms);
  }

  /** Lists everything once. With `toleratesOutages`, a class kind that fails becomes deny-all. Other failures throw. */
  async list(toleratesOutages: boolean, signal: AbortSignal): Promise<void> {
    setMaxListeners(0, signal);
    // The definitions determine the custom resources.
    for (const listsCustom of [false, true]) {
      const selected = [...this.reflectors].filter(([resource]) => isCustom(resource) === listsCustom);
      await Promise.all(
        selected.map(([resource, reflector]) =>
          reflector.refresh(undefined, signal).catch((err) => {
            if (!toleratesOutages || !isClassResource(resource)) throw err;
            this.#outages.recordOutage(resource, getErrorMessage(err));
          }),
        ),
      );
    }
  }

  /** Lists and watches until the signal is aborted. */
  async run(signal: AbortSignal): Promise<void> {
    setMaxListeners(0, signal);
    const reflectors = [...this.reflectors].flatMap(([resource, reflector]) => (isCustom(resource) ? [] : reflector));
    await Promise.all([
      ...reflectors.map((reflector) => reflector.run(signal)),
      this.#customClasses.run(signal),
      this.#monitorOutages(signal),
      this.#refreshNamespaces(signal),
    ]);
  }

  #addReflector(row: WatchedResource): Reflector<KubeObject, CachedObject<D>> {
    const { client, log, onList, onForbidden } = this.#options;
    const { resource, apiResource = resource } = row;
    const reflector = new Reflector<KubeObject, CachedObject<D>>({
      client,
      collection: { ...row, resource: apiResource },
      log,
      project: (object) => this.#projectObject(row, object),
      onChange: (name, current, previous) => {
        // A read can finish after its definition has changed. A definition can also name a namespaced resource by mistake.
        if (this.#reflectors.get(resource) === reflector && !name.includes("/"))
          this.#handleChange(resource, name, current, previous);
      },
      onList: () => onList?.(resource),
      onUnlisted: () => this.#checkLatch.open(),
      ...(isCustom(resource) && { onForbidden: () => onForbidden?.(resource) }),
    });
    this.#reflectors.set(resource, reflector);
    void reflector.synced.then(() => this.#checkLatch.open());
    return reflector;
  }

  #removeReflector(resource: Resource): void {
    const names = [...(this.#reflectors.get(resource)?.items.keys() ?? [])];
    this.#reflectors.delete(resource);
    for (const name of names) this.#options.onPart(resource, name, undefined);
    this.#outages.forget(resource);
  }

  async #monitorOutages(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const all = [...this.reflectors];
      const classes = all.filter(([resource]) => isClassResource(resource));
      const othersListed = all.every(([resource, { unlisted }]) => !unlisted || isClassResource(resource));
      for (const [resource, reflector] of classes)
        this.#outages.check(
          resource,
          isApiAbsent(reflector) ? { unlisted: undefined } : reflector,
          othersListed,
          performance.now(),
        );
      if (all.every(([resource, { listedAt }]) => listedAt >= 0 || this.outages.has(resource))) this.#synced.resolve();
      // Only a pending list can time out.
      await this.#checkLatch.wait(signal, all.some(([, { unlisted }]) => unlisted) ? CHECK_INTERVAL_MS : undefined);
    }
  }

  async #refreshNamespaces(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(CHECK_INTERVAL_MS, signal)) {
      if (this.#namespacesToRefresh.size === 0) await this.#refreshLatch.wait(signal);
      try {
        for (const name of this.#namespacesToRefresh)
          await this.reflectors.get(namespaces.resource)?.refresh(name, signal);
      } catch {
        // The namespace stays deny-all until the next attempt. The reflector logs an unreachable API server.
      }
    }
  }

  #projectObject(row: WatchedResource, object: KubeObject): CachedObject<D> {
    const { tenantLabel, details } = this.#options;
    const part = row.getRelevantPart(object, tenantLabel);
    const { labels, creationTimestamp: created = "" } = object.metadata;
    const tenant = row.resource === namespaces.resource ? labels?.[tenantLabel] : undefined;
    const usage =
      typeof tenant === "string"
        ? { tenant, created, labelBytes: JSON.stringify(asObject(part.metadata).labels).length }
        : undefined;
    return { part, details: details?.(row.resource, object), usage };
  }

  #handleChange(
    resource: Resource,
    name: string,
    current: CachedObject<D> | undefined,
    previous: CachedObject<D> | undefined,
  ): void {
    const { onPart, onDetails } = this.#options;
    if (resource === namespaces.resource) {
      for (const other of this.#budgets.update(name, current?.usage, previous?.usage))
        if (other !== name) this.#recheckBudget(other);
      this.#enforceBudget(name, current);
    }
    if (resource === classDefinitions.resource) this.#customClasses.update(name, current?.part);
    if (!isDeepStrictEqual(current?.part, previous?.part)) onPart(resource, name, current?.part);
    if (!isDeepStrictEqual(current?.details, previous?.details)) onDetails?.(resource, name);
  }

  /** Another namespace's change may have moved this one in or out of its tenant's budget. */
  #recheckBudget(name: string): void {
    const cached = this.reflectors.get(namespaces.resource)?.items.get(name) as CachedObject<D>;
    const previous = cached.part;
    this.#enforceBudget(name, cached);
    if (!isDeepStrictEqual(cached.part, previous)) this.#options.onPart(namespaces.resource, name, cached.part);
  }

  /** Labels over the budget are not cached either, or they would exhaust this process's memory instead of the stream. */
  #enforceBudget(name: string, cached: CachedObject<D> | undefined): void {
    const excess = cached?.usage && this.#budgets.getLimitViolation(name, cached.usage);
    if (cached?.labelsDropped && !excess) {
      this.#namespacesToRefresh.add(name);
      this.#refreshLatch.open();
    } else this.#namespacesToRefresh.delete(name);
    if (!excess) return;
    cached.part = toDenyAllNamespace(cached.part, excess, this.#options.tenantLabel);
    cached.labelsDropped = true;
  }
}
