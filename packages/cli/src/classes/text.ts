import {
  escapeUnprintable,
  type KindDescription,
  type NamespaceDescription,
  quote,
  type RuleSource,
} from "@classgate/policy";
import type { NamespaceDescriptionWithQuotas } from "@classgate/quota";
import { describeCapsuleRules } from "../capsule-rules.ts";
import { formatGroupTable } from "../quota/text.ts";
import { getColours } from "../terminal/colour.ts";
import { formatNames } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";

type Row = Record<string, string>;

export function describeClasses(description: NamespaceDescriptionWithQuotas): string[] {
  const { kinds, quotas = [] } = description;
  // With only a Tenant, the deciding source is always the same, so it is not shown.
  const hasMultipleSources = kinds.some(
    ({ rules, grants }) => grants.length > 0 || rules.some(({ kind }) => kind !== "Tenant"),
  );
  const tables = [
    hasMultipleSources ? kinds.flatMap(createRuleRows) : [],
    kinds.flatMap((kind) => createClassRows(kind, hasMultipleSources)),
  ];
  const caveats = kinds.flatMap(({ kind, capsuleRules }) =>
    capsuleRules ? [`${describeCapsuleRules(description.tenant ?? "", kind, capsuleRules)}.`] : [],
  );
  return [
    formatHeadline(description),
    ...caveats,
    ...tables.flatMap((rows) => (rows.length > 0 ? ["", formatTable(rows)] : [])),
    ...(quotas.length > 0 ? ["", formatGroupTable(quotas)] : []),
  ];
}

function formatHeadline(description: NamespaceDescriptionWithQuotas): string {
  const { namespace, state, reason, observe, partial, quotas } = description;
  const subject = `Namespace ${quote(namespace)}`;
  if (state === "ungoverned")
    return `${subject} ${escapeUnprintable(reason ?? "")}, so ${quotas?.length ? "only quotas apply" : "no rule applies"} there.`;
  const missing = state === "tenantMissing" ? ", which does not exist: every governed object is denied" : "";
  const mode = observe ? " Observe mode is on, so nothing is denied or defaulted." : "";
  return `${subject} ${formatGovernance(description)}${missing}.${mode}${partial ? " Classes that it may not use are omitted." : ""}`;
}

/** Returns a predicate that names the Tenant and the ClassPolicies whose rules apply. */
function formatGovernance({ tenant, kinds }: NamespaceDescription): string {
  const sources = kinds.flatMap(({ rules }) => rules).filter(({ kind }) => kind === "ClassPolicy");
  const policies = [...new Set(sources.map(({ name }) => quote(name)))];
  const policyNoun = policies.length === 1 ? "ClassPolicy" : "ClassPolicies";
  const predicates = [
    ...(tenant === null ? [] : [`belongs to tenant ${quote(tenant)}`]),
    ...(policies.length === 0 ? [] : [`is governed by ${policyNoun} ${formatNames(policies)}`]),
  ];
  return predicates.join(" and ") || "is selected only by ClassPolicies that have no block";
}

function createRuleRows({ kind, rules, grants, default: defaultClass }: KindDescription): Row[] {
  return [
    ...rules.map((rule) => ({
      kind,
      source: formatRuleSource(rule),
      effect:
        rule.enforcement + (rule.givesDefault ? `, sets the default ${escapeUnprintable(defaultClass ?? "")}` : ""),
    })),
    ...grants.map(({ name, classes, serviceAccounts, expires }) => ({
      kind,
      source: formatRuleSource({ kind: "ClassGrant", name }),
      effect: [
        `grants ${formatNames(classes.map((each) => each || '""'))}`,
        serviceAccounts ? ` to pods that run as ${formatNames(serviceAccounts)}` : "",
        expires ? ` until ${escapeUnprintable(expires)}` : "",
      ].join(""),
    })),
  ];
}

function createClassRows(described: KindDescription, hasMultipleSources: boolean): Row[] {
  const { kind, classes, rules, default: defaultClass, defaultFrom } = described;
  const { green, red, yellow } = getColours();
  const defaultLabel = defaultFrom === "cluster" ? "yes (cluster)" : "yes";
  const createRow = (name: string, allowed: string, rule: string, source: RuleSource | null | undefined): Row => ({
    kind,
    name: escapeUnprintable(name) || '""',
    allowed,
    rule,
    ...(hasMultipleSources && { "decided by": source ? formatRuleSource(source) : "-" }),
    default: name === defaultClass ? defaultLabel : "",
  });
  const rows = classes.map(({ name, allowed, admitted, undecided, rule, decidedBy, replacedBy }) => {
    const deciding = rules.find((each) => each.kind === decidedBy?.kind && each.name === decidedBy.name);
    const allowedLabel = replacedBy ? yellow(`retired: use ${escapeUnprintable(replacedBy)}`) : green("yes");
    const violationLabel = admitted ? yellow(`no (${deciding?.enforcement})`) : red("no");
    if (allowed && undecided) return createRow(name, yellow("undecided"), rule, decidedBy);
    return createRow(name, allowed ? allowedLabel : violationLabel, rule, decidedBy);
  });
  if (defaultClass === null || defaultFrom === "cluster" || classes.some(({ name }) => name === defaultClass))
    return rows;
  const defaultingRule = rules.find(({ givesDefault }) => givesDefault);
  return [...rows, createRow(defaultClass, red("missing"), "default", defaultingRule)];
}

function formatRuleSource({ kind, name }: RuleSource): string {
  return escapeUnprintable(`${kind}/${name}`);
}
