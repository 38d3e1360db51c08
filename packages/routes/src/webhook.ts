import { isDeepStrictEqual } from "node:util";
import {
  type ApiResource,
  EXEMPT_LABEL,
  type LabelRequirement,
  type LabelSelector,
  NAME_LABEL,
} from "@classgate/policy";

/** Mutation is written first, because a new validating entry may require a default that only mutation applies. */
export const STAGES = ["mutating", "validating"] as const;
export type Stage = (typeof STAGES)[number];

export interface WebhookRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly operations: readonly string[];
}

/** The fields of a webhook entry that Classgate reads or sets. It copies the others. */
export interface Webhook {
  readonly name: string;
  readonly clientConfig: { readonly caBundle?: string; readonly url?: string; readonly service?: { path?: string } };
  readonly rules?: readonly WebhookRule[];
  readonly failurePolicy?: string;
  readonly timeoutSeconds?: number;
  readonly namespaceSelector?: LabelSelector;
  readonly objectSelector?: LabelSelector;
  readonly matchConditions?: readonly { readonly name: string; readonly expression: string }[];
}

export interface Configuration {
  readonly metadata: { readonly name: string; readonly annotations?: Record<string, string> };
  readonly webhooks?: readonly Webhook[];
}

/** The chart uses the second name in observe mode, so that Helm deletes the fail-closed configurations. */
export const CONFIGURATION_NAMES = ["classgate", "classgate-observe"] as const;

/** With the value "true", prevents AKS from adding its own terms to the selectors. */
export const AKS_ENFORCER_ANNOTATION = "admissions.enforcer/disabled";

/** Disables an entry. The chart leaves `objectSelector` unset on the entries that routes replace, so no tool sees drift. */
export const MATCHES_NOTHING: LabelSelector = {
  matchExpressions: [
    { key: "classgate.dev/routed", operator: "Exists" },
    { key: "classgate.dev/routed", operator: "DoesNotExist" },
  ],
};

/** Returns the CA bundle, which the certificate issuer sets to the same value on every entry. */
export function getCaBundle({ webhooks = [] }: Configuration): string | undefined {
  return webhooks.find(({ clientConfig }) => clientConfig.caBundle)?.clientConfig.caBundle;
}

/** Returns a namespace selector for `terms` that matches no exempt namespace and none of `excludedNamespaces`. */
export function createNamespaceSelector(
  terms: readonly LabelRequirement[],
  excludedNamespaces: readonly string[],
): LabelSelector {
  return {
    matchExpressions: [
      ...terms,
      { key: EXEMPT_LABEL, operator: "DoesNotExist" },
      { key: NAME_LABEL, operator: "NotIn", values: excludedNamespaces },
    ],
  };
}

/** Returns the entries of `configuration`, each changed so that it matches no request. */
export function createDisabledEntries({ webhooks = [] }: Configuration): Webhook[] {
  return webhooks.map((webhook) => ({ ...webhook, objectSelector: MATCHES_NOTHING }));
}

/** True if the controller has disabled `configuration`, because the chart has switched to the other name. */
export function isDisabled({ webhooks = [] }: Configuration): boolean {
  return webhooks.every(({ objectSelector }) => isDeepStrictEqual(objectSelector, MATCHES_NOTHING));
}

/** Selects the chart's webhook configurations and the shards. */
export const CLASSGATE_SELECTOR = "app.kubernetes.io/name=classgate";

export function getConfigurationApi(stage: Stage): ApiResource {
  const kind = stage === "mutating" ? "MutatingWebhookConfiguration" : "ValidatingWebhookConfiguration";
  return { group: "admissionregistration.k8s.io", versions: ["v1"], resource: `${kind.toLowerCase()}s`, kind };
}
