// What `classgate/subscribe` exports. Written by `npm run generate`.
// biome-ignore-all format: generated

export type AuditEvent =
  | DecisionEvent
  | PolicyChangeEvent
  | BaselineEntryEvent
  | PolicyChangeEventV2
  | BaselineEntryEventV2
  | PolicyChangeEventV3
  | BaselineEntryEventV3
  | BaselineEndEvent
  | PreemptionEvent
  | GapEvent
  | GapEventV2;
/**
 * A violation breaks a rule but is admitted.
 */
export type Outcome = "allowed" | "defaulted" | "refused" | "violation";
export type State = TenantState | NamespaceState | ClassState;
export type StateV2 = ClassPolicyState | ClassGrantState | BareNamespaceState | OutageState;
export type StateV3 = ClassDefinitionState | ClassQuotaState;

/**
 * What admission decided about one class of one object.
 */
export interface DecisionEvent {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.decision.v1";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: Decision;
}
export interface Decision {
  /**
   * The AdmissionReview's uid. The events of one review share it.
   */
  requestUid: string;
  /**
   * CREATE or UPDATE.
   */
  operation: string;
  user: string;
  object: {
    apiVersion: string;
    kind: string;
    namespace: string;
    /**
     * Null while the API server has yet to generate it.
     */
    name: string | null;
    generateName: string | null;
    controller: {
      apiVersion: string;
      kind: string;
      name: string;
      uid: string;
    } | null;
  };
  /**
   * Null if the namespace has no tenant label, or is unknown.
   */
  tenant: string | null;
  /**
   * The value of the namespace's group label. Absent if it has none.
   */
  group?: string;
  /**
   * Null if there is no Tenant.
   */
  tenantGeneration: number | null;
  /**
   * Such as PriorityClass. Null if the namespace or its Tenant is missing.
   */
  classKind: string | null;
  field: string | null;
  /**
   * The class that the object named. For a default, the cluster default that it replaced.
   */
  requested: string | null;
  /**
   * The default.
   */
  applied: string | null;
  outcome: Outcome;
  /**
   * False under `enforcement: audit` and in observe mode: what `deny` would have done.
   */
  enforced: boolean;
  /**
   * The ClassPolicy whose block decided. Absent for the Tenant's.
   */
  policy?: string;
  /**
   * What decided, such as allowed, defaults[1], maxValue, notListed or grant. More may be added.
   */
  rule: string;
  /**
   * The text of a denial or violation.
   */
  message: string | null;
  /**
   * Other blocks that the object violates, none stricter than the first.
   */
  also?: {
    outcome: Outcome;
    /**
     * False under `enforcement: audit` and in observe mode: what `deny` would have done.
     */
    enforced: boolean;
    /**
     * The ClassPolicy whose block decided. Absent for the Tenant's.
     */
    policy?: string;
    /**
     * What decided, such as allowed, defaults[1], maxValue, notListed or grant. More may be added.
     */
    rule: string;
    /**
     * The text of a denial or violation.
     */
    message: string | null;
  }[];
  /**
   * The ClassGrant without which the class would be denied.
   */
  grant?: {
    name: string;
    expires?: string;
  };
  /**
   * The ClassQuota that the object does not fit, and the value of its groupBy label.
   */
  quota?: {
    name: string;
    group: string;
  };
  caller: {
    /**
     * Where the review came from.
     */
    address: string | null;
    /**
     * Whether the caller presented a client certificate from the configured CA.
     */
    verified: boolean;
  };
}
/**
 * A Tenant, a tenant's namespace or a class has changed. Null means that it is absent.
 */
export interface PolicyChangeEvent {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.change.v1";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: PolicyChange;
}
export interface PolicyChange {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * Such as tenants or priorityclasses. It determines the schema of the state.
   */
  resource: string;
  name: string;
  previous: State | null;
  current: State | null;
  /**
   * Who changed an object that contains rules. Null if that is not known.
   */
  user?: string | null;
}
export interface TenantState {
  uid: string;
  generation: number;
  labels?: {
    [k: string]: string;
  };
  owners: {
    kind: string;
    name: string;
  }[];
  /**
   * Blocks by class resource, such as priorityclasses, with matchLabels and matchExpressions under `selector`.
   */
  rules: {
    [k: string]: {
      enforcement: string;
      [k: string]: unknown;
    };
  };
}
export interface NamespaceState {
  tenant: string;
  labels: {
    [k: string]: string;
  };
  /**
   * Why it is over a limit, and so has no labels and is deny-all.
   */
  closed?: string;
}
export interface ClassState {
  labels: {
    [k: string]: string;
  };
  clusterDefault: boolean;
  value?: number;
  preempts?: boolean;
  replacedBy?: string;
  /**
   * Why it is over a limit, and so has no labels and is deny-all.
   */
  closed?: string;
}
/**
 * A Tenant, a tenant's namespace or a class in a copy of the whole policy.
 */
