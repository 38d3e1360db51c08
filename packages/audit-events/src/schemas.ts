/**
 * Audit events are stored for weeks and exported for years, so every later release must read every type here. A type
 * may gain optional fields, and nothing else: any other change needs a new type beside the old one.
 */
import * as z from "zod";

export const eventTypes = {
  decision: "dev.classgate.decision.v1",
  change: "dev.classgate.policy.change.v1",
  baseline: "dev.classgate.policy.baseline.v1",
  changeV2: "dev.classgate.policy.change.v2",
  baselineV2: "dev.classgate.policy.baseline.v2",
  changeV3: "dev.classgate.policy.change.v3",
  baselineV3: "dev.classgate.policy.baseline.v3",
  baselineEnd: "dev.classgate.policy.baseline-end.v1",
  preemption: "dev.classgate.preemption.v1",
  gap: "dev.classgate.gap.v1",
  gapV2: "dev.classgate.gap.v2",
} as const;

export const outcomes = ["allowed", "defaulted", "refused", "violation"] as const;

/** The names of the types that `classgate/subscribe` exports. */
export const typeNames = z.registry<{ id: string }>();

const text = z.string();
const time = text.meta({ format: "date-time" });
const names = z.array(text).readonly();
const labels = z.record(text, text);
const nullableText = (description: string) => text.nullable().describe(description);

const outcome = z
  .enum(outcomes)
  .describe("A violation breaks a rule but is admitted.")
  .register(typeNames, { id: "Outcome" });

const resultFields = {
  outcome,
  enforced: z.boolean().describe("False under `enforcement: audit` and in observe mode: what `deny` would have done."),
  policy: text.optional().describe("The ClassPolicy whose block decided. Absent for the Tenant's."),
  rule: text.describe("What decided, such as allowed, defaults[1], maxValue, notListed or grant. More may be added."),
  message: nullableText("The text of a denial or violation."),
};

const decision = z
  .object({
    requestUid: text.describe("The AdmissionReview's uid. The events of one review share it."),
    operation: text.describe("CREATE or UPDATE."),
    user: text,
    object: z.object({
      apiVersion: text,
      kind: text,
      namespace: text,
      name: nullableText("Null while the API server has yet to generate it."),
      generateName: text.nullable(),
      controller: z.object({ apiVersion: text, kind: text, name: text, uid: text }).nullable(),
    }),
    tenant: nullableText("Null if the namespace has no tenant label, or is unknown."),
    group: text.optional().describe("The value of the namespace's group label. Absent if it has none."),
    tenantGeneration: z.number().nullable().describe("Null if there is no Tenant."),
    classKind: nullableText("Such as PriorityClass. Null if the namespace or its Tenant is missing."),
    field: text.nullable(),
    requested: nullableText("The class that the object named. For a default, the cluster default that it replaced."),
    applied: nullableText("The default."),
    ...resultFields,
    also: z
      .array(z.object(resultFields))
      .optional()
      .describe("Other blocks that the object violates, none stricter than the first."),
    grant: z
      .object({ name: text, expires: time.optional() })
      .optional()
      .describe("The ClassGrant without which the class would be denied."),
    quota: z
      .object({ name: text, group: text })
      .optional()
      .describe("The ClassQuota that the object does not fit, and the value of its groupBy label."),
    caller: z.object({
      address: nullableText("Where the review came from."),
      verified: z.boolean().describe("Whether the caller presented a client certificate from the configured CA."),
    }),
  })
  .register(typeNames, { id: "Decision" });

const preemptionParty = z
  .object({
    namespace: text,
    group: nullableText("The value of the namespace's group label."),
    pod: nullableText("Null for a Kueue Workload or a PodGroup."),
    uid: text.describe("Of the pod, Workload or PodGroup."),
    workload: z
      .object({ kind: text, name: text })
      .nullable()
      .describe("Its controller, such as a Deployment or a Job."),
    class: nullableText("Its PriorityClass or WorkloadPriorityClass."),
    priority: z.number().nullable(),
  })
  .describe("The workload, class and priority are null if the object was already deleted.")
  .register(typeNames, { id: "PreemptionParty" });

