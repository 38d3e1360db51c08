import { getInjectedName } from "../class-list.ts";
import { EXEMPT_LABEL } from "../labels.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import type { Enforcement } from "../rules/rule.ts";
import { findCapsuleRules } from "../tenant/capsule-rules.ts";
import { formatTime } from "../text.ts";
import { describeResolution } from "./describe.ts";
import type { Block, Resolution } from "./resolution.ts";
import { getNamespaceStatus, resolveNamespace } from "./resolve.ts";

/** A dry run of a pod with this label is denied, with its namespace's description after `CLASSES_RESPONSE_PREFIX`. */
export const CLASSES_QUERY_LABEL = "classgate.dev/question";
export const CLASSES_RESPONSE_PREFIX = "the classes of this namespace are ";

export interface RuleSource {
  kind: Block["origin"]["kind"] | "ClassGrant";
  name: string;
}

export interface KindDescription {
  kind: string;
  /** What an object that names no class gets. It need not exist. */
  default: string | null;
  defaultFrom: "tenant" | "policy" | "cluster" | null;
  /** The strictest rule's. Null without one. */
  enforcement: Enforcement | null;
  rules: (RuleSource & { enforcement: Enforcement; givesDefault: boolean })[];
  /** The Tenant's class rules that only Capsule evaluates, such as `spec.rules[0]`. They may deny any class below. */
  capsuleRules?: string[];
  grants: { name: string; classes: readonly string[]; serviceAccounts?: readonly string[]; expires?: string }[];
  classes: {
    name: string;
    allowed: boolean;
    /** Also true of a class that violates only rules under `warn` or `audit`. */
    admitted: boolean;
    /** True if Classgate admits it and one of `capsuleRules` may not. */
    undecided?: boolean;
    rule: string;
    decidedBy: RuleSource | null;
    replacedBy?: string;
  }[];
}

export interface NamespaceDescription {
  namespace: string;
  tenant: string | null;
  state: "governed" | "ungoverned" | "tenantMissing";
  /** Why it is ungoverned. */
  reason?: string | undefined;
  observe: boolean;
  /** True if denied classes are omitted, as they are for a user who may not read the rules. */
  partial: boolean;
  kinds: KindDescription[];
}

interface DescribeOptions {
  now: number;
  observe: boolean;
  partial: boolean;
}

export function describeNamespace(
  policy: PolicyStore,
  namespace: NamespaceEntry,
  options: DescribeOptions,
): NamespaceDescription {
  const { now, observe, partial } = options;
  const reason = getUngovernedReason(policy, namespace.name, now);
  const status = getNamespaceStatus(policy, namespace, now);
  const state = status === "governed" || status === "tenantMissing" ? status : "ungoverned";
  const capsuleRules = findCapsuleRules(policy, namespace);
  const kinds = policy.classKinds.map((kind) => {
    const fields = capsuleRules.filter(({ resources }) => resources.includes(kind.resource)).map(({ field }) => field);
    const described = markCapsuleRules(describeKind(resolveNamespace(policy, namespace, kind, now), state), fields);
    return { ...described, classes: described.classes.filter(({ admitted }) => admitted || !partial) };
  });
  return { namespace: namespace.name, tenant: namespace.tenant, state, reason, observe, partial, kinds };
}

/** Returns why the webhooks skip the namespace `name`, as a predicate. Undefined if it is governed or unknown. */
export function getUngovernedReason(policy: PolicyStore, name: string, now: number): string | undefined {
  if (policy.excludedNamespaces.includes(name)) return "is excluded from the webhooks";
  const namespace = policy.getNamespace(name);
  const status = namespace && getNamespaceStatus(policy, namespace, now);
  if (status === "exempt") return `has the label ${EXEMPT_LABEL}`;
  if (status !== "unselected") return undefined;
  return `has no label ${policy.tenantLabel}${policy.count("classpolicies") > 0 ? " and no ClassPolicy selects it" : ""}`;
}

function markCapsuleRules(described: KindDescription, fields: string[]): KindDescription {
  if (fields.length === 0) return described;
  const classes = described.classes.map((each) =>
    each.admitted
      ? { ...each, undecided: true, rule: each.rule === "unrestricted" ? "capsuleRules" : each.rule }
      : each,
  );
  return { ...described, capsuleRules: fields, classes };
}

function describeKind(resolution: Resolution, state: NamespaceDescription["state"]): KindDescription {
  const { kind, classes, blocks, grants, default: chosen } = resolution;
  const described = describeResolution(resolution);
  const injected = getInjectedName(resolution);
  const defaultOwner = chosen && (chosen.block.origin.kind === "Tenant" ? "tenant" : "policy");
  const isUngoverned = state === "ungoverned";
  return {
    kind: kind.kind,
    default: chosen?.name ?? injected ?? null,
    defaultFrom: defaultOwner ?? (injected === undefined ? null : "cluster"),
    enforcement: described.enforcement,
    rules: blocks.map((block) => ({
      ...block.origin,
      enforcement: block.enforcement,
      givesDefault: block === chosen?.block,
    })),
    grants: grants.map(({ name, classes, serviceAccounts, expires }) => ({
      name,
      classes: classes[kind.resource] ?? [],
      ...(serviceAccounts && { serviceAccounts }),
      ...(expires !== undefined && { expires: formatTime(expires) }),
    })),
    classes: described.classes.map(({ name, allowed, admitted, rule, block, grant }) => {
      const replacedBy = classes.get(name)?.replacedBy;
      return {
        name,
        ...(state === "governed"
          ? { allowed, admitted, rule }
          : { allowed: isUngoverned, admitted: isUngoverned, rule: state }),
        decidedBy: grant === undefined ? (block?.origin ?? null) : { kind: "ClassGrant", name: grant.name },
        ...(replacedBy && { replacedBy }),
      };
    }),
  };
}
