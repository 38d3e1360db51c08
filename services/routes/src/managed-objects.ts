import { isDeepStrictEqual } from "node:util";
import {
  type Collection,
  getCollectionPath,
  hasStatus,
  type KubeClient,
  type KubeObject,
  Reflector,
} from "@classgate/kube";
import type { Logger } from "@classgate/service-host";
import type { Metrics } from "./metrics.ts";

export const FIELD_MANAGER = "classgate-routes";

export interface ManagedObject extends KubeObject {
  metadata: KubeObject["metadata"] & { ownerReferences?: readonly object[]; managedFields?: readonly ManagedFields[] };
}

export interface ManagedFields {
  readonly manager?: string;
  readonly fieldsV1?: Record<string, Record<string, object>>;
}

export interface ManagedContext {
  readonly client: KubeClient;
  readonly log: Logger;
  readonly metrics?: Pick<Metrics, "writes" | "repairs"> | undefined;
  /** Called when another client changes an object. */
  onExternalChange(): void;
  /** Resolves when `bytes` may be written. Throws if this replica may no longer write. */
  beforeWrite(bytes: number): Promise<void>;
}

interface LastWrite<O> {
  /** The request body, with the metadata that the API server stored. A platform's webhook may have changed the rest. */
  readonly object: O;
  readonly watched: PromiseWithResolvers<void>;
  isWatched: boolean;
}

const CALL_TIMEOUT_MS = 10_000;

/** Objects of one kind that the controller watches and writes. Reads reflect its own writes before the watch does. */
export class ManagedObjects<O extends ManagedObject> {
  readonly reflector: Reflector<O, O>;
  /** When an object was last written or deleted, by `performance.now()`. */
  writtenAt = Number.NEGATIVE_INFINITY;
  readonly #context: ManagedContext;
  readonly #collection: Collection & { kind: string };
  readonly #writes = new Map<string, LastWrite<O>>();
  /** The size of each object's managed fields, which reach etcd with every write. */
  readonly #managedFieldsBytes = new Map<string, number>();
  readonly #deletedUids = new Set<string | undefined>();