const preemption = z
  .object({
    reporter: z.enum(["scheduler", "kubelet", "kueue"]),
    verified: z
      .boolean()
      .describe("False unless the objects that the Event names confirm it. Tenants can create Events."),
    eventUid: text.describe("The UID of the Kubernetes Event."),
    node: nullableText("Null for Kueue."),
    victim: preemptionParty,
    preemptor: preemptionParty.nullable().describe("Null for the kubelet, which names none, or if it cannot be found."),
    preemptorUid: text
      .optional()
      .describe("For Kueue: the UID of the preempting Workload, even if it cannot be found."),
  })
  .register(typeNames, { id: "Preemption" });

const identity = { uid: text, generation: z.number() };
const rules = z
  .record(text, z.looseObject({ enforcement: text }))
  .describe(
    "Blocks by class resource, such as priorityclasses, with matchLabels and matchExpressions under `selector`.",
  );
const selector = z.looseObject({});
const closed = text.optional().describe("Why it is over a limit, and so has no labels and is deny-all.");

const problems = z.array(z.object({ type: text, field: text, message: text })).readonly();

const tenantState = z
  .object({ ...identity, labels: labels.optional(), owners: z.array(z.object({ kind: text, name: text })), rules })
  .register(typeNames, { id: "TenantState" });

const namespaceState = z.object({ tenant: text, labels, closed }).register(typeNames, { id: "NamespaceState" });

const classState = z
  .object({
    labels,
    clusterDefault: z.boolean(),
    value: z.number().optional(),
    preempts: z.boolean().optional(),
    replacedBy: text.optional(),
    closed,
  })
  .register(typeNames, { id: "ClassState" });

const classPolicyState = z
  .object({
    ...identity,
    namespaceSelector: selector
      .nullable()
      .describe("Null only in older events, where an invalid selector selected nothing."),
    tenantSelector: selector.optional(),
    hasInvalidSelector: z.literal(true).optional().describe("Set if invalid selector terms were left out."),
    fallback: z.boolean(),
    weight: z.number(),
    contact: text.optional(),
    rules,
  })
  .register(typeNames, { id: "ClassPolicyState" });

const classGrantState = z
  .object({
    ...identity,
    namespaces: names.optional(),
    tenants: names.optional(),
    namespaceSelector: selector.optional(),
    serviceAccounts: names.optional(),
    classes: z.record(text, names).describe("By class resource. Empty if the grant cannot be read."),
    expires: time.optional(),
    reason: text,
  })
  .register(typeNames, { id: "ClassGrantState" });

const classQuotaState = z
  .object({
    ...identity,
    namespaceSelector: selector,
    groupBy: text.optional(),
    enforcement: text,
    failurePolicy: text,
    items: z
      .array(
        z.object({
          id: text,
          key: text.describe("The field of the spec, such as priorityClasses."),
          names: names.optional(),
          minValue: z.number().optional(),
          hard: labels,
          overflowClass: text.optional(),
        }),
      )
      .readonly(),
    problems: problems.describe("Why nothing fits the quota. Empty for a valid one."),
  })
  .register(typeNames, { id: "ClassQuotaState" });

const apiResource = z.object({ group: text, resource: text });

const classDefinitionState = z
  .object({
    ...identity,
    kind: text,
    classResource: apiResource.optional(),
    clusterDefault: text.optional(),
    references: z
      .array(
        z.object({
          resource: apiResource,
          path: names.describe("The steps of the path. The step [*] is every item of a list."),
          when: z.object({ field: text, equals: text, default: text.optional() }).optional(),
          defaultable: z.literal(true).optional(),
          required: z.literal(true).optional(),
        }),
      )
      .readonly(),
    problems: problems.describe("Why the blocks of its kind are deny-all. Empty for a valid definition."),
  })
  .describe("Its classes and blocks are recorded under the resource customclasses_NAME.")
  .register(typeNames, { id: "ClassDefinitionState" });

const bareNamespaceState = z
  .object({ tenant: z.null(), labels, closed })
  .register(typeNames, { id: "BareNamespaceState" });

