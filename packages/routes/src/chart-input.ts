// What the chart tells the controller. It is in each configuration's annotations, so it changes with the entries.
import * as z from "zod/mini";
import type { Configuration, Webhook } from "./webhook.ts";

const SETTINGS_ANNOTATION = "classgate.dev/settings";
const ENTRIES_ANNOTATION = "classgate.dev/entries";
const ROLES_ANNOTATION = "classgate.dev/roles";

/**
 * Routes replace the entries with the role `creates`, and `fixed` entries are left as they are. The others select
 * tenants' namespaces, and are copied for each policy's selector.
 */
const ROLES = ["creates", "updates", "jobs", "job-labels", "templates", "fixed"] as const;
export type Role = (typeof ROLES)[number];

const createSettingsSchema = () => {
  const names = z.array(z.string());
  return z.object({
    tenantLabel: z.string(),
    excludedNamespaces: names,
    jobKinds: z.array(z.object({ group: z.string(), resource: z.string() })),
    labelEditors: z.object({ users: names, groups: names }),
    observe: z.boolean(),
    skipWebhook: z.boolean(),
    nativeDefaults: z.literal(["auto", true, false]),
  });
};

export type RouteSettings = z.output<ReturnType<typeof createSettingsSchema>>;

export interface ChartEntry {
  readonly role: Role;
  readonly webhook: Webhook;
}

export interface ChartInput {
  readonly settings: RouteSettings;
  readonly entries: readonly ChartEntry[];
}

/** Returns the chart's settings and entries. Throws if an annotation of `configuration` is absent or invalid. */
export function readChartInput({ metadata: { name, annotations = {} } }: Configuration): ChartInput {
  const parseAnnotation = <T>(key: string, schema: z.ZodMiniType<T>): T => {
    try {
      return z.parse(schema, JSON.parse(annotations[key] ?? "null"));
    } catch (cause) {
      throw new Error(`annotation ${key} of webhook configuration ${name} is absent or invalid`, { cause });
    }
  };
  const webhooks = parseAnnotation(ENTRIES_ANNOTATION, z.array(z.custom<Webhook>()));
  const names = webhooks.map((webhook) => webhook.name);
  const roles = parseAnnotation(ROLES_ANNOTATION, z.record(z.enum(names), z.enum(ROLES)));
  return {
    settings: parseAnnotation(SETTINGS_ANNOTATION, createSettingsSchema()),
    entries: webhooks.map((webhook) => ({ role: roles[webhook.name] as Role, webhook })),
  };
}
