import type { Path } from "../json.ts";
import { createFieldError, type FieldError } from "./error.ts";

/** Kubernetes' limit for an object's name. */
export const MAX_NAME_LENGTH = 253;
const MAX_LABEL_VALUE_LENGTH = 63;

const DNS_SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
export const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
export const DNS_LABEL_RULE =
  "must be a DNS label: at most 63 lower-case letters, digits or '-', with a letter or digit at each end";
const LABEL_VALUE = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;
const LABEL_RULE = `at most ${MAX_LABEL_VALUE_LENGTH} letters, digits, '-', '_' or '.', with a letter or digit at each end`;

const isDnsSubdomain = (text: string): boolean => text.length <= MAX_NAME_LENGTH && DNS_SUBDOMAIN.test(text);
const isLabelName = (text: string): boolean => text.length <= MAX_LABEL_VALUE_LENGTH && LABEL_VALUE.test(text);

export function validateDnsSubdomain(text: string, path: Path): FieldError[] {
  if (isDnsSubdomain(text)) return [];
  const rule = `at most ${MAX_NAME_LENGTH} lower-case letters, digits, '-' or '.', with a letter or digit at each end`;
  return [createFieldError("FieldValueInvalid", path, `must be a DNS subdomain: ${rule}`, text)];
}

export function validateDnsLabel(text: string, path: Path): FieldError[] {
  return DNS_LABEL.test(text) ? [] : [createFieldError("FieldValueInvalid", path, DNS_LABEL_RULE, text)];
}

/** Returns an error unless `text` has the form of a label key or resource name: `gpu` or `example.com/gpu`. */
export function validateQualifiedName(text: string, path: Path): FieldError[] {
  const slash = text.indexOf("/");
  if (isLabelName(text.slice(slash + 1)) && (slash < 0 || isDnsSubdomain(text.slice(0, slash)))) return [];
  const detail = `must be a qualified name: an optional DNS subdomain and '/', then ${LABEL_RULE}`;
  return [createFieldError("FieldValueInvalid", path, detail, text)];
}

export function validateLabelValue(text: string, path: Path): FieldError[] {
  if (text === "" || isLabelName(text)) return [];
  return [createFieldError("FieldValueInvalid", path, `must be a label value: ${LABEL_RULE}`, text)];
}
