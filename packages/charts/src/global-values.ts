import { DNS_LABEL, defaultJobKinds, limits } from "@classgate/policy";
import * as z from "zod";
import {
  createListItemSchema,
  createObjectSchema,
  defineBoolean,
  defineEnum,
  defineGroup,
  defineList,
  defineString,
  defineStringMap,
  LABEL_KEY,
  OPTIONAL_NAME,
} from "./fields.ts";

/** Returns the schema of the values that several charts share. */
export function defineGlobalValues(): z.ZodType {
  return defineGroup(
    {
      image: defineGroup({
        repository: defineString("classgate", "Where you pushed the image that deploy/Dockerfile builds.", /^\S+$/),
        tag: defineString("", "The image tag. Empty means the chart's appVersion."),
        digest: defineString("", "The image digest, which overrides the tag.", /^(sha256:[0-9a-f]{64})?$/),
        pullPolicy: defineEnum(["IfNotPresent", "Always", "Never"], "The image pull policy, also for NATS."),
        pullSecrets: defineList(z.string().min(1), "The names of image pull Secrets, also for NATS."),
      }),
      compact: defineBoolean(
        false,
        "Run admission, routes, certificates, tenancy and quota in one process, and nothing else.",
      ),
      observe: defineBoolean(false, "Deny and mutate nothing, fail open, and record what would have happened."),
      besideCapsule: defineBoolean(false, "Leave the Tenant CRD, namespaces and Tenant status to Capsule."),
      tenantLabel: defineString("capsule.clastix.io/tenant", "The namespace label that names its Tenant.", LABEL_KEY),
      groupLabel: z
        .union([z.literal(""), z.string().regex(LABEL_KEY)])
        .default("")
        .describe("The namespace label that names a team in events, metrics and reports. Empty means tenantLabel."),
      clusterName: defineString("", "Identifies this cluster in every audit event.", /^[!-~]{0,253}$/),
      contact: z
        .string()
        .max(limits.textLength)
        .default("")
        .describe("Appended to each denial message, unless the denying ClassPolicy has its own contact."),
      routes: defineGroup({
        skipWebhook: defineBoolean(true, "Skip the webhook for requests that match conditions prove to be allowed."),
      }),
      nativeDefaults: z
        .literal(["auto", true, false])
        .default("auto")
        .describe(
          "Apply defaults by a MutatingAdmissionPolicy, which needs no webhook call and produces no audit event. auto does so where the cluster serves that API, unless every create must call the webhook.",
        ),
      excludedNamespaces: defineList(
        z.string().regex(DNS_LABEL),
        "Never governed, in addition to kube-system and the namespaces of Classgate and NATS.",
      ),
      labelEditors: defineGroup(
        {
          users: defineList(z.string().min(1), "Users who may change guarded namespace labels."),
          groups: defineList(z.string().min(1), "Groups whose members may change guarded namespace labels."),
        },
        "Who may change the tenant and exempt labels, besides those who may update Tenants.",
      ),
      selfService: defineGroup({
        enabled: defineBoolean(false, "Let owners create namespaces, and bind their roles there."),
        groups: defineList(createListItemSchema(), "Members of these groups may create namespaces.", [
          "projectcapsule.dev",
        ]),
        reservedKeys: defineList(createListItemSchema(), "Labels and annotations that members cannot set.", [
          "pod-security.kubernetes.io/*",
          "scheduler.alpha.kubernetes.io/*",
          "classgate.dev/*",
        ]),
        roles: z
          .array(createListItemSchema())
          .min(1)
          .default(["admin", "classgate-namespace-owner"])
          .describe("The only ClusterRoles that owners can be bound to."),
      }),
      jobKinds: defineList(
        z.strictObject({
          group: z.string().regex(OPTIONAL_NAME),
          version: z.string().regex(DNS_LABEL),
          resource: z.string().regex(DNS_LABEL),
        }),
        "The resources whose Kueue workload priority is governed.",
        defaultJobKinds.map(({ group, versions, resource }) => ({ group, version: versions[0], resource })),
      ),
      classDefinitions: defineList(
        z.string().regex(DNS_LABEL),
        "The shipped ClassDefinitions to install, such as cluster-issuers, each with its ClusterRole.",
      ),
      clusterQueues: defineBoolean(false, "Default and validate Kueue ClusterQueues."),
      auditEvents: defineEnum(
        ["decisions", "all", "none"],
        "What is recorded: all adds requests that are allowed unchanged.",
      ),
      preemptions: defineBoolean(true, "Record who preempted whom, which needs to watch Events and to read pods."),
      logLevel: defineEnum(["info", "debug", "warn", "error"], "The least severe level that is logged."),
      priorityClassName: defineString(
        "system-cluster-critical",
        "The PriorityClass of every pod. Empty means none.",
        OPTIONAL_NAME,
      ),
      nats: defineGroup({
        replicas: z.literal([1, 3, 5]).default(3).describe("NATS servers, and replicas of each stream: 1, 3 or 5."),
        urls: defineList(z.string().regex(/^tls:\/\/[^,\s]+$/), "An external NATS. Empty means the nats chart's."),
        namespace: defineString(
          "",
          "Where NATS runs, if in this cluster but not in Classgate's namespace.",
          OPTIONAL_NAME,
        ),
      }),
      certificates: defineGroup({
        mode: defineEnum(["self-managed", "cert-manager", "existing"], "What populates the certificate Secrets."),
        caBundle: defineString(
          "",
          "In existing mode: the PEM CA certificates that the API server trusts for admission.",
        ),
      }),
      scrapers: defineList(createObjectSchema(), "NetworkPolicy peers that may read metrics. Empty means any."),
      networkPolicies: defineBoolean(
        true,
        "Create NetworkPolicies that allow ingress only to the ports that each pod serves.",
      ),
      serviceMonitor: defineGroup({
        enabled: defineBoolean(false, "Create a ServiceMonitor for each service."),
        labels: defineStringMap("Labels that your Prometheus selects ServiceMonitors by."),
        interval: defineString("30s", "How often to scrape.", /^\d+[sm]$/),
      }),
    },
    "Shared by all of Classgate's charts.",
  );
}
