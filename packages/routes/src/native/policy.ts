// The MutatingAdmissionPolicy that applies defaults inside the API server. It runs before the webhooks, so an object
// that it skips or fails on still matches a route, and gets its default from admission.
import {
  allOf,
  anyOf,
  type Cel,
  FALSE,
  hasOwnership,
  hasPath,
  ifElse,
  isBuiltIn,
  isIn,
  isWellFormed,
  matchesTerms,
  not,
  readName,
  TRUE,
  toLiteral,
} from "@classgate/cel";
import {
  type ClassKind,
  classKinds,
  LAST_APPLIED_PATH,
  MIRROR_POD_ANNOTATION,
  matchesLabelSelector,
  NODE_USER_PREFIX,
  NODES_GROUP,
  SelectorIndex,
  toManagedPath,
} from "@classgate/policy";
import { hasDefaultAction, listClusterDefaults, takesDefault } from "../conditions/defaults.ts";
import { combineReferences, isPod, listReferences, type Reference } from "../conditions/references.ts";
import { routeLimits } from "../limits.ts";
import type { Plan } from "../plan.ts";
import { findCommonTerms } from "../selectors.ts";
import { createYield, type Yield } from "../time-slice.ts";
import { createNamespaceSelector } from "../webhook.ts";
import { createDefaultTable, type DefaultTable, LABELS, listDefaults } from "./table.ts";

/** The name of the policy and of its binding. */
export const NATIVE_DEFAULTS_NAME = "classgate-defaults";

export interface NativeDefaults {
  /** The spec of the MutatingAdmissionPolicy. */
  readonly spec: object;
  readonly tables: readonly DefaultTable[];
  /** The Tenants in whose namespaces it applies defaults. */
  readonly tenants: ReadonlySet<string>;
  /** Namespaces that have no default, and that the policy skips by name. */
  readonly skippedNamespaces: ReadonlySet<string>;
}

const MAX_SKIPPED_BYTES = 32 * 1024;

/** Returns the native defaults of `plan`, or undefined if it has none. A kind whose table is too large is left out. */
export async function planNativeDefaults(plan: Plan): Promise<NativeDefaults | undefined> {
  const { settings, snapshot, scopes } = plan;
  const yieldIfDue = createYield();
  // A policy on a custom resource answers 503 until the API server has its schema.
  const references = listReferences(snapshot.policy, settings.jobKinds).filter(
    ({ type, resource }) => type === "field" && isBuiltIn(resource),
  );
  const tables: DefaultTable[] = [];
  let remainingBytes: number = routeLimits.nativePolicyBytes;
  // The built-in kinds get the space first.
  for (const kind of new Set([...classKinds, ...references.map((reference) => reference.kind)])) {
    if (!kind.defaultedOn.includes("create") || kind.defaultMatches || !references.some((each) => each.kind === kind))
      continue;
    // An object that names a class in a list takes no default, and `takesDefault` reads no lists.
    if (kind.classFields.some(({ repeats }) => repeats)) continue;
    const table = await createDefaultTable(kind, scopes, yieldIfDue);
    const lengths = table?.variables.map(({ expression }) => expression.length) ?? [];
    const bytes = lengths.reduce((sum, length) => sum + length, 0);
    if (!table || bytes > remainingBytes || lengths.some((length) => length > routeLimits.expressionLength)) continue;
    remainingBytes -= bytes;
    tables.push(table);
  }
  if (tables.length === 0) return undefined;

  const defaulting = tables.flatMap(({ rows }) => rows.filter(({ block }) => listDefaults(block.rule).length > 0));
  const namespaceSelector = createNamespaceSelector(findCommonTerms(defaulting), settings.excludedNamespaces);
  const skipped = await listNamespacesWithoutDefault(
    plan,
    namespaceSelector,
    new SelectorIndex(defaulting),
    yieldIfDue,
  );
  const tenants = snapshot.tenants.map(({ name }) => name);
  const tableOf = new Map(tables.map((table) => [table.kind, table]));
  const { resources, expression } = combineReferences(references, (reference) =>
    mayNeedDefault(reference, tableOf.get(reference.kind)),
  );
  const hasTenant = matchesTerms(LABELS, [{ key: settings.tenantLabel, operator: "Exists" }]);
  const isTenantKnown = defaulting.every(({ scope }) => scope.isTenant)
    ? TRUE
    : anyOf([not(hasTenant), isIn(`${LABELS}[${toLiteral(settings.tenantLabel)}]`, tenants)]);
  // A patch fails if its path is not in the schema. Such a path has a mutation of its own, so that the others still apply.
  const tablesByMutation = Map.groupBy(tables, (table) => table.kind.classFields[0].hasUnknownType && table);
  const patches = Array.from(tablesByMutation.values(), (group) =>
    group
      .map((table) =>
        createPatch(
          table,
          references.filter(({ kind }) => kind === table.kind),
        ),
      )
      .join(" + "),
  );
  const spec = {
    failurePolicy: "Ignore",
    reinvocationPolicy: "Never",
    matchConstraints: {
      matchPolicy: "Equivalent",
      namespaceSelector,
      objectSelector: {},
      resourceRules: resources.map(({ group, resource }) => ({
        apiGroups: [group],
        apiVersions: ["*"],
        operations: ["CREATE"],
        resources: [resource],
        scope: "Namespaced",
      })),
    },
    matchConditions: [
      { name: "may-need-a-default", expression: allOf([not(isIn("request.namespace", skipped)), expression]) },
    ],
    variables: [
      { name: "labels", expression: "namespaceObject.metadata.labels" },
      { name: "isTenantKnown", expression: isTenantKnown },
      ...tables.flatMap(({ variables }) => variables),
    ],
    mutations: patches.map((patch) => ({
      patchType: "JSONPatch",
      jsonPatch: { expression: ifElse("variables.isTenantKnown", patch, "[]") },
    })),
  };
  return { spec, tables, tenants: new Set(tenants), skippedNamespaces: new Set(skipped) };
}

