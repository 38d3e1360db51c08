import type { ClassKind, PriorityAttributes } from "../kinds/kind.ts";
import type { ClassGrantEntry } from "../resources/class-grant.ts";
import type { Block, Resolution } from "./resolution.ts";

/** The attributes of the object that names a class. */
export interface ReferrerAttributes {
  /** The object's own priority attributes, which take precedence over those of its class. */
  readonly attributes?: PriorityAttributes | undefined;
  /** Set for a pod or a pod template. */
  readonly serviceAccount?: string | undefined;
}

export interface BlockViolation {
  readonly block: Block;
  /** The part of the block that decided, such as `maxValue` or `notListed`. */
  readonly rule: string;
}

/** Whether a namespace may use a name. Unlike a `ClassFinding`, it involves no request, field or message. */
export interface NameEvaluation {
  /** True if it passes every block, or is granted. */
  readonly allowed: boolean;
  /** True if it violates no block under `deny`. */
  readonly admitted: boolean;
  /** The part of `block` that decides; `grant`; or `unrestricted` if there is no block. */
  readonly rule: string;
  /** The blocks that the name does not pass, in their order. Empty if it is granted. */
  readonly violations: readonly BlockViolation[];
  /** Set if the name passes only because of this grant. */
  readonly grant: ClassGrantEntry | undefined;
  /** The block that decides: the strictest violated one, or else the first. Undefined for a grant, or with no block. */
  readonly block: Block | undefined;
}

const NO_VIOLATIONS: readonly never[] = [];

/** Returns the result of `name` under every block and grant of a resolution. A null `name` means that no class is set. */
export function evaluateClassName(
  { kind, blocks, grants }: Resolution,
  name: string | null,
  referrer: ReferrerAttributes = {},
): NameEvaluation {
  let allowingRule: string | undefined;
  let violations: readonly BlockViolation[] = NO_VIOLATIONS;
  for (const block of blocks) {
    const { allowed, rule } = block.rule.evaluate(name, referrer.attributes);
    if (allowed) allowingRule ??= rule;
    else violations = [...violations, { block, rule }];
  }
  const [first] = violations;
  if (first === undefined) {
    const rule = allowingRule ?? "unrestricted";
    return { allowed: true, admitted: true, violations, grant: undefined, block: blocks[0], rule };
  }

  const grant = findGrant(grants, kind, name, referrer.serviceAccount);
  if (grant)
    return { allowed: true, admitted: true, violations: NO_VIOLATIONS, grant, block: undefined, rule: "grant" };
  const findViolation = (enforcement: string): BlockViolation | undefined =>
    violations.find(({ block }) => block.enforcement === enforcement);
  const { block, rule } = findViolation("deny") ?? findViolation("warn") ?? first;
  return { allowed: false, admitted: block.enforcement !== "deny", violations, grant: undefined, block, rule };
}

/** Returns the first of `grants` that allows `name` to an object that runs as `serviceAccount`. */
export function findGrant(
  grants: readonly ClassGrantEntry[],
  kind: ClassKind,
  name: string | null,
  serviceAccount = "",
): ClassGrantEntry | undefined {
  const grantedName = name ?? (kind.withoutClass === "asEmpty" ? "" : undefined);
  if (grantedName === undefined) return undefined;
  return grants.find(
    ({ classes, serviceAccounts }) =>
      classes[kind.resource]?.includes(grantedName) && (serviceAccounts?.includes(serviceAccount) ?? true),
  );
}