export interface BaselineEntryEvent {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.baseline.v1";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: BaselineEntry;
}
export interface BaselineEntry {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * Such as tenants or priorityclasses. It determines the schema of the state.
   */
  resource: string;
  name: string;
  current: State;
}
/**
 * A ClassPolicy, a ClassGrant, a namespace without a tenant or an outage has changed. Null means that it is absent.
 */
export interface PolicyChangeEventV2 {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.change.v2";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: PolicyChangeV2;
}
export interface PolicyChangeV2 {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * Such as tenants or priorityclasses. It determines the schema of the state.
   */
  resource: string;
  name: string;
  previous: StateV2 | null;
  current: StateV2 | null;
  /**
   * Who changed an object that contains rules. Null if that is not known.
   */
  user?: string | null;
}
export interface ClassPolicyState {
  uid: string;
  generation: number;
  /**
   * Null only in older events, where an invalid selector selected nothing.
   */
  namespaceSelector: {
    [k: string]: unknown;
  } | null;
  tenantSelector?: {
    [k: string]: unknown;
  };
  /**
   * Set if invalid selector terms were left out.
   */
  hasInvalidSelector?: true;
  fallback: boolean;
  weight: number;
  contact?: string;
  /**
   * Blocks by class resource, such as priorityclasses, with matchLabels and matchExpressions under `selector`.
   */
  rules: {
    [k: string]: {
      enforcement: string;
      [k: string]: unknown;
    };
  };
}
export interface ClassGrantState {
  uid: string;
  generation: number;
  namespaces?: string[];
  tenants?: string[];
  namespaceSelector?: {
    [k: string]: unknown;
  };
  serviceAccounts?: string[];
  /**
   * By class resource. Empty if the grant cannot be read.
   */
  classes: {
    [k: string]: string[];
  };
  expires?: string;
  reason: string;
}
export interface BareNamespaceState {
  tenant: null;
  labels: {
    [k: string]: string;
  };
  /**
   * Why it is over a limit, and so has no labels and is deny-all.
   */
  closed?: string;
}
/**
 * Why the class resource that the entry names cannot be listed.
 */
export interface OutageState {
  reason: string;
}
/**
 * A ClassPolicy, a ClassGrant, a namespace without a tenant or an outage in a copy of the whole policy.
 */
export interface BaselineEntryEventV2 {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.baseline.v2";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: BaselineEntryV2;
}
export interface BaselineEntryV2 {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * Such as tenants or priorityclasses. It determines the schema of the state.
   */
  resource: string;
  name: string;
  current: StateV2;
}
/**
 * A ClassQuota or a ClassDefinition has changed. Null means that it is absent.
 */
export interface PolicyChangeEventV3 {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.change.v3";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: PolicyChangeV3;
}
export interface PolicyChangeV3 {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * Such as tenants or priorityclasses. It determines the schema of the state.
   */
  resource: string;
  name: string;
  previous: StateV3 | null;
  current: StateV3 | null;
  /**
   * Who changed an object that contains rules. Null if that is not known.
   */
  user?: string | null;
}
/**
 * Its classes and blocks are recorded under the resource customclasses_NAME.
 */
export interface ClassDefinitionState {
  uid: string;
  generation: number;
  kind: string;
  classResource?: {
    group: string;
    resource: string;
  };
  clusterDefault?: string;
  references: {
    resource: {
      group: string;
      resource: string;
    };
    /**
     * The steps of the path. The step [*] is every item of a list.
     */
    path: string[];
    when?: {
      field: string;
      equals: string;
      default?: string;
    };
    defaultable?: true;
    required?: true;
  }[];
  /**
   * Why the blocks of its kind are deny-all. Empty for a valid definition.
   */
  problems: {
    type: string;
    field: string;
    message: string;
  }[];
}
export interface ClassQuotaState {
  uid: string;
  generation: number;
  namespaceSelector: {
    [k: string]: unknown;
  };
  groupBy?: string;
  enforcement: string;
  failurePolicy: string;
  items: {
    id: string;
    /**
     * The field of the spec, such as priorityClasses.
     */
    key: string;
    names?: string[];
    minValue?: number;
    hard: {
      [k: string]: string;
    };
    overflowClass?: string;
  }[];
  /**
   * Why nothing fits the quota. Empty for a valid one.
   */
  problems: {
    type: string;
    field: string;
    message: string;
  }[];
}
/**
 * A ClassQuota or a ClassDefinition in a copy of the whole policy.
 */
export interface BaselineEntryEventV3 {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.baseline.v3";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: BaselineEntryV3;
}
export interface BaselineEntryV3 {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * Such as tenants or priorityclasses. It determines the schema of the state.
   */
  resource: string;
  name: string;
  current: StateV3;
}
/**
 * A baseline is complete once it has this many entries.
 */
export interface BaselineEndEvent {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.policy.baseline-end.v1";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: BaselineEnd;
}
export interface BaselineEnd {
  /**
   * Increases each time that a policy cache becomes the leader.
   */
  term: number;
  /**
   * Increases within a term. All events of one baseline have the same value.
   */
  serial: number;
  /**
   * The number of version 1 entries in the baseline.
   */
  entries: number;
  /**
   * The number of version 2 entries in the baseline.
   */
  entriesV2?: number;
  /**
   * The number of version 3 entries in the baseline.
   */
  entriesV3?: number;
  tenantLabel?: string;
  /**
   * Absent if the tenant label identifies teams.
   */
  groupLabel?: string;
  excludedNamespaces?: string[];
}
/**
 * A pod or a Kueue Workload was preempted.
 */
