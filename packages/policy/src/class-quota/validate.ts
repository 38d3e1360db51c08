import type { FieldError } from "../fields/error.ts";
import { formatFieldPath } from "../fields/path.ts";
import { getGuardNotices } from "../guarded-labels.ts";
import type { PolicyStore } from "../policy-store.ts";
import { toEntry } from "../resources/table.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { getMissingClassWarnings } from "../rules/warnings.ts";
import { quote } from "../text.ts";
import { getCoveredGrantWarnings } from "./grant-warnings.ts";
import { QUOTA_KEYS, quotaKinds } from "./kinds.ts";
import { listQuotaLabelKeys, matchesClasses } from "./match.ts";
import { parseClassQuota, type QuotaItem } from "./parse.ts";

/** Returns the errors and warnings for the ClassQuota `object`. */
export function validateClassQuota(
  object: unknown,
  policy: PolicyStore,
): { errors: FieldError[]; warnings: ValidationWarning[] } {
  const quota = toEntry("classquotas", object, policy.tenantLabel);
  // An entry keeps only the first few errors.
  if (quota.problems.length > 0) return { errors: parseClassQuota(object).errors, warnings: [] };
  const warnings = [
    ...getGuardNotices(policy, quota.enforcement === "deny" ? listQuotaLabelKeys(quota) : []),
    ...QUOTA_KEYS.flatMap((key) =>
      quota.items.filter((item) => item.key === key).flatMap((item, index) => getItemWarnings(policy, item, index)),
    ),
    ...getCoveredGrantWarnings(policy, [quota], policy.list("classgrants")),
  ];
  return { errors: [], warnings };
}

function getItemWarnings(policy: PolicyStore, item: QuotaItem, index: number): ValidationWarning[] {
  const { key, names = [], overflowClass } = item;
  const { kind } = quotaKinds[key];
  const classes = policy.getClassList(kind.resource);
  const warnings = getMissingClassWarnings(kind, classes, names, ["spec", key, index, "names"]);
  if (overflowClass === undefined) return warnings;
  const path = ["spec", key, index, "overflowClass"];
  const target = classes.get(overflowClass);
  if (target && matchesClasses(item, [overflowClass], target.value))
    warnings.push({ text: `${formatFieldPath(path)} has no effect: this item limits ${quote(overflowClass)} too` });
  return [...warnings, ...getMissingClassWarnings(kind, classes, [overflowClass], path)];
}
