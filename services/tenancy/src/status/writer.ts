import { isDeepStrictEqual } from "node:util";
import { getErrorMessage } from "@classgate/async";
import { FAST_RETRIES, type WorkQueue } from "@classgate/controller";
import { getCollectionPath } from "@classgate/kube";
import type { EntryOf, RuleResource, ruleResources } from "@classgate/policy";
import { getGenerationId } from "@classgate/routes";
import type { StatusInput } from "@classgate/rule-status";
import type { ObjectDetails } from "../details.ts";
import type { LeaderContext } from "../leader-context.ts";
import { RoutesGate } from "./routes-gate.ts";

/** Returns undefined if an input is not ready. The producer of that input enqueues the object again. */
export type StatusBuilder<R extends RuleResource> = (
  entry: EntryOf<R>,
  input: StatusInput & ObjectDetails,
) => object | undefined;

/** Reconciles the status of one resource's objects, and writes only what differs. */
export class RuleStatusWriter<R extends RuleResource> {
  /** Objects whose status may be out of date. */
  readonly queue: WorkQueue;
  readonly gate: RoutesGate;
  readonly #context: LeaderContext;
  readonly #definition: (typeof ruleResources)[number] & { resource: R };
  readonly #buildStatus: StatusBuilder<R>;

  constructor(
    context: LeaderContext,
    definition: (typeof ruleResources)[number] & { resource: R },
    buildStatus: StatusBuilder<R>,
  ) {
    const { term, log } = context;
    this.#context = context;
    this.#definition = definition;
    this.#buildStatus = buildStatus;
    this.gate = new RoutesGate(definition.resource, (name) => this.queue.add(name, true));
    term.onEnd(() => this.gate.close());
    this.queue = term.createQueue(definition.resource, {
      workers: 6,
      bulkWorkers: 2,
      reconcile: (name) => this.#reconcileStatus(name),
      onFailure: (name, err, failureCount) => {
        if (failureCount < FAST_RETRIES) return;
        log.warn({ resource: definition.resource, name, reason: getErrorMessage(err) }, "cannot write the status");
      },
    });
  }

  enqueueAll(): void {
    for (const { name } of this.#context.cluster.source.policy.list(this.#definition.resource))
      this.queue.add(name, false);
  }

  async #reconcileStatus(name: string): Promise<void> {
    const { cluster, client, term, countWrite } = this.#context;
    const { source } = cluster;
    const resource: R = this.#definition.resource;
    const entry = source.policy.get(resource, name);
    const details = source.getDetails(resource, name);
    const version = source.getApiVersion(resource);
    if (!entry || !details || !version) return this.gate.forget(name);
    const routes = cluster.routes.current;
    const isApplied = this.gate.checkApplied(entry, routes?.applied);
    if (isApplied === undefined) return;
    const { generation, uid } = entry;
    const routeError = routes?.errors[getGenerationId(entry)];
    const status = this.#buildStatus(entry, {
      ...details,
      generation,
      stored: details.status,
      isApplied,
      routeError,
      now: Date.now(),
    });
    if (status === undefined || isDeepStrictEqual(status, details.status)) return;
    // The `test` operation prevents writing this status to a later object of the same name.
    const body = [
      { op: "test", path: "/metadata/uid", value: uid },
      { op: "add", path: "/status", value: status },
    ];
    const path = `${getCollectionPath(this.#definition, version)}/${name}/status`;
    await countWrite(
      resource,
      client.call("PATCH", path, { body, contentType: "application/json-patch+json", signal: term.signal }),
    );
  }
}
