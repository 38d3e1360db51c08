import type { ClassList } from "../class-list.ts";
import { computeDigest, getCachedDigest } from "../digest.ts";
import type { ClassKind } from "../kinds/kind.ts";
import type { ClassGrantEntry } from "../resources/class-grant.ts";
import type { CompiledRule, RuleOwnerKind } from "../rules/compiled-rule.ts";
import type { Enforcement } from "../rules/rule.ts";

/** Whether any rule can apply in a namespace. `unselected` means that it has no tenant label and no policy selects it. */
export type NamespaceStatus = "governed" | "exempt" | "excluded" | "unselected" | "tenantMissing";

/** One rule that applies, and its owner. */
export interface Block {
  readonly origin: { readonly kind: RuleOwnerKind; readonly name: string };
  readonly enforcement: Enforcement;
  readonly rule: CompiledRule;
  readonly contact: string | undefined;
  /** Set if the block denies everything for an external reason: the namespace exceeds a limit, or listing classes fails. */
  readonly denyAllReason: string | undefined;
}

/** True if a template that violates `block` is denied, and does not only get a warning. */
export function deniesTemplates({ enforcement, rule }: Block): boolean {
  return enforcement === "deny" && rule.source.denyTemplates === true;
}

export interface ChosenDefault {
  readonly name: string;
  /** The field that sets it, such as `default` or `defaults[1]`. */
  readonly rule: string;
  readonly block: Block;
}

export interface ResolutionFields {
  readonly kind: ClassKind;
  readonly classes: ClassList;
  readonly status: NamespaceStatus;
  /** The Tenant's first, then the policies' by weight and name. A name must pass them all. */
  readonly blocks: readonly Block[];
  /** What an object that chooses no class gets. */
  readonly default: ChosenDefault | undefined;
  /** If `default` is unset, the default of a block under `audit`. It is recorded and never applied. */
  readonly auditDefault: ChosenDefault | undefined;
  /** True if an earlier default was skipped because its class is not cached, which is briefly so for a new class. */
  readonly skippedUnknownDefault: boolean;
  /** The unexpired grants that name a class of this kind, the longest-lived first. */
  readonly grants: readonly ClassGrantEntry[];
  /** The expired ones, the latest first. Only messages depend on them. */
  readonly expiredGrants: readonly ClassGrantEntry[];
}

/** The rules, default and grants for one class kind in a namespace. */
export interface Resolution extends ResolutionFields {
  /** True if any block applies. */
  readonly governed: boolean;
  /** When the first grant expires, in milliseconds. The resolution is valid until then, unless the policy changes. */
  readonly validUntil: number;
  /** Equal, in any process, for resolutions that produce the same results and messages. */
  readonly fingerprint: string;
}

export function createResolution(fields: ResolutionFields): Resolution {
  // Each change replaces this array, so it remains the one from which `fields` were computed.
  const classes = fields.classes.list();
  let fingerprint: string | undefined;
  return {
    ...fields,
    governed: fields.blocks.length > 0,
    validUntil: fields.grants.at(-1)?.expires ?? Number.POSITIVE_INFINITY,
    get fingerprint() {
      const { resource, kind, nameOnly, withoutClass } = fields.kind;
      fingerprint ??= computeDigest([
        [resource, kind, nameOnly, withoutClass],
        fields.status,
        getCachedDigest(classes),
        fields.blocks.map(({ origin, contact, rule }) => [origin, contact, getCachedDigest(rule.source)]),
        [fields.default, fields.auditDefault].map(
          (chosen) => chosen && [chosen.name, chosen.rule, chosen.block.origin],
        ),
        fields.grants.map(getCachedDigest),
        ...fields.expiredGrants.map(getCachedDigest),
      ]);
      return fingerprint;
    },
  };
}
