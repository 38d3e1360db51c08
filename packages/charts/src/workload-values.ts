import * as z from "zod";
import {
  createObjectSchema,
  defineGroup,
  defineInteger,
  defineList,
  definePort,
  defineString,
  defineStringMap,
  OPTIONAL_NAME,
} from "./fields.ts";

export interface PodResources {
  readonly cpu: string;
  readonly memory: string;
  readonly memoryLimit: string;
}

/** Returns the values of every pod, with `podResources` as the default resources. */
export function definePodValues(podResources: PodResources): z.ZodRawShape {
  const quantities = z.record(z.string(), z.union([z.string(), z.number()]));
  return {
    resources: z
      .strictObject({ requests: quantities.optional(), limits: quantities.optional() })
      .default({
        requests: { cpu: podResources.cpu, memory: podResources.memory },
        limits: { memory: podResources.memoryLimit },
      })
      .describe("The container's resources. There is no CPU limit, because throttling delays admissions."),
    nodeSelector: defineStringMap("Labels of the nodes to run on."),
    tolerations: defineList(createObjectSchema(), "Taints to tolerate."),
    affinity: createObjectSchema().default({}).describe("The pods' affinity."),
    topologySpreadConstraints: defineList(
      createObjectSchema(),
      "The pods' spread constraints. Empty means a spread over nodes and zones.",
    ),
    podLabels: defineStringMap("Additional labels for the pods."),
    podAnnotations: defineStringMap("Additional annotations for the pods."),
  };
}

type ProbeTiming = readonly [periodSeconds: number, timeoutSeconds: number, failureThreshold: number];

// A restart repeats the work of starting, so on a node that is short of CPU an early restart makes every pod slower.
// Readiness and leader election remove an unresponsive replica long before these do.
/** Allows 30 minutes. */
export const STARTUP_PROBE: ProbeTiming = [3, 30, 600];
/** Allows at least 5 minutes. */
export const LIVENESS_PROBE: ProbeTiming = [10, 30, 30];

export function defineProbeValues(timings: Record<"startup" | "liveness" | "readiness", ProbeTiming>): z.ZodType {
  const defineProbe = ([period, timeout, failures]: ProbeTiming): z.ZodType =>
    defineGroup({
      periodSeconds: z.int().min(1).default(period),
      timeoutSeconds: z.int().min(1).default(timeout),
      failureThreshold: z.int().min(1).default(failures),
    });
  const probes = Object.entries(timings).map(([name, timing]) => [name, defineProbe(timing)]);
  return defineGroup(Object.fromEntries(probes), "The timing of the kubelet's probes.");
}

/** By default, the garbage of a long list or a burst of changes would grow the heap to several times its live size. */
const DEFAULT_V8_FLAGS = ["--max-semi-space-size=4", "--heap-growing-percent=20"];

/** Returns the values of every Classgate service, with the arguments as defaults. */
export function defineServiceValues(
  replicas: number,
  podResources: PodResources,
  v8Flags = DEFAULT_V8_FLAGS,
): z.ZodRawShape {
  return {
    replicas: defineInteger(
      replicas,
      1,
      "The number of replicas. With two or more there is also a PodDisruptionBudget.",
    ),
    healthPort: definePort(8080, "The port of /livez, /readyz and /metrics."),
    v8Flags: defineList(z.string().regex(/^--[^,]+$/), "Flags for Deno's JavaScript engine.", v8Flags),
    extraEnv: defineList(createObjectSchema(), "Additional environment variables, as in a container's env."),
    probes: defineProbeValues({ startup: STARTUP_PROBE, liveness: LIVENESS_PROBE, readiness: [5, 10, 3] }),
    ...definePodValues(podResources),
  };
}

export function defineBusValues(): z.ZodRawShape {
  return { busSecret: defineString("", "Your own Secret with the client certificate for NATS.", OPTIONAL_NAME) };
}

export function defineTlsSecret(): z.ZodType {
  return defineString(
    "",
    "In existing mode: the Secret with the server certificate, if not the default name.",
    OPTIONAL_NAME,
  );
}

export function defineHttpsValues(): z.ZodRawShape {
  return {
    port: definePort(8443, "The pods' HTTPS port. The control plane of a private GKE cluster reaches 10250."),
    tlsSecret: defineTlsSecret(),
    shutdownDelay: defineInteger(5, 0, "Seconds that a terminating pod keeps serving, until no Service routes to it."),
  };
}

export function defineAutoscalingValues(): z.ZodType {
  return defineGroup({
    enabled: z.boolean().default(false).describe("Scale from replicas up to maxReplicas, by CPU."),
    maxReplicas: defineInteger(10, 1, "The maximum number of replicas."),
    targetCPUUtilization: defineInteger(70, 1, "In percent of the CPU request."),
  });
}
