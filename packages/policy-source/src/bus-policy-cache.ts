import { EventEmitter } from "node:events";
import { RequestCoalescer, waitForAbort } from "@classgate/async";
import {
  type Bus,
  type Change,
  type JournalListener,
  JournalReader,
  LOOKUP_TIMEOUT_MS,
  type Lookup,
  policyCacheEndpoint,
  policyJournal,
  sendRequest,
} from "@classgate/bus";
import { isEntry, isResource, PolicyStore, type Resource } from "@classgate/policy";
import type { Service } from "@classgate/service-host";
import { Histogram } from "prom-client";
import type { sourceSettings } from "./policy-settings.ts";
import type { ChangeListener, PolicySource } from "./policy-source.ts";
import { retryUntilDeadline } from "./retry-until-deadline.ts";

/** A service's in-memory cache of the policy journal. */
export class BusPolicyCache implements PolicySource {
  /** Replaced by each rebuild: read it again after every `await`. */
  policy: PolicyStore;
  /** Undefined until the first connection to NATS. */
  #connection: { bus: Bus; reader: JournalReader } | undefined;
  readonly #lookups = new RequestCoalescer<void>(0);
  readonly #events = new EventEmitter<{ change: Parameters<ChangeListener> }>().setMaxListeners(0);

  constructor(service: Service<typeof sourceSettings>, connecting: Bus | Promise<Bus>) {
    this.policy = new PolicyStore(service.config);
    const lag = new Histogram({
      name: "classgate_policy_lag_seconds",
      help: "From the watcher seeing a change until this replica applies it.",
      buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
      registers: [service.registry],
    });
    const journalListener: JournalListener = {
      onState: (entries) => {
        const policy = new PolicyStore(service.config);
        for (const change of entries) applyChange(policy, change);
        this.policy = policy;
        service.log.info("loaded the policy");
        this.#events.emit("change");
      },
      onChange: (change, lagMs) => {
        applyChange(this.policy, change);
        lag.observe(lagMs / 1000);
        this.#events.emit("change", change.resource as Resource, change.name);
      },
    };
    service.spawn(async (signal) => {
      const bus = await Promise.race([connecting, waitForAbort(signal)]);
      if (!bus) return;
      this.#connection = { bus, reader: new JournalReader(bus, policyJournal, service.log, journalListener) };
      await this.#connection.reader.run(signal);
    });
  }

  get ready(): boolean {
    return this.#connection?.reader.ready ?? false;
  }

  get ageMs(): number {
    return this.#connection?.reader.ageMs ?? Number.POSITIVE_INFINITY;
  }

  onChange(listener: ChangeListener): () => void {
    this.#events.on("change", listener);
    return () => void this.#events.off("change", listener);
  }

  refresh(lookup: Lookup, timeoutMs: number): Promise<void> {
    const read = async (): Promise<void> => {
      if (!this.#connection) throw new Error("this replica is not connected to NATS");
      await this.#connection.reader.waitForPosition(
        await sendRequest(this.#connection.bus, policyCacheEndpoint, lookup),
        LOOKUP_TIMEOUT_MS,
      );
    };
    return retryUntilDeadline(() => this.#lookups.read(JSON.stringify(lookup), read), timeoutMs);
  }
}

function applyChange(policy: PolicyStore, { resource, name, value }: Change): void {
  if (!isResource(resource)) return;
  policy.set(resource, name, isEntry(resource, value) ? value : undefined);
}
