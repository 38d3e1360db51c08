// Builds a ClassGrant from the flags of `classgate grant`.
import {
  CUSTOM_CLASSES,
  classGrants,
  classKinds,
  describeFieldError,
  formatTime,
  type JsonObject,
  PolicyStore,
  quote,
  validateDnsSubdomain,
  validatePolicyObject,
} from "@classgate/policy";
import { parseFutureTime } from "../future-time.ts";

/** It also has a list for each built-in kind, such as `priorityClass`. */
export interface GrantSpecFlags extends Partial<Record<`${string}Class`, readonly string[]>> {
  namespace?: readonly string[];
  tenant?: readonly string[];
  namespaceLabel?: readonly string[];
  serviceAccount?: readonly string[];
  customClass?: readonly string[];
  for?: string;
  until?: string;
  permanent?: boolean;
  reason: string;
}

export interface GrantManifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; annotations?: Record<string, string> };
  spec: JsonObject;
}

/** Returns the ClassGrant `name`. Throws if a flag is missing, or if the webhook would reject the object. */
export function buildGrant(name: string, flags: GrantSpecFlags, now: number): GrantManifest {
  const { namespace, tenant, namespaceLabel, serviceAccount, customClass, reason } = flags;
  if (!(namespace ?? tenant ?? namespaceLabel)) throw new Error("one of -n, --tenant or --namespace-label is required");
  const classes = Object.fromEntries(
    classKinds.map(({ kind, key }) => [
      key,
      flags[kind.replace(/^./, (initial) => initial.toLowerCase()) as `${string}Class`],
    ]),
  );
  if (!customClass && !Object.values(classes).some(Boolean))
    throw new Error("a class is required, such as --priority-class gold");
  const fields = {
    namespaces: namespace,
    tenants: tenant,
    namespaceSelector: namespaceLabel && { matchLabels: parseLabels(namespaceLabel) },
    serviceAccounts: serviceAccount,
    ...classes,
    [CUSTOM_CLASSES]: customClass && Object.fromEntries(groupPairs("--custom-class", "DEFINITION=NAME", customClass)),
    expires: getExpiry(flags, now),
    reason,
  };
  const manifest = {
    apiVersion: `${classGrants.group}/${classGrants.versions[0]}`,
    kind: classGrants.kind,
    metadata: { name },
    spec: Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)),
  };
  const validation = validatePolicyObject(classGrants.resource, manifest, {
    besideCapsule: false,
    policy: new PolicyStore(),
  });
  const errors = [...validateDnsSubdomain(name, ["metadata", "name"]), ...validation.errors];
  if (errors.length > 0) throw new Error(`the ClassGrant is invalid: ${errors.map(describeFieldError).join("; ")}`);
  return manifest;
}

function getExpiry({ for: duration, until, permanent }: GrantSpecFlags, now: number): string | undefined {
  if (permanent) return undefined;
  const [flag, text] = until === undefined ? ["--for", duration] : ["--until", until];
  if (text === undefined) throw new Error("one of --for, --until or --permanent is required");
  const expires = Math.floor(parseFutureTime(flag, text, now) / 1000) * 1000;
  if (expires <= now) throw new Error(`${flag} must end in the future, but is ${quote(text)}`);
  return formatTime(expires);
}

function parseLabels(pairs: readonly string[]): Record<string, string | undefined> {
  const valuesByKey = groupPairs("--namespace-label", "KEY=VALUE", pairs);
  for (const [key, values] of valuesByKey)
    if (values.length > 1) throw new Error(`--namespace-label has several values for ${quote(key)}`);
  return Object.fromEntries(Array.from(valuesByKey, ([key, [value]]) => [key, value]));
}

/** Returns the values of `pairs` by their keys. `syntax` is the expected form, for the error. */
function groupPairs(flag: string, syntax: string, pairs: readonly string[]): Map<string, string[]> {
  const valuesByKey = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (key === undefined || value === undefined) throw new Error(`${flag} must be ${syntax}, but is ${quote(pair)}`);
    valuesByKey.getOrInsert(key, []).push(value);
  }
  return valuesByKey;
}
