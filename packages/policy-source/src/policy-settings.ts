import { setting } from "@classgate/config";
import { DEFAULT_TENANT_LABEL, validateQualifiedName } from "@classgate/policy";
import * as z from "zod";

const labelKey = z.string().refine((key) => validateQualifiedName(key, []).length === 0, "must be a label key");

/** The settings that every source needs to build a `PolicyStore`. All services must have the same values. */
export const sourceSettings = {
  tenantLabel: labelKey.default(DEFAULT_TENANT_LABEL),
  /** If undefined, `tenantLabel` identifies teams. */
  groupLabel: labelKey.optional(),
  excludedNamespaces: setting.list(z.string()).default([]),
};

/** For a process that watches the API server. */
export const watchSettings = { ...sourceSettings, liveReadRate: z.coerce.number().positive().default(200) };

export const failoverSettings = {
  ...watchSettings,
  failoverAfter: setting.seconds().min(3, "must be at least 3, since a healthy policy is up to 2 s old").default(10),
  maxStaleness: setting
    .seconds()
    .min(5, "must be at least 5, since a healthy policy is up to two heartbeats old")
    .optional(),
};
