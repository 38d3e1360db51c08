import { sinkNames, topicNames } from "@classgate/audit-events";
import * as z from "zod";
import {
  createCidrSchema,
  createObjectSchema,
  defineBoolean,
  defineEnum,
  defineGroup,
  defineInteger,
  defineList,
  defineString,
  defineStringMap,
  OPTIONAL_NAME,
} from "./fields.ts";
import {
  defineAutoscalingValues,
  defineBusValues,
  defineHttpsValues,
  definePodValues,
  defineProbeValues,
  defineServiceValues,
  defineTlsSecret,
  LIVENESS_PROBE,
  STARTUP_PROBE,
} from "./workload-values.ts";

export interface Chart {
  readonly name: string;
  readonly description: string;
  readonly values: z.ZodRawShape;
}

const GIBIBYTE = 1024 ** 3;
const SECONDS_PER_DAY = 24 * 60 * 60;
/**
 * A small young generation keeps GC pauses short, and the old generation would otherwise grow to four times the live
 * heap. The memory reducer would pause a lightly loaded replica, and slow its next burst of requests.
 */
const ADMISSION_V8_FLAGS = ["--max-semi-space-size=4", "--heap-growing-percent=50", "--no-memory-reducer"];
/** Planning allocates heavily, so it gets a larger young generation, in which most of its garbage is collected. */
const ROUTES_V8_FLAGS = ["--max-semi-space-size=16", "--heap-growing-percent=20"];

/** Returns the subcharts of the umbrella chart. */
export function defineSubcharts(): Chart[] {
  return [
    defineNatsChart(),
    defineCertificatesChart(),
    defineWatcherChart(),
    definePolicyCacheChart(),
    defineAdmissionChart(),
    defineRoutesChart(),
    defineTenancyChart(),
    defineQuotaChart(),
    defineCatalogChart(),
    defineAuditChart(),
  ];
}