const outageState = z
  .object({ reason: text })
  .describe("Why the class resource that the entry names cannot be listed.")
  .register(typeNames, { id: "OutageState" });

const state = z.union([tenantState, namespaceState, classState]).register(typeNames, { id: "State" });
const stateV2 = z
  .union([classPolicyState, classGrantState, bareNamespaceState, outageState])
  .register(typeNames, { id: "StateV2" });
const stateV3 = z.union([classDefinitionState, classQuotaState]).register(typeNames, { id: "StateV3" });

const revision = {
  term: z.number().describe("Increases each time that a policy cache becomes the leader."),
  serial: z.number().describe("Increases within a term. All events of one baseline have the same value."),
};
const key = {
  resource: text.describe("Such as tenants or priorityclasses. It determines the schema of the state."),
  name: text,
};

function createChangeSchema<Form extends z.ZodType>(stateSchema: Form) {
  const user = nullableText("Who changed an object that contains rules. Null if that is not known.").optional();
  return z.object({ ...revision, ...key, previous: stateSchema.nullable(), current: stateSchema.nullable(), user });
}

const baselineEnd = z
  .object({
    ...revision,
    entries: z.number().describe("The number of version 1 entries in the baseline."),
    entriesV2: z.number().optional().describe("The number of version 2 entries in the baseline."),
    entriesV3: z.number().optional().describe("The number of version 3 entries in the baseline."),
    tenantLabel: text.optional(),
    groupLabel: text.optional().describe("Absent if the tenant label identifies teams."),
    excludedNamespaces: names.optional(),
  })
  .register(typeNames, { id: "BaselineEnd" });

const gap = z
  .object({
    reason: z.enum(["overflow", "evicted"]).describe("A publisher's buffer was full, or the stream was full."),
    tenant: nullableText("Whose events were lost. For an eviction without `subjects`, who had the most in the stream."),
    namespace: text.optional().describe("Whose events were lost, if that is a namespace without a tenant."),
    subjects: names.optional().describe("The subjects that an eviction purged. If absent, the stream's oldest events."),
    lost: z.number().nullable().describe("The number of lost events. Null if that is not known."),
    from: time.nullable().describe("The time of the first lost event. Null if that is not known."),
    to: time.describe("No lost event is later than this."),
  })
  .register(typeNames, { id: "Gap" });

export const publisherSchema = z.object({
  source: text.describe("The `source` of its events, such as /classgate/admission."),
  idPrefix: text.describe(
    "The `id` of its events starts with this, except for those of validation, whose `id` stands for the request.",
  ),
  hostname: text.describe("In a cluster, the name of its pod."),
});

const gapV2 = z
  .object({
    reason: text.describe("`disconnected`: its heartbeats ended without a final one. More may be added."),
    publisher: publisherSchema.describe("The process whose buffered events may be missing."),
    from: time.describe("Its earlier events reached the stream."),
    to: time.describe("When the gap was detected."),
  })
  .register(typeNames, { id: "GapV2" });

function createEventSchema<Type extends string, Data extends z.ZodType>(
  type: Type,
  id: string,
  description: string,
  data: Data,
) {
  const envelope = { specversion: z.literal("1.0"), id: text.describe("The same in every delivery."), source: text };
  const cluster = text.optional().describe("The chart value global.clusterName. Absent if that is empty.");
  return z
    .object({ ...envelope, type: z.literal(type), time, cluster, data })
    .meta({ title: type, description })
    .register(typeNames, { id });
}