export interface PreemptionEvent {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.preemption.v1";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: Preemption;
}
export interface Preemption {
  reporter: "scheduler" | "kubelet" | "kueue";
  /**
   * False unless the objects that the Event names confirm it. Tenants can create Events.
   */
  verified: boolean;
  /**
   * The UID of the Kubernetes Event.
   */
  eventUid: string;
  /**
   * Null for Kueue.
   */
  node: string | null;
  victim: PreemptionParty;
  /**
   * Null for the kubelet, which names none, or if it cannot be found.
   */
  preemptor: PreemptionParty | null;
  /**
   * For Kueue: the UID of the preempting Workload, even if it cannot be found.
   */
  preemptorUid?: string;
}
/**
 * The workload, class and priority are null if the object was already deleted.
 */
export interface PreemptionParty {
  namespace: string;
  /**
   * The value of the namespace's group label.
   */
  group: string | null;
  /**
   * Null for a Kueue Workload or a PodGroup.
   */
  pod: string | null;
  /**
   * Of the pod, Workload or PodGroup.
   */
  uid: string;
  /**
   * Its controller, such as a Deployment or a Job.
   */
  workload: {
    kind: string;
    name: string;
  } | null;
  /**
   * Its PriorityClass or WorkloadPriorityClass.
   */
  class: string | null;
  priority: number | null;
}
/**
 * Events have been lost.
 */
export interface GapEvent {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.gap.v1";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: Gap;
}
export interface Gap {
  /**
   * A publisher's buffer was full, or the stream was full.
   */
  reason: "overflow" | "evicted";
  /**
   * Whose events were lost. For an eviction without `subjects`, who had the most in the stream.
   */
  tenant: string | null;
  /**
   * Whose events were lost, if that is a namespace without a tenant.
   */
  namespace?: string;
  /**
   * The subjects that an eviction purged. If absent, the stream's oldest events.
   */
  subjects?: string[];
  /**
   * The number of lost events. Null if that is not known.
   */
  lost: number | null;
  /**
   * The time of the first lost event. Null if that is not known.
   */
  from: string | null;
  /**
   * No lost event is later than this.
   */
  to: string;
}
/**
 * An unknown number of events, of any tenant, may have been lost.
 */
export interface GapEventV2 {
  specversion: "1.0";
  /**
   * The same in every delivery.
   */
  id: string;
  source: string;
  type: "dev.classgate.gap.v2";
  time: string;
  /**
   * The chart value global.clusterName. Absent if that is empty.
   */
  cluster?: string;
  data: GapV2;
}
export interface GapV2 {
  /**
   * `disconnected`: its heartbeats ended without a final one. More may be added.
   */
  reason: string;
  /**
   * The process whose buffered events may be missing.
   */
  publisher: {
    /**
     * The `source` of its events, such as /classgate/admission.
     */
    source: string;
    /**
     * The `id` of its events starts with this, except for those of validation, whose `id` stands for the request.
     */
    idPrefix: string;
    /**
     * In a cluster, the name of its pod.
     */
    hostname: string;
  };
  /**
   * Its earlier events reached the stream.
   */
  from: string;
  /**
   * When the gap was detected.
   */
  to: string;
}
export interface Filter {
    category?: "decision" | "policy" | "preemption" | "gap" | undefined;
    tenant?: string | undefined;
    /** Only decisions, with this outcome. */
    outcome?: Outcome | undefined;
}
export interface SubscribeOptions extends Filter {
    /** Skips older events. A durable that exists resumes where it was. */
    since?: Date | undefined;
    /** A name under which NATS remembers what has been handled. Subscribers with the same name share the events. */
    durable?: string | undefined;
    /** With false, the loop ends after the events stored so far, and a failure of NATS is thrown. Default: true. */
    follow?: boolean | undefined;
    /** Ends the loop. */
    signal?: AbortSignal | undefined;
    /** Called for each failure that is retried, and for each event that is skipped because it cannot be read. */
    onError?: ((error: unknown) => void) | undefined;
}
export interface Connection {
    close(): Promise<void>;
}
/** Connects as CLASSGATE_NATS_URL, CLASSGATE_NATS_CA_FILE, CLASSGATE_NATS_CERT_FILE and CLASSGATE_NATS_KEY_FILE say. */
export declare function connect(env?: Readonly<Record<string, string | undefined>>): Promise<Connection>;
/** An event counts as handled when the loop asks for the next. One at which it breaks or throws comes again. */
export declare function subscribe(connection: Connection, options: SubscribeOptions & ({
    outcome: Outcome;
} | {
    category: "decision";
})): AsyncGenerator<DecisionEvent, void>;
export declare function subscribe(connection: Connection, options?: SubscribeOptions): AsyncGenerator<AuditEvent, void>;
