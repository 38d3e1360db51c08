// The part of an API server that the controller's unit tests need: lists, watches and writes, in memory.
import { PassThrough, Readable } from "node:stream";
import { ApiError, type KubeObject } from "@classgate/kube";

interface CallOptions {
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly body?: KubeObject;
  readonly signal?: AbortSignal;
}

interface Watch {
  readonly resource: string;
  readonly stream: PassThrough;
  matches(object: KubeObject): boolean;
}

export class MemoryApiServer {
  servesMutatingPolicies = false;
  /** Returns the failure with which to reject a write of `object`. */
  validate: (object: KubeObject) => { status: number; field?: string } | undefined = () => undefined;
  /** A write of the object `name` of `resource` completes when the returned promise resolves. */
  delayWrite: (resource: string, name: string) => Promise<void> | undefined = () => undefined;
  /** The resource of each successful write by a client. */
  readonly writes: string[] = [];
  readonly #objects = new Map<string, Map<string, KubeObject>>();
  readonly #watches: Watch[] = [];
  #version = 1;

  list(resource: string): KubeObject[] {
    return [...(this.#objects.get(resource)?.values() ?? [])];
  }

  get(resource: string, name: string): KubeObject | undefined {
    return this.#objects.get(resource)?.get(name);
  }

  store(resource: string, object: KubeObject): KubeObject {
    const { uid = crypto.randomUUID(), generation = 0 } = this.get(resource, object.metadata.name)?.metadata ?? {};
    const metadata = { ...object.metadata, uid, generation: generation + 1, resourceVersion: String(++this.#version) };
    const stored: KubeObject = JSON.parse(JSON.stringify({ ...object, metadata }));
    this.#objects.getOrInsert(resource, new Map()).set(metadata.name, stored);
    this.#notify(resource, "MODIFIED", stored);
    return stored;
  }

  remove(resource: string, name: string): void {
    const { metadata } = this.get(resource, name) as KubeObject;
    this.#objects.get(resource)?.delete(name);
    this.#notify(resource, "DELETED", { metadata: { ...metadata, resourceVersion: String(++this.#version) } });
  }

  async open(_method: string, path: string, { query = {}, signal }: CallOptions): Promise<Readable> {
    const resource = path.split("/").at(-1) ?? "";
    if (resource.startsWith("mutatingadmission") && !this.servesMutatingPolicies) throw new ApiError(404, "404");
    const matches = ({ metadata: { name, labels } }: KubeObject): boolean =>
      query.fieldSelector ? query.fieldSelector === `metadata.name=${name}` : labels !== undefined;
    if (!query.watch) {
      const list = { metadata: { resourceVersion: String(this.#version) }, items: this.list(resource).filter(matches) };
      return Readable.from([Buffer.from(JSON.stringify(list))]);
    }
    const stream = new PassThrough();
    signal?.addEventListener("abort", () => stream.destroy(new Error("the watch was aborted")));
    this.#watches.push({ resource, stream, matches });
    return stream;
  }

  async call(method: string, path: string, { body }: CallOptions): Promise<KubeObject | undefined> {
    const [resource = "", name = ""] = path.split("/").slice(-2);
    await this.delayWrite(resource, name);
    if (!body) return void this.remove(resource, name);
    if (method === "PUT" && body.metadata.resourceVersion !== this.get(resource, name)?.metadata.resourceVersion)
      throw new ApiError(409, "409 conflict");
    const failure = this.validate(body);
    if (failure) throw new ApiError(failure.status, `${failure.status} rejected`, 0, [{ field: failure.field ?? "" }]);
    this.writes.push(resource);
    return this.store(resource, body);
  }

  #notify(resource: string, type: string, object: KubeObject): void {
    for (const watch of this.#watches)
      if (watch.resource === resource && watch.matches(object))
        watch.stream.write(`${JSON.stringify({ type, object })}\n`);
  }
}