export function defineUmbrellaChart(): Chart {
  return {
    name: "classgate",
    description: "Per-tenant rules and defaults for PriorityClasses, StorageClasses and other classes",
    values: {
      prometheusRule: defineGroup({
        enabled: defineBoolean(false, "Create a PrometheusRule with the alerts."),
        labels: defineStringMap("Labels that your Prometheus selects rules by."),
        runbookUrl: defineString(
          "docs/runbook.md",
          "Where you publish docs/runbook.md. Each alert's runbook_url is this with the alert's anchor.",
          /^[^\s#]+$/,
        ),
      }),
      dashboard: defineGroup({
        enabled: defineBoolean(false, "Create a ConfigMap with the Grafana dashboard."),
        labels: z
          .record(z.string(), z.string())
          .default({ grafana_dashboard: "1" })
          .describe("Labels that Grafana's sidecar selects by."),
      }),
    },
  };
}

function defineNatsChart(): Chart {
  return {
    name: "nats",
    description: "A NATS JetStream cluster with an account for each Classgate service",
    values: {
      image: defineString(
        "nats:2.15.3-alpine",
        "The image must contain a shell, for the certificate reloader.",
        /^\S+$/,
      ),
      tlsSecret: defineTlsSecret(),
      storage: defineGroup({
        persistent: defineBoolean(true, "Use PersistentVolumeClaims. If false, audit events are lost with the pods."),
        gibibytes: defineInteger(10, 1, "The size of each server's volume."),
        className: defineString("", "Empty means the cluster's default StorageClass.", OPTIONAL_NAME),
      }),
      clients: defineList(
        createObjectSchema(),
        "Additional NetworkPolicy peers that may connect, such as your subscribers.",
      ),
      podSecurityContext: createObjectSchema()
        .default({ runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532 })
        .describe("Set each to null where the platform assigns users, as OpenShift does."),
      probes: defineProbeValues({ startup: STARTUP_PROBE, liveness: LIVENESS_PROBE, readiness: [10, 10, 3] }),
      ...definePodValues({ cpu: "100m", memory: "96Mi", memoryLimit: "1Gi" }),
    },
  };
}

function defineCertificatesChart(): Chart {
  return {
    name: "certificates",
    description: "Issues and renews the certificates of Classgate's webhook, catalog and NATS connections",
    values: {
      lifetime: defineInteger(
        90 * SECONDS_PER_DAY,
        3600,
        "Seconds that a certificate is valid. It is renewed after two thirds of that.",
      ),
      authorityLifetime: defineInteger(
        3650 * SECONDS_PER_DAY,
        SECONDS_PER_DAY,
        "Seconds that the CA certificate is valid.",
      ),
      overlap: defineInteger(600, 1, "Seconds that each step of a CA rotation has to propagate to every pod."),
      extraNames: defineList(
        z.string().regex(/^[-\w.:*]+$/),
        "Additional DNS names and IP addresses for the server certificates, such as the catalog's public name.",
      ),
      ...defineServiceValues(1, { cpu: "10m", memory: "96Mi", memoryLimit: "512Mi" }),
    },
  };
}

function defineWatcherChart(): Chart {
  return {
    name: "watcher",
    description: "Publishes changes of Tenants, namespaces and classes to NATS",
    values: {
      liveReadRate: defineInteger(200, 1, "Maximum uncached reads from the API server per second."),
      ...defineBusValues(),
      ...defineServiceValues(2, { cpu: "50m", memory: "96Mi", memoryLimit: "1Gi" }),
    },
  };
}

function definePolicyCacheChart(): Chart {
  return {
    name: "policy-cache",
    description: "Stores Classgate's policy in a NATS bucket and serves lookups",
    values: { ...defineBusValues(), ...defineServiceValues(2, { cpu: "50m", memory: "96Mi", memoryLimit: "1Gi" }) },
  };
}

function defineAdmissionChart(): Chart {
  return {
    name: "admission",
    description: "Classgate's admission webhooks, and its CRDs",
    values: {
      maxStaleness: z
        .union([z.literal(0), z.int().min(5)])
        .default(0)
        .describe("Deny requests once the cached policy is this many seconds old: 5 or more, or 0 for never."),
      failoverAfter: defineInteger(
        10,
        3,
        "Seconds without fresh policy from NATS before a replica watches the API server.",
      ),
      liveReadRate: defineInteger(200, 1, "Without NATS: maximum uncached reads per second for each replica."),
      hostNetwork: defineBoolean(false, "For control planes that cannot reach pod addresses."),
      answerPods: defineBoolean(false, "Serve requests from pods too, which are otherwise rejected."),
      apiServerCIDRs: defineList(createCidrSchema(), "Only these ranges may reach the webhook. Empty means any."),
      clientCA: defineString("", "PEM CA certificates. If set, callers need a client certificate from one of them."),
      autoscaling: defineAutoscalingValues(),
      ...defineHttpsValues(),
      ...defineBusValues(),
      ...defineServiceValues(2, { cpu: "250m", memory: "128Mi", memoryLimit: "1Gi" }, ADMISSION_V8_FLAGS),
    },
  };
}

function defineRoutesChart(): Chart {
  return {
    name: "routes",
    description: "Writes the webhook entries that let allowed objects skip the webhook",
    values: defineServiceValues(2, { cpu: "50m", memory: "144Mi", memoryLimit: "1Gi" }, ROUTES_V8_FLAGS),
  };
}

function defineTenancyChart(): Chart {
  return {
    name: "tenancy",
    description: "Writes Tenant status and owners' RoleBindings, where Capsule does not",
    values: defineServiceValues(2, { cpu: "50m", memory: "128Mi", memoryLimit: "1Gi" }),
  };
}

function defineQuotaChart(): Chart {
  return {
    name: "quota",
    description: "Counts the pods and claims that ClassQuotas limit",
    values: defineServiceValues(2, { cpu: "50m", memory: "128Mi", memoryLimit: "1Gi" }),
  };
}

function defineCatalogChart(): Chart {
  return {
    name: "catalog",
    description: "Lets tenants list their own classes with kubectl",
    values: {
      service: defineGroup({
        type: defineEnum(["ClusterIP", "NodePort", "LoadBalancer"], "How the catalog is exposed."),
        annotations: defineStringMap("Annotations for the Service."),
      }),
      ...defineHttpsValues(),
      ...defineBusValues(),
      ...defineServiceValues(2, { cpu: "20m", memory: "96Mi", memoryLimit: "1Gi" }),
    },
  };
}

function defineAuditChart(): Chart {
  return {
    name: "audit",
    description: "Delivers Classgate's audit events, and reports existing objects that violate a rule",
    values: {
      sinks: defineList(z.enum(sinkNames), `Any of: ${sinkNames.join(", ")}.`, ["stdout"]),
      filters: defineGroup(
        Object.fromEntries(
          sinkNames.map((name) => [name, defineList(z.enum(topicNames), `What the ${name} sink receives.`)]),
        ),
        `Each is a list of: ${topicNames.join(", ")}. Empty means everything.`,
      ),
      http: defineGroup({
        url: defineString("", "Where the http sink posts CloudEvents.", /^(https?:\/\/\S+)?$/),
        tokenSecret: defineString("", "A Secret whose key token is sent as a bearer token.", OPTIONAL_NAME),
        ca: defineString("", "PEM CA certificates to trust for the URL, besides the public ones."),
      }),
      retention: defineInteger(30 * SECONDS_PER_DAY, 1, "Seconds that events are retained."),
      retentionBytes: defineInteger(
        4 * GIBIBYTE,
        1024 ** 2,
        "The stream size at which the oldest events of the largest tenants are evicted.",
      ),
      scanInterval: defineInteger(3600, 0, "Seconds between scans of existing objects. 0 means no scans."),
      ...defineBusValues(),
      ...defineServiceValues(2, { cpu: "50m", memory: "160Mi", memoryLimit: "1Gi" }),
    },
  };
}
