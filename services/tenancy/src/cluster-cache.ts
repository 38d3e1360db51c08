import { EventEmitter } from "node:events";
import { type KubeClient, Reflector } from "@classgate/kube";
import type { WatchSource } from "@classgate/policy-source";
import { type AppliedRoutes, RoutesWatch } from "@classgate/rule-status";
import type { Logger } from "@classgate/service-host";
import type { ObjectDetails } from "./details.ts";
import { SetMultimap } from "./multimap.ts";
import { type Binding, isManagedName, managedBindings, type RoleBinding, toBinding } from "./rbac/role-binding.ts";

interface ClusterEvents {
  binding: [namespace: string, name: string];
  /** A watch was restarted from a list, which does not show a change that was undone in between. */
  relist: [];
  routes: [current: AppliedRoutes | undefined, previous: AppliedRoutes | undefined];
}

export interface ClusterOptions {
  readonly source: WatchSource<ObjectDetails>;
  readonly client: KubeClient;
  readonly log: Logger;
  readonly namespace: string;
  /** Without self-service there is no RBAC permission to read RoleBindings. */
  readonly selfService: boolean;
}

/** Caches objects from the API server. This service grants RBAC permissions, so it does not trust data from NATS. */
export class ClusterCache extends EventEmitter<ClusterEvents> {
  readonly source: WatchSource<ObjectDetails>;
  readonly bindingsByNamespace = new SetMultimap();
  readonly routes: RoutesWatch;
  readonly #bindings: Reflector<RoleBinding, Binding> | undefined;

  constructor({ source, client, log, namespace, selfService }: ClusterOptions) {
    super();
    this.source = source;
    this.routes = new RoutesWatch({
      client,
      log,
      namespace,
      onChange: (...routes) => this.emit("routes", ...routes),
    });
    if (!selfService) return;
    this.#bindings = new Reflector({
      client,
      log,
      collection: managedBindings,
      project: toBinding,
      onList: () => this.emit("relist"),
      onChange: (key, current) => {
        const [namespace = "", name = ""] = key.split("/");
        if (!isManagedName(name)) return;
        this.bindingsByNamespace[current ? "add" : "delete"](namespace, name);
        this.emit("binding", namespace, name);
      },
    });
  }

  getBinding(namespace: string, name: string): Binding | undefined {
    return this.#bindings?.items.get(`${namespace}/${name}`);
  }

  /** Resolves once everything has been listed. Acting sooner would revoke permissions of Tenants not yet seen. */
  async waitForSync(): Promise<void> {
    await Promise.all([this.source.synced, this.routes.waitForSync(), this.#bindings?.synced]);
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([this.routes.run(signal), this.#bindings?.run(signal)]);
  }
}
