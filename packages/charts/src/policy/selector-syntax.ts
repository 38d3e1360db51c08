// The syntax of label selectors in the CRDs, which is enforced even while the webhook is absent or in observe mode.
import { limits, MAX_NAME_LENGTH } from "@classgate/policy";

const MAX_LABEL_VALUE_LENGTH = 63;
const LABEL_NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
const DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const LABEL_KEY_PATTERN = `^(${DNS_LABEL}([.]${DNS_LABEL})*/)?${LABEL_NAME}$`;

/** CEL's cost estimate needs a bound. No object has this many labels within the limit of 16 KiB. */
const MAX_MATCH_LABELS = 4096;

/** The API server drops `nullable: false`, so the keyword is left out of the JSON instead. */
const notNull = { nullable: undefined };
const labelValue = { pattern: `^(${LABEL_NAME})?$` };
/** As in Kubernetes' own selectors. Otherwise server-side apply turns a map into null when it removes its last key. */
const atomic = { "x-kubernetes-map-type": "atomic" };
const mapKeys = {
  maxProperties: MAX_MATCH_LABELS,
  "x-kubernetes-validations": [
    { rule: `self.all(key, key.matches("${LABEL_KEY_PATTERN}"))`, message: "each key must be a label key" },
  ],
};
const requirement = {
  required: ["key", "operator"],
  "x-kubernetes-validations": [
    {
      rule: 'self.operator in ["In", "NotIn"] == (has(self.values) && size(self.values) > 0)',
      message: "In and NotIn need values, and Exists and DoesNotExist take none",
      fieldPath: ".values",
    },
  ],
};

/** Schema keywords by field path, in which `*` is a list item or a map value. */
const KEYWORDS: readonly (readonly [RegExp, object])[] = [
  // The cost estimate of the rules in its blocks needs a bound.
  [/^spec\.customClasses$/, { maxProperties: limits.definitions }],
  // Under `defaults`, the rule would exceed the cost budget. An invalid key in a block makes it deny-all anyway.
  [/^spec\.\w+Selector\.matchLabels$/, mapKeys],
  [/\.(matchLabels|selector|\w+Selector)$/, atomic],
  [/\.(matchLabels|selector|labelSelector)\.\*$/, labelValue],
  [/\.matchExpressions\.\*$/, requirement],
  [
    /\.matchExpressions\.\*\.key$/,
    { ...notNull, maxLength: MAX_NAME_LENGTH + "/".length + MAX_LABEL_VALUE_LENGTH, pattern: LABEL_KEY_PATTERN },
  ],
  [/\.matchExpressions\.\*\.operator$/, { ...notNull, enum: ["In", "NotIn", "Exists", "DoesNotExist"] }],
  [/\.matchExpressions\.\*\.values\.\*$/, labelValue],
];

/** Returns the schema keywords for the field at `path`, if it is part of a label selector. */
export function getSelectorKeywords(path: string): object | undefined {
  return KEYWORDS.find(([pattern]) => pattern.test(path))?.[1];
}