export const eventSchema = z.discriminatedUnion("type", [
  createEventSchema(
    eventTypes.decision,
    "DecisionEvent",
    "What admission decided about one class of one object.",
    decision,
  ),
  createEventSchema(
    eventTypes.change,
    "PolicyChangeEvent",
    "A Tenant, a tenant's namespace or a class has changed. Null means that it is absent.",
    createChangeSchema(state).register(typeNames, { id: "PolicyChange" }),
  ),
  createEventSchema(
    eventTypes.baseline,
    "BaselineEntryEvent",
    "A Tenant, a tenant's namespace or a class in a copy of the whole policy.",
    z.object({ ...revision, ...key, current: state }).register(typeNames, { id: "BaselineEntry" }),
  ),
  createEventSchema(
    eventTypes.changeV2,
    "PolicyChangeEventV2",
    "A ClassPolicy, a ClassGrant, a namespace without a tenant or an outage has changed. Null means that it is absent.",
    createChangeSchema(stateV2).register(typeNames, { id: "PolicyChangeV2" }),
  ),
  createEventSchema(
    eventTypes.baselineV2,
    "BaselineEntryEventV2",
    "A ClassPolicy, a ClassGrant, a namespace without a tenant or an outage in a copy of the whole policy.",
    z.object({ ...revision, ...key, current: stateV2 }).register(typeNames, { id: "BaselineEntryV2" }),
  ),
  createEventSchema(
    eventTypes.changeV3,
    "PolicyChangeEventV3",
    "A ClassQuota or a ClassDefinition has changed. Null means that it is absent.",
    createChangeSchema(stateV3).register(typeNames, { id: "PolicyChangeV3" }),
  ),
  createEventSchema(
    eventTypes.baselineV3,
    "BaselineEntryEventV3",
    "A ClassQuota or a ClassDefinition in a copy of the whole policy.",
    z.object({ ...revision, ...key, current: stateV3 }).register(typeNames, { id: "BaselineEntryV3" }),
  ),
  createEventSchema(
    eventTypes.baselineEnd,
    "BaselineEndEvent",
    "A baseline is complete once it has this many entries.",
    baselineEnd,
  ),
  createEventSchema(eventTypes.preemption, "PreemptionEvent", "A pod or a Kueue Workload was preempted.", preemption),
  createEventSchema(eventTypes.gap, "GapEvent", "Events have been lost.", gap),
  createEventSchema(
    eventTypes.gapV2,
    "GapEventV2",
    "An unknown number of events, of any tenant, may have been lost.",
    gapV2,
  ),
]);

export type AuditEvent = z.infer<typeof eventSchema>;
export type EventOfType<Name extends keyof typeof eventTypes> = Extract<
  AuditEvent,
  { type: (typeof eventTypes)[Name] }
>;
export type DecisionEvent = EventOfType<"decision">;
export type DecisionData = z.infer<typeof decision>;
export type Outcome = z.infer<typeof outcome>;
export type Preemption = z.infer<typeof preemption>;
export type PreemptionParty = z.infer<typeof preemptionParty>;
export type Gap = z.infer<typeof gap>;
export type GapV2 = z.infer<typeof gapV2>;
export type BaselineEnd = z.infer<typeof baselineEnd>;
export type PolicyChange = EventOfType<"change" | "changeV2" | "changeV3">["data"];
export type BaselineEntry = EventOfType<"baseline" | "baselineV2" | "baselineV3">["data"];
export type EntryState = BaselineEntry["current"];
export type TenantState = z.infer<typeof tenantState>;
export type NamespaceState = z.infer<typeof namespaceState | typeof bareNamespaceState>;
export type ClassState = z.infer<typeof classState>;
export type ClassPolicyState = z.infer<typeof classPolicyState>;
export type ClassGrantState = z.infer<typeof classGrantState>;
export type ClassDefinitionState = z.infer<typeof classDefinitionState>;
export type ClassQuotaState = z.infer<typeof classQuotaState>;
export type OutageState = z.infer<typeof outageState>;

/** Parses `json`, keeping fields that a later release added. Throws for an unknown type or a malformed event. */
export function parseEvent(json: string): AuditEvent {
  const value: unknown = JSON.parse(json);
  const { error } = eventSchema.safeParse(value);
  if (error) throw new Error(`not an event that this release knows: ${z.prettifyError(error)}`);
  return value as AuditEvent;
}

/** Returns a JSON Schema for each type, by file name. */
export function generateJsonSchemas(): Map<string, string> {
  return new Map(
    eventSchema.options.map((schema) => [
      `${schema.shape.type.value}.json`,
      `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`,
    ]),
  );
}
