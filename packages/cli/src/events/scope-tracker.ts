// A change of a ClassPolicy names no namespace, so the history is replayed to find the changes that altered a scope's rules.
import { type AuditEvent, eventTypes, type NamespaceState, type PolicyChange } from "@classgate/audit-events";
import {
  getNamespaceGroup,
  type Labels,
  type NamespaceEntry,
  type PolicyStore,
  type Resource,
} from "@classgate/policy";
import { getStateCodec, reconstructPolicyAt } from "@classgate/policy-history";
import { getRuleSignature } from "./rule-signature.ts";

export interface NamespaceScope {
  readonly namespace?: string | undefined;
  readonly group?: string | undefined;
}

export interface ScopedEvent {
  readonly event: AuditEvent;
  /** True if it is a change of the policy that concerns the scope. */
  readonly isInScope: boolean;
}

type ChangeEvent = AuditEvent & { readonly data: PolicyChange };

const MAX_DATE = new Date(8.64e15);
/** The history omits namespaces without a tenant until one of these exists, and then writes a baseline at once. */
const SELECTING_RESOURCES = ["classpolicies", "classquotas"];

/** Follows the policy's history, and marks the changes that concern a namespace or a group. */
export class ScopeTracker {
  readonly #scope: NamespaceScope;
  #policy: PolicyStore | undefined;
  #groupLabel = "";
  #hasAllNamespaces = false;
  /** The policy events since the last complete baseline. */
  #history: AuditEvent[] = [];
  /** Events that wait for the next baseline, since the first of them cannot be evaluated without it. */
  #deferred: AuditEvent[] = [];

  constructor(scope: NamespaceScope) {
    this.#scope = scope;
  }

  /** Adds the stream's next event, and returns those that are ready, in order. */
  async addEvent(event: AuditEvent): Promise<ScopedEvent[]> {
    if (event.type.startsWith("dev.classgate.policy.")) this.#history.push(event);
    if (event.type === eventTypes.baselineEnd) {
      const ready = (await this.#loadBaseline(event)) ? this.flush() : [];
      return [...ready, { event, isInScope: false }];
    }
    const needsBaseline =
      this.#policy && !this.#hasAllNamespaces && isChange(event) && SELECTING_RESOURCES.includes(event.data.resource);
    if (!needsBaseline && this.#deferred.length === 0) return [this.#evaluateEvent(event)];
    this.#deferred.push(event);
    return [];
  }

  /** Returns the deferred events. The policy may already contain their changes, which are first reverted. */
  flush(): ScopedEvent[] {
    const events = this.#deferred.splice(0);
    for (const { data } of events.filter(isChange).reverse()) this.#setState(data, data.previous);
    return events.map((event) => this.#evaluateEvent(event));
  }

  /** Returns false if the baseline that `end` ends is incomplete. */
  async #loadBaseline({ data: end }: Extract<AuditEvent, { type: typeof eventTypes.baselineEnd }>): Promise<boolean> {
    const history = this.#history;
    const past = await reconstructPolicyAt(history, MAX_DATE);
    if (past === undefined) return false;
    this.#policy = past.policy;
    this.#groupLabel = end.groupLabel ?? past.policy.tenantLabel;
    this.#hasAllNamespaces = history.some(
      ({ data }) =>
        "resource" in data &&
        data.term === end.term &&
        data.serial === end.serial &&
        SELECTING_RESOURCES.includes(data.resource),
    );
    this.#history = [];
    return true;
  }

  #evaluateEvent(event: AuditEvent): ScopedEvent {
    return { event, isInScope: isChange(event) && this.#applyChange(event.data, Date.parse(event.time)) };
  }

  /** Returns true if `change` concerns the scope. Before the first baseline, any change of a rule may. */
  #applyChange(change: PolicyChange, time: number): boolean {
    const { resource, name, previous, current } = change;
    const policy = this.#policy;
    if (resource === "namespaces") {
      this.#setState(change, current);
      return [previous, current].some(
        (state) => state && this.#containsNamespace(name, (state as NamespaceState).labels),
      );
    }
    if (policy === undefined) return true;
    const namespaces = this.#listNamespaces(policy);
    const [before, after] = [previous, current].map((state) => {
      this.#setState(change, state);
      return namespaces.map((namespace) => getRuleSignature(policy, namespace, time)).join();
    });
    return before !== after;
  }

  #setState({ resource, name }: PolicyChange, state: PolicyChange["current"]): void {
    const codec = getStateCodec(resource);
    if (codec) this.#policy?.set(resource as Resource, name, state ? codec.toEntry(name, state) : undefined);
  }

  #listNamespaces(policy: PolicyStore): NamespaceEntry[] {
    return policy.listNamespaces().filter(({ name, labels }) => this.#containsNamespace(name, labels));
  }

  #containsNamespace(name: string, labels: Labels): boolean {
    const { namespace = name, group } = this.#scope;
    return namespace === name && (group === undefined || getNamespaceGroup(labels, this.#groupLabel) === group);
  }
}

function isChange(event: AuditEvent): event is ChangeEvent {
  return event.type.startsWith("dev.classgate.policy.change.");
}
