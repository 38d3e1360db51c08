import { text } from "node:stream/consumers";
import { KubeClient } from "@classgate/kube";

// biome-ignore lint/suspicious/noExplicitAny: the API server has validated these objects, and they are of every kind.
export type Json = any;

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name?: string; namespace?: string; [field: string]: Json };
  [field: string]: Json;
}

export interface ApiResponse {
  status: number;
  ok: boolean;
  body: Json;
  warnings: string[];
}

export interface ApiOptions {
  server: string;
  ca: string;
  cert?: string;
  key?: string;
  headers?: Record<string, string | string[]>;
}

export interface CallOptions {
  subresource?: string;
  query?: Record<string, string>;
}

/** A kubectl-like wrapper of KubeClient: it takes manifests of any kind, and returns denials and warnings as values. */
export class ApiClient {
  readonly #options: ApiOptions;
  readonly #client: KubeClient;
  readonly #closing = new AbortController();
  readonly #resources = new Map<string, { name: string; namespaced: boolean }>();

  constructor(options: ApiOptions) {
    this.#options = options;
    const { server, headers, ...tls } = options;
    const credentials = async () => ({ ...tls, headers: { "user-agent": "classgate-sandbox", ...headers } });
    this.#client = new KubeClient({ server, credentials });
  }

  /** Returns a client that impersonates `username` and `groups`. */
  as(username: string, groups: readonly string[] = []): ApiClient {
    const headers = { ...this.#options.headers, "impersonate-user": username, "impersonate-group": [...groups] };
    return new ApiClient({ ...this.#options, headers });
  }

  async request(method: string, path: string, body?: unknown, contentType = "application/json"): Promise<ApiResponse> {
    const response = await this.#client.send(method, path, { body, contentType, accept: "*/*", timeoutMs: 60_000 });
    const { statusCode: status = 0 } = response;
    const responseText = await text(response);
    const warnings = String(response.headers.warning ?? "").matchAll(/299 - "((?:[^"\\]|\\.)*)"/g);
    return {
      status,
      ok: status < 300,
      body: response.headers["content-type"]?.includes("json") ? JSON.parse(responseText) : responseText,
      warnings: [...warnings].map(([, quoted = ""]) =>
        Buffer.from(quoted.replace(/\\(.)/g, "$1"), "latin1").toString(),
      ),
    };
  }

  /** Whether discovery lists the kind of `object`. */
  async serves(object: Pick<Manifest, "apiVersion" | "kind">): Promise<boolean> {
    return (await this.#discoverResource(object)) !== undefined;
  }

  async create(object: Manifest, options?: CallOptions): Promise<ApiResponse> {
    return this.request("POST", await this.#buildPath(object, undefined, options), object);
  }

  /** Only `apiVersion`, `kind`, the name and the namespace are read, here and in `patch` and `delete`. */
  async get(object: Manifest, options?: CallOptions): Promise<ApiResponse> {
    return this.request("GET", await this.#buildPath(object, object.metadata.name, options));
  }

  async list(apiVersion: string, kind: string, namespace?: string, options?: CallOptions): Promise<ApiResponse> {
    return this.get({ apiVersion, kind, metadata: namespace ? { namespace } : {} }, options);
  }

  async replace(object: Manifest, options?: CallOptions): Promise<ApiResponse> {
    return this.request("PUT", await this.#buildPath(object, object.metadata.name, options), object);
  }

  /** A JSON Patch if `patch` is an array, else a merge patch. */
  async patch(object: Manifest, patch: unknown, options?: CallOptions): Promise<ApiResponse> {
    const type = `application/${Array.isArray(patch) ? "json" : "merge"}-patch+json`;
    return this.request("PATCH", await this.#buildPath(object, object.metadata.name, options), patch, type);
  }

  /** A forced server-side apply. */
  async apply(object: Manifest, options?: CallOptions): Promise<ApiResponse> {
    const query = { fieldManager: "classgate-sandbox", force: "true", ...options?.query };
    const path = await this.#buildPath(object, object.metadata.name, { ...options, query });
    return this.request("PATCH", path, object, "application/apply-patch+yaml");
  }

  async delete(object: Manifest, options?: CallOptions): Promise<ApiResponse> {
    if (!object.metadata.name) throw new Error(`Cannot delete a ${object.kind} that has no name.`);
    return this.request("DELETE", await this.#buildPath(object, object.metadata.name, options));
  }

  /** Aborted by `close`, which cancels callers that poll the API server. */
  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  close(): void {
    this.#closing.abort();
    this.#client.close();
  }

  async #buildPath(
    object: Manifest,
    name: string | undefined,
    { subresource, query }: CallOptions = {},
  ): Promise<string> {
    const resource = await this.#discoverResource(object);
    if (!resource) throw new Error(`The API server does not serve ${object.kind} in ${object.apiVersion}.`);
    const { namespace } = object.metadata;
    const scope = resource.namespaced && namespace ? ["namespaces", namespace] : [];
    const segments = [...scope, resource.name, name, subresource].filter((segment) => segment !== undefined);
    const search = query ? `?${new URLSearchParams(query)}` : "";
    return `${getGroupPath(object.apiVersion)}/${segments.map(encodeURIComponent).join("/")}${search}`;
  }

  async #discoverResource({ apiVersion, kind }: Pick<Manifest, "apiVersion" | "kind">) {
    const key = `${apiVersion}/${kind}`;
    if (!this.#resources.has(key)) {
      const { body } = await this.request("GET", getGroupPath(apiVersion));
      for (const resource of body.resources ?? []) {
        if (!resource.name.includes("/")) this.#resources.set(`${apiVersion}/${resource.kind}`, resource);
      }
    }
    return this.#resources.get(key);
  }
}

function getGroupPath(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
}

/** Returns the body of a 2xx response, and throws for any other status. */
export async function expectSuccess(pending: ApiResponse | Promise<ApiResponse>): Promise<Json> {
  const { ok, status, body } = await pending;
  if (!ok) throw new Error(`The API server returned HTTP ${status}: ${body?.message ?? body}`);
  return body;
}