  constructor(context: ManagedContext, collection: Collection & { kind: string }) {
    const { client, log, onExternalChange } = context;
    this.#context = context;
    this.#collection = collection;
    this.reflector = new Reflector<O, O>({
      client,
      log,
      collection,
      project: (object) => ({ ...object, metadata: omitManagedFields(object) }),
      onList: () => {
        for (const write of this.#writes.values()) markWatched(write);
        onExternalChange();
      },
      onChange: (_key, object, previous) => {
        const { name, uid } = ((object ?? previous) as O).metadata;
        if (!object && this.#deletedUids.delete(uid)) return;
        const write = this.#writes.get(name);
        if (write && (!object || getVersion(object) >= getVersion(write.object))) markWatched(write);
        if (!write || !object || getVersion(object) > getVersion(write.object)) onExternalChange();
      },
    });
  }

  list(): O[] {
    const objects = new Map(this.reflector.items.values().map((object) => [object.metadata.name, object]));
    for (const [name, { object, isWatched }] of this.#writes) {
      if (!isWatched || objects.get(name)?.metadata.resourceVersion === object.metadata.resourceVersion)
        objects.set(name, object);
    }
    return [...objects.values()].filter(({ metadata }) => !this.#deletedUids.has(metadata.uid));
  }

  get(name: string): O | undefined {
    return this.list().find(({ metadata }) => metadata.name === name);
  }

  /** Resolves once the watch has delivered every write, which is how the API server's admission plugins get them. */
  async waitForWatch(): Promise<void> {
    await Promise.all(this.#writes.values().map(({ watched }) => watched.promise));
  }

  /**
   * Stores `desired` unless `getContent` is equal for the current object, and returns the API server's response if it
   * wrote. With a `resourceVersion` in `desired` it replaces that version, and without one it creates the object.
   */
  async put(desired: O, getContent: (object: O) => unknown): Promise<O | undefined> {
    const { name, resourceVersion } = desired.metadata;
    const [current, previous] = [this.get(name), this.#writes.get(name)?.object];
    if (current && isDeepStrictEqual(getContent(desired), getContent(current))) return undefined;
    const { group, kind } = this.#collection;
    const body = { ...desired, kind, apiVersion: [group, this.reflector.version].filter(Boolean).join("/") };
    // RBAC can limit a server-side apply to a name, which it cannot do for a POST.
    const stored = await (resourceVersion
      ? this.#write("PUT", desired, body)
      : this.#write("PATCH", desired, body, "application/apply-patch+yaml"));
    if (previous && isDeepStrictEqual(getContent(desired), getContent(previous))) {
      this.#context.metrics?.repairs.inc();
      this.#context.log.warn({ kind, name }, "reverted an external change");
    }
    return stored;
  }

  /** Replaces the managed fields of `stored`, which is the response to the last write of that object. */
  async setManagedFields(
    { metadata: { name, resourceVersion } }: O,
    managedFields: readonly ManagedFields[],
  ): Promise<void> {
    const body = { metadata: { resourceVersion, managedFields: managedFields.length > 0 ? managedFields : [{}] } };
    await this.#write("PATCH", this.get(name) as O, body, "application/merge-patch+json");
  }

  async delete(name: string): Promise<void> {
    const current = this.get(name);
    if (!current) return;
    await this.#context.beforeWrite(0);
    this.#deletedUids.add(current.metadata.uid);
    try {
      await this.#call("DELETE", name, {});
    } catch (error) {
      if (!hasStatus(error, 404)) this.#deletedUids.delete(current.metadata.uid);
      if (!hasStatus(error, 404)) throw error;
    }
    this.#writes.get(name)?.watched.resolve();
    this.#writes.delete(name);
  }

  async #write(method: string, desired: O, body: object, contentType = "application/json"): Promise<O> {
    const { name } = desired.metadata;
    await this.#context.beforeWrite(
      Buffer.byteLength(JSON.stringify(desired)) + (this.#managedFieldsBytes.get(name) ?? 0),
    );
    const force = contentType.includes("apply") ? "true" : undefined;
    const stored = await this.#call(method, name, { body, contentType, query: { fieldManager: FIELD_MANAGER, force } });
    const write = {
      object: { ...desired, metadata: omitManagedFields(stored) },
      watched: Promise.withResolvers<void>(),
      isWatched: false,
    };
    this.#writes.get(name)?.watched.resolve(write.watched.promise);
    this.#writes.set(name, write);
    this.#managedFieldsBytes.set(name, JSON.stringify(stored.metadata.managedFields ?? []).length);
    const watched = this.reflector.items.values().find(({ metadata }) => metadata.name === name);
    if (watched && getVersion(watched) >= getVersion(stored)) markWatched(write);
    return stored;
  }

  async #call(method: string, name: string, options: object): Promise<O> {
    const { client, metrics } = this.#context;
    const path = `${getCollectionPath(this.#collection, this.reflector.version ?? "v1")}/${name}`;
    try {
      const response = await client.call<O>(method, path, { ...options, timeoutMs: CALL_TIMEOUT_MS });
      metrics?.writes.inc({ result: "ok" });
      this.writtenAt = performance.now();
      return response;
    } catch (error) {
      if (!hasStatus(error, 404, 409)) metrics?.writes.inc({ result: "failed" });
      throw error;
    }
  }
}

function markWatched(write: LastWrite<unknown>): void {
  write.isWatched = true;
  write.watched.resolve();
}

function omitManagedFields({ metadata: { managedFields: _, ...metadata } }: ManagedObject): ManagedObject["metadata"] {
  return metadata;
}

function getVersion({ metadata }: KubeObject): bigint {
  return BigInt(metadata.resourceVersion ?? 0);
}

/** Returns the metadata of an object that the controller creates. The garbage collector deletes it with `owner`. */
export function createMetadata(
  name: string,
  current: ManagedObject | undefined,
  ownerKind: string,
  owner: KubeObject,
): ManagedObject["metadata"] {
  const reference = {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: ownerKind,
    name: owner.metadata.name,
    uid: owner.metadata.uid as string,
  };
  const labels = {
    ...current?.metadata.labels,
    "app.kubernetes.io/name": "classgate",
    "app.kubernetes.io/component": "routes",
  };
  return { ...current?.metadata, name, labels, ownerReferences: [reference] };
}
