import { describeRuleSource, escapeUnprintable, quote } from "@classgate/policy";
import { getColours } from "../terminal/colour.ts";
import { formatTable } from "../terminal/table.ts";
import type { ClassSource, ReferenceExplanation, Result } from "./classes.ts";
import type { Explanation } from "./main.ts";
import type { QuotaExplanation } from "./quotas.ts";

const RESULT_COLOURS = { allowed: "green", warned: "yellow", undecided: "magenta", denied: "red" } as const;

const SOURCE_DESCRIPTIONS = {
  author: "set by the author",
  clusterDefault: "the cluster default",
  injected: "set on admission, by an earlier default or by another webhook",
  none: "no default applies",
} as const;

export function formatExplanation(explanation: Explanation): string {
  const { object, result, ungoverned, observe, messages, references, quotas } = explanation;
  const causes = quotas.filter((quota) => result !== "allowed" && quota.result === result);
  const applicableRules = quotas.length > 0 ? "only quotas apply" : "no rule applies";
  const header = [
    formatHeadline(explanation),
    ...(causes.length > 0 ? [`Cause: ${formatQuotaNames(causes.map(({ name }) => name))}.`] : []),
    ...(observe ? ["Observe mode is on, so nothing is denied or defaulted yet."] : []),
    ...(ungoverned
      ? [`Namespace ${quote(object.namespace)} ${escapeUnprintable(ungoverned)}, so ${applicableRules}.`]
      : []),
    ...messages.map(escapeUnprintable),
  ];
  return [header, ...references.map((each) => formatReference(each, object.namespace)), ...quotas.map(formatQuota)]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function formatHeadline({ object: { kind, namespace, name }, result, references, quotas }: Explanation): string {
  const subject = escapeUnprintable(`${kind} ${namespace}/${name}`);
  const causes = [
    ...references.filter((each) => each.result === result).map(({ inTemplate }) => inTemplate),
    ...quotas.filter((each) => each.result === result).map(({ template }) => template !== ""),
  ];
  const isAboutTemplates = result !== "allowed" && causes.length > 0 && causes.every(Boolean);
  return `${subject}: ${isAboutTemplates ? "the objects that it creates are " : ""}${formatResult(result)}`;
}

function formatResult(result: Result): string {
  return getColours()[RESULT_COLOURS[result]](result);
}

function formatReference(reference: ReferenceExplanation, namespace: string): string[] {
  const { classKind, className, field, rules, grant, result, messages } = reference;
  const rows = rules.map(({ kind, name, enforcement, passed, rule }) => ({
    source: escapeUnprintable(`${kind}/${name}`),
    enforcement,
    result: passed ? "passed" : "violated",
    rule,
  }));
  const expiry = grant?.expires ? `until ${grant.expires}` : "with no expiry";
  return [
    `${classKind} ${className === null ? "<none>" : quote(className)} (${escapeUnprintable(field)}): ${formatResult(result)}`,
    ...indentLines([
      ...formatOrigin(reference, namespace),
      ...(rows.length > 0 ? formatTable(rows).split("\n") : [`No rule covers ${classKind}.`]),
      ...(grant ? [`ClassGrant ${quote(grant.name)} allows it, ${expiry}.`] : []),
      ...messages.map(escapeUnprintable),
    ]),
  ];
}

function formatOrigin({ source, className, overflowQuotas }: ReferenceExplanation, namespace: string): string[] {
  if (overflowQuotas === undefined) return [`Origin: ${formatSource(source)}.`];
  const command = escapeUnprintable(`classgate events -n ${namespace} --class ${className}`);
  return [
    `Origin: ${formatSource(source)}, or else the overflowClass of ${formatQuotaNames(overflowQuotas)}.`,
    `If a quota replaced the class, this command shows the rule quotaOverflow: ${command}`,
  ];
}

function formatQuotaNames(names: readonly string[]): string {
  return Array.from(new Set(names), (name) => `ClassQuota ${quote(name)}`).join(", ");
}

function formatSource(source: ClassSource): string {
  if (source.type !== "default") return SOURCE_DESCRIPTIONS[source.type];
  return `the default that ${describeRuleSource(source.rule)} sets${source.field === "default" ? "" : ` in ${source.field}`}`;
}

function formatQuota({ name, group, template, limits, result, message, overflowClass }: QuotaExplanation): string[] {
  const scope = [group && `group ${quote(group)}`, escapeUnprintable(template)].filter(Boolean).join(", ");
  const rows = limits.map(({ classes, resource, used, hard }) => ({
    classes,
    resource,
    used: used ?? "unknown",
    hard,
  }));
  return [
    `ClassQuota ${quote(name)}${scope && ` (${scope})`}: ${formatResult(result)}`,
    ...indentLines([
      ...(rows.length > 0 ? formatTable(rows).split("\n") : []),
      ...(message ? [escapeUnprintable(message)] : []),
      ...(overflowClass
        ? [`The pod gets PriorityClass ${quote(overflowClass)} instead, if that is allowed and fits.`]
        : []),
    ]),
  ];
}

function indentLines(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
