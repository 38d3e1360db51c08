import { asString } from "@classgate/policy";

/** Truncates `value` to `maxLength`. The API server validates names after the webhooks, so one can be megabytes long. */
export function truncateText(value: unknown, maxLength = 512): string {
  const text = asString(value);
  return text.length > maxLength ? `${text.slice(0, maxLength)}...` : text;
}
