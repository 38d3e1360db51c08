import type { PriorityAttributes } from "../kinds/kind.ts";
import type { BlockViolation } from "../resolve/evaluate-name.ts";
import type { Block, ChosenDefault, Resolution } from "../resolve/resolution.ts";
import { suggestClasses } from "../resolve/suggest.ts";
import type { ClassGrantEntry } from "../resources/class-grant.ts";
import { escapeUnprintable, formatTime, formatTruncatedList, quote } from "../text.ts";

export interface ViolationDetails extends BlockViolation {
  readonly resolution: Resolution;
  readonly field: string;
  readonly name: string | null;
  readonly attributes: PriorityAttributes | undefined;
  /** Who chose the name, if the client did not. */
  readonly chosenBy: "cluster" | "kueue" | undefined;
  /** The grant that would allow the name if it had not expired. */
  readonly expiredGrant?: ClassGrantEntry | undefined;
}

const CLUSTER_DEFAULT_EXPLANATIONS = {
  cluster: " It is the cluster default, filled in because no class was set.",
  kueue: " It is the cluster default, by which Kueue ranks a job that names no class.",
};

/** Returns a message with the class, the owner of the violated rule, the field, the cause and the allowed classes. */
export function formatViolation(violation: ViolationDetails): string {
  const { resolution, block, field, name, chosenBy } = violation;
  const { kind } = resolution.kind;
  const summary =
    name === null
      ? `No ${kind} is set, and ${describeRuleSource(block.origin)} requires one (${field}).`
      : `${kind} ${quote(name)} is not allowed ${block.origin.kind === "Tenant" ? "for" : "by"} ${describeRuleSource(block.origin)} (${field}).`;
  if (block.denyAllReason)
    return `${summary} No ${kind} passes here for now. ${escapeUnprintable(block.denyAllReason)}.`;
  const { invalid } = block.rule.source;
  if (invalid) {
    return `${summary} The ${getOwnerNoun(block)}'s rule is invalid, and allows no ${kind} until it is fixed: ${invalid.reason}`;
  }
  return `${summary}${chosenBy ? CLUSTER_DEFAULT_EXPLANATIONS[chosenBy] : ""}${formatCause(violation)}${formatExpiredGrant(violation)} ${formatSuggestions(resolution, block)}`;
}

/** Returns a phrase such as `tenant "oil"` or `ClassPolicy "base"`, or a generic one without a `source`. */
export function describeRuleSource(source: { kind: string; name: string } | undefined): string {
  if (source === undefined) return "the policy";
  return `${source.kind === "Tenant" ? "tenant" : source.kind} ${quote(source.name)}`;
}

function getOwnerNoun({ origin }: Block): string {
  return origin.kind === "Tenant" ? "tenant" : "policy";
}

function formatCause({ resolution: { kind, classes }, block, rule, name, attributes }: ViolationDetails): string {
  switch (rule) {
    case "maxValue": {
      const value = attributes?.value ?? (name === null ? kind.valueWithoutClass : classes.get(name)?.value);
      return ` Priority ${value} is above the ${getOwnerNoun(block)}'s limit of ${block.rule.source.maxValue}.`;
    }
    case "allowPreemption":
      return ` It can preempt other pods, which the ${getOwnerNoun(block) === "tenant" ? "tenant may not do" : "policy forbids"}.`;
    case "defaultNotApplied":
      return " The default was not applied, or another mutating webhook removed it.";
    case "unknownClass":
      return " No such class exists.";
    case "closedClass":
      return ` ${escapeUnprintable(classes.get(name ?? "")?.closed ?? "")}, so it passes no rule.`;
    default:
      return "";
  }
}

function formatExpiredGrant({ expiredGrant }: ViolationDetails): string {
  if (expiredGrant?.expires === undefined) return "";
  return ` ClassGrant ${quote(expiredGrant.name)} allowed it, but expired at ${formatTime(expiredGrant.expires)}.`;
}

function formatSuggestions(resolution: Resolution, block: Block): string {
  const { names, total, onlyRetired } = suggestClasses(resolution);
  if (total === 0) {
    if (onlyRetired)
      return `Only a ${resolution.kind.kind} that is being retired passes here: ask an administrator for its successor.`;
    const { allowedRegex } = block.rule.source;
    const none = `The ${getOwnerNoun(block) === "tenant" ? "tenant" : "namespace"} may use no existing ${resolution.kind.kind}`;
    return allowedRegex === undefined ? `${none}.` : `${none}; its names must match ${quote(allowedRegex)}.`;
  }
  const defaultName = (resolution.default ?? resolution.auditDefault)?.name;
  const list = names.map((name) => (name === defaultName ? `${name} (default)` : name || '""'));
  return `Use one of: ${escapeUnprintable(formatTruncatedList(list, list.length, { total }))}.`;
}

export function appendContact(message: string, contact: string | undefined): string {
  return contact ? `${message} ${escapeUnprintable(contact)}` : message;
}

export function formatMalformedField(block: Block, field: string): string {
  return `The ${block.rule.kind.kind} cannot be checked for ${describeRuleSource(block.origin)}: ${field}, or what holds it, has the wrong type.`;
}

function formatDefault({ name, block }: ChosenDefault): string {
  return `${block.rule.kind.kind} ${quote(name)}, the default ${block.origin.kind === "Tenant" ? "for" : "of"} ${describeRuleSource(block.origin)}`;
}

export function formatMissingDefault(chosen: ChosenDefault, field: string): string {
  return `${formatDefault(chosen)}, does not exist (${field}). Name another class, or ask an administrator to create it.`;
}

/** Returns the warning for a `clusterDefault` that the client either wrote, or had injected into an empty `field`. */
export function formatEmptyFieldWarning(
  chosen: ChosenDefault,
  field: string,
  clusterDefault: string,
  replaced: boolean,
): string {
  const cause = `Under server-side apply, an empty ${field} cannot be told from the cluster default ${quote(clusterDefault)}`;
  return replaced
    ? `${cause}, which is not allowed here. The object gets ${formatDefault(chosen)}.`
    : `${cause}, which is allowed here and so is kept. Leave the field out to get ${formatDefault(chosen)}.`;
}

export function formatRetiredWarning(kind: string, name: string, successor: string, field: string): string {
  return `${kind} ${quote(name)} is being retired (${field}). Use ${quote(successor)} instead.`;
}

export function formatExpiryWarning(kind: string, name: string, grant: string, expires: number): string {
  return `${kind} ${quote(name)} is allowed here only by ClassGrant ${quote(grant)}, which expires at ${formatTime(expires)}.`;
}

export function formatMissingObject(namespace: string, tenant: string | null): string {
  if (tenant === null) return `Namespace ${quote(namespace)} does not exist.`;
  const problem = `Namespace ${quote(namespace)} belongs to tenant ${quote(tenant)}, which does not exist.`;
  return `${problem} Ask an administrator to create the Tenant or correct the namespace's label.`;
}