/** An empty patch costs as much as a default, and a match condition can read only the namespace's name. */
async function listNamespacesWithoutDefault(
  { snapshot }: Plan,
  selector: Parameters<typeof matchesLabelSelector>[0],
  index: SelectorIndex<DefaultTable["rows"][number]>,
  yieldIfDue: Yield,
): Promise<string[]> {
  const names: string[] = [];
  for (const { name, labels, closed } of snapshot.policy.listNamespaces()) {
    if (index.matchCount > routeLimits.selectorMatches) break;
    if (matchesLabelSelector(selector, labels) && (closed || index.find(labels, 1).length === 0)) names.push(name);
    await yieldIfDue();
  }
  let remainingBytes = MAX_SKIPPED_BYTES;
  return names.sort().filter(({ length }) => {
    remainingBytes -= length + '"",'.length;
    return remainingBytes >= 0;
  });
}

function mayNeedDefault({ kind, resource }: Reference, table: DefaultTable | undefined): Cel {
  const classes = table?.rows[0]?.block.rule.classes;
  if (!classes) return FALSE;
  const replacesTyped = table.rows.some(({ block }) => block.rule.source.replaceClusterDefault);
  return allOf([
    isWellFormed(resource, kind),
    takesDefault(kind, hasDefaultAction(kind, classes, replacesTyped, "replace")),
    isPod(resource) ? not(isMirrorPodCreation()) : TRUE,
  ]);
}

function isMirrorPodCreation(): Cel {
  return allOf([
    hasPath("object", ["metadata", "annotations", MIRROR_POD_ANNOTATION]),
    `${toLiteral(NODES_GROUP)} in request.userInfo.?groups.orValue([])`,
    `request.userInfo.username == ${toLiteral(NODE_USER_PREFIX)} + object.spec.?nodeName.orValue("")`,
  ]);
}

/** Returns the list of JSON patch operations that write the default of `table` into an object of `references`. */
function createPatch(
  { kind, rows, name, replacesTyped, isContested }: DefaultTable,
  references: readonly Reference[],
): Cel {
  const [slot] = kind.classFields;
  const { classes } = (rows[0] as (typeof rows)[number]).block.rule;
  const isResource = isIn(
    "request.resource.resource",
    references.map(({ resource }) => resource.resource),
  );
  const isReplaced = ifElse(
    replacesTyped,
    hasDefaultAction(kind, classes, true, "replace"),
    hasDefaultAction(kind, classes, false, "replace"),
  );
  const parent = slot.path.slice(0, -1);
  const removals = (kind.derivedFields ?? []).map((field) =>
    ifElse(
      hasPath("object", [...parent, field]),
      `[JSONPatch{op: "remove", path: ${toPointer([...parent, field])}}]`,
      "[]",
    ),
  );
  const write = [...removals, `[JSONPatch{op: "add", path: ${toPointer(slot.path)}, value: ${name}}]`].join(" + ");
  const looksInjected = kind.replacesUnowned ? TRUE : isIn(name, listClusterDefaults(kind, classes));
  const needsOwner = allOf([looksInjected, isContested, hasOwnership(slot.path, ["unowned"])]);
  return ifElse(
    allOf([
      isResource,
      ...references.map(({ resource }) => isWellFormed(resource, kind)),
      // Only admission can read from this annotation whether the author typed the cluster default.
      kind.isDefaultedBySchema ? not(hasPath("object", LAST_APPLIED_PATH)) : TRUE,
      takesDefault(kind, isReplaced),
      parent.length > 0 ? hasPath("object", parent) : TRUE,
      `${name} != ""`,
    ]),
    `${ifElse(`${readName("object", slot)} != ${name}`, write, "[]")} + ${ifElse(needsOwner, createOwnerPatch(kind), "[]")}`,
    "[]",
  );
}

/**
 * A route calls the webhook for a cluster default that no field manager owns, if its own block has another default. So
 * where the chosen default looks like that, the policy records itself as the field's manager.
 */
function createOwnerPatch({ classFields: [{ path }] }: ClassKind): Cel {
  const fields = toManagedPath(path)
    .slice(1)
    .reduceRight((inner, key) => `{${toLiteral(key)}: ${inner}}`, "{}");
  const values = {
    manager: '"classgate"',
    operation: '"Update"',
    apiVersion: "object.apiVersion",
    fieldsType: '"FieldsV1"',
    fieldsV1: fields,
  };
  const entry = Object.entries(values).map(([key, value]) => `${toLiteral(key)}: dyn(${value})`);
  return `[JSONPatch{op: "add", path: "/metadata/managedFields/-", value: {${entry.join(", ")}}}]`;
}

function toPointer(path: readonly string[]): Cel {
  return toLiteral(path.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join(""));
}
