import { describe, expect, test } from "vitest";
import { createClassRequest, createTestCluster, putObject } from "../testing/cluster.ts";
import { validate } from "./validate.ts";

const QUEUE = "kueue.x-k8s.io/queue-name";
const PRIORITY = "kueue.x-k8s.io/priority-class";
const createPod = (priorityClassName, rest = {}) => ({ spec: { priorityClassName, ...rest } });
const createClaim = (storageClassName) => ({ spec: { storageClassName } });
const addQueueLabel = (object) => ({ metadata: { labels: { [QUEUE]: "main" } }, ...object });
const evaluate = (spec, ...request) => validate(createTestCluster(spec), createClassRequest(...request), false);
const getViolations = ({ findings }) => findings.filter((f) => f.message).map((f) => `${f.outcome} ${f.field}`);

test.for([
  [{ allowed: ["unseen"] }, createPod("unseen"), "allowed", "allowed"],
  [{ allowedRegex: "ol" }, createPod("gold"), "allowed", "allowedRegex"],
  [{ matchLabels: { tier: "paid" } }, createPod("gold"), "allowed", "selector"],
  [{ matchLabels: { tier: "paid" } }, createPod("unseen"), "refused", "unknownClass"],
  [{ matchExpressions: [{ key: "constructor", operator: "Exists" }] }, createPod("gold"), "refused", "notListed"],
  [{ default: "platinum", maxValue: 0 }, createPod("platinum"), "allowed", "default"],
  [{ defaults: [{ value: "a" }, { value: "gold" }] }, createPod("gold"), "allowed", "defaults[1]"],
  [{ maxValue: 1000 }, createPod("silver"), "allowed", "withinLimits"],
  [{ maxValue: 1000 }, createPod("silver", { priority: 1001 }), "refused", "maxValue"],
  [{ maxValue: 1000 }, createPod("unseen", { priority: 5 }), "allowed", "withinLimits"],
  [{ maxValue: 1000, allowed: ["unseen"] }, createPod("unseen"), "refused", "unknownClass"],
  [{ allowPreemption: false }, createPod("polite"), "allowed", "withinLimits"],
  [{ allowPreemption: false }, createPod("polite", { priority: 1 }), "refused", "allowPreemption"],
  [{ allowPreemption: false }, createPod(undefined, { priority: 0 }), "allowed", "noClass"],
  [{ allowPreemption: true }, createPod("gold"), "refused", "notListed"],
  [{ maxValue: -1 }, createPod(""), "refused", "maxValue"],
  [{}, createPod("constructor"), "refused", "notListed"],
  [{ allowedRegex: "." }, createPod("a".repeat(254)), "refused", "notListed"],
  [{ allowedRegex: "." }, createPod(["gold"]), "refused", "malformed"],
  [{ allowedRegex: "." }, { spec: "gold" }, "refused", "malformed"],
  [{ allowedRegex: "." }, null, "refused", "malformed"],
  [{ allowed: ["gold"], allowedRegex: "(" }, createPod("gold"), "refused", "invalidRule"],
  [{ allowedRegex: "(" }, createPod(), "allowed", "noClass"],
  [{ allowedRegex: "(", default: "gold" }, createPod(), "refused", "invalidRule"],
  [{ allowedRegex: "(", enforcement: "audit" }, createPod("gold"), "violation", "invalidRule"],
])("%j evaluates %j: %s by %s", ([priorityClasses, object, outcome, rule]) => {
  const result = evaluate({ priorityClasses }, "Pod", object);
  expect(result.findings).toMatchObject([{ outcome, rule }]);
  expect(result.denial !== undefined).toBe(outcome === "refused");
  expect(result.staleResources).toEqual(outcome === "refused" ? ["priorityclasses"] : undefined);
});

describe("a denial", () => {
  test("names the class, the tenant, the field and what to use", () => {
    expect(
      evaluate({ priorityClasses: { allowed: ["gold"], default: "silver" } }, "Pod", createPod("platinum")).denial,
    ).toBe(
      'PriorityClass "platinum" is not allowed for tenant "oil" (spec.priorityClassName). Use one of: gold, silver (default).',
    );
  });

  test("suggests ten names with the default among them, and follows new classes", () => {
    const policy = createTestCluster({ priorityClasses: { allowedRegex: "^c", default: "silver" } });
    const getDenial = () => validate(policy, createClassRequest("Pod", createPod("gold")), false).denial;
    expect(getDenial()).toContain("Use one of: silver (default).");
    for (const letter of "abcdefghijkl")
      putObject(policy, "priorityclasses", { metadata: { name: `c${letter}` }, value: 1 });
    expect(getDenial()).toContain("Use one of: ca, cb, cc, cd, ce, cf, cg, ch, ci, silver (default), and 3 more.");
  });

  test.for([
    [{ allowed: ["manual", ""] }, 'Use one of: "", manual.'],
    [{ allowedRegex: "^x" }, 'The tenant may use no existing StorageClass; its names must match "^x".'],
    [{ allowed: 5 }, "rule is invalid, and allows no StorageClass until it is fixed: spec.storageClasses.allowed:"],
  ])("under %j says %s", ([storageClasses, text]) => {
    expect(evaluate({ storageClasses }, "PersistentVolumeClaim", createClaim("vault")).denial).toContain(text);
  });

  test("is truncated if many names are denied", () => {
    const requests = Array.from({ length: 2000 }, (_, index) => ({ deviceClassName: `gpu-${index}` }));
    const { denial } = evaluate({ deviceClasses: {} }, "ResourceClaimTemplate", {
      spec: { spec: { devices: { requests } } },
    });
    expect(denial).toMatch(/^DeviceClass "gpu-0".{0,1000}And 1995 more\.$/);
  });
});

describe("a missing namespace, label or Tenant", () => {
  const policy = createTestCluster({});
  putObject(policy, "namespaces", { metadata: { name: "free" } });
  putObject(policy, "namespaces", { metadata: { name: "orphan", labels: { team: "" } } });
  const validateWith = (namespace, request, observe = false) =>
    validate(policy, { ...createClassRequest(...request), namespace }, observe);

  test.for([
    ["unseen", "namespace", 'Namespace "unseen" does not exist.'],
    ["free", "label", undefined],
    ["orphan", "tenant", expect.stringContaining('belongs to tenant "", which does not exist')],
  ])("%s lacks its %s", ([namespace, missing, getDenial]) => {
    const staleResources = ["priorityclasses", "runtimeclasses"];
    expect(validateWith(namespace, ["Pod", createPod()])).toMatchObject({
      missing,
      denial: getDenial,
      staleResources,
      failOpen: false,
    });
  });

  test("is only recorded in observe mode", () => {
    const findings = [{ outcome: "violation", enforced: false, rule: "tenantMissing" }];
    expect(validateWith("orphan", ["Pod", createPod()], true)).toMatchObject({
      denial: undefined,
      failOpen: true,
      warnings: [],
      findings,
    });
  });

  test("is a warning on a template, unless it is queued", () => {
    const job = { spec: { template: createPod() } };
    expect(validateWith("orphan", ["Job", job])).toMatchObject({
      denial: undefined,
      failOpen: true,
      warnings: [expect.any(String)],
    });
    expect(validateWith("orphan", ["Job", addQueueLabel(job)])).toMatchObject({
      denial: expect.any(String),
      failOpen: false,
    });
  });

  test("does not matter to an update that changes no class", () => {
    const result = validateWith("orphan", ["PersistentVolumeClaim", createClaim("vault"), createClaim("vault")]);
    expect([result.missing, result.denial, result.staleResources]).toEqual([undefined, undefined, undefined]);
  });
});

describe("templates and updates", () => {
  const rules = {
    priorityClasses: { allowed: ["silver"] },
    storageClasses: { allowed: ["fast"] },
    workloadPriorityClasses: { allowed: ["nightly"] },
  };
  const template = createPod("gold");
  const job = { spec: { template } };
  const volumes = [{ name: "a" }, { ephemeral: { volumeClaimTemplate: createClaim("vault") } }];
  const createUrgentJob = (labels) => ({ metadata: { labels: { [PRIORITY]: "urgent", ...labels } } });
  const NAME = "template.spec.priorityClassName";
  const LABEL = `metadata.labels[${PRIORITY}]`;

  test.for([
    [["Pod", { spec: { volumes } }], ["violation spec.volumes[1].ephemeral.volumeClaimTemplate.spec.storageClassName"]],
    [["DaemonSet", job], [`violation spec.${NAME}`]],
    [["DaemonSet", createUrgentJob()], []],
    [
      ["CronJob", { spec: { jobTemplate: { ...createUrgentJob(), ...job } } }],
      [`violation spec.jobTemplate.${LABEL}`, `violation spec.jobTemplate.spec.${NAME}`],
    ],
    [
      ["StatefulSet", addQueueLabel({ spec: { volumeClaimTemplates: [{}] } })],
      ["violation spec.volumeClaimTemplates[0].spec.storageClassName"],
    ],
    [["JobSet", { spec: { replicatedJobs: [{ template: job }] } }], []],
    [
      ["JobSet", addQueueLabel({ spec: { replicatedJobs: [{ template: job }] } })],
      [`refused spec.replicatedJobs[0].template.spec.${NAME}`],
    ],
    [
      ["RayJob", addQueueLabel({ spec: { rayClusterSpec: { workerGroupSpecs: [{ template }] } } })],
      [`refused spec.rayClusterSpec.workerGroupSpecs[0].${NAME}`],
    ],
    [["RayCluster", addQueueLabel({ spec: { headGroupSpec: { template } } })], [`refused spec.headGroupSpec.${NAME}`]],
    [
      ["PyTorchJob", addQueueLabel({ spec: { pytorchReplicaSpecs: { Master: { template } } } })],
      [`refused spec.pytorchReplicaSpecs.Master.${NAME}`],
    ],
    [
      ["MPIJob", addQueueLabel({ spec: { runPolicy: { schedulingPolicy: { priorityClass: "gold" } } } })],
      ["refused spec.runPolicy.schedulingPolicy.priorityClass"],
    ],
    [["Trainer", addQueueLabel({ spec: { roles: [{ template }] } })], [`refused spec.roles[0].${NAME}`]],
    [["Job", addQueueLabel(job), addQueueLabel(job)], []],
    [["Job", addQueueLabel(job), job], [`refused spec.${NAME}`]],
    [["Job", createUrgentJob({ edited: "yes" }), createUrgentJob()], []],
    [["Job", createUrgentJob({ [QUEUE]: "main" }), createUrgentJob()], [`refused ${LABEL}`]],
    [["Job", {}, createUrgentJob()], []],
    [["Pod", addQueueLabel(createPod("gold")), createPod("gold")], []],
    [["PersistentVolumeClaim", createClaim(), createClaim()], []],
    [["PersistentVolumeClaim", createClaim(), createClaim("vault")], ["refused spec.storageClassName"]],
    [["PersistentVolumeClaim", createClaim("null"), createClaim()], ["refused spec.storageClassName"]],
  ])("%j returns %j", ([request, expected]) => {
    expect(getViolations(evaluate(rules, ...request))).toEqual(expected);
  });

  test("a template is evaluated by its class's priority, and not by its own spec.priority", () => {
    const object = addQueueLabel({ spec: { template: createPod("gold", { priority: 1 }) } });
    expect(evaluate({ priorityClasses: { maxValue: 5 } }, "Job", object).denial).toContain("Priority 10000 is above");
  });

  test("a template with no class is evaluated by the default that its pods will get", () => {
    const validateWith = (priorityClasses) => {
      const policy = createTestCluster({ priorityClasses });
      putObject(policy, "priorityclasses", { metadata: { name: "everyone" }, value: 1, globalDefault: true });
      return validate(policy, createClassRequest("Deployment", { spec: { template: createPod() } }), false);
    };
    expect(validateWith({}).warnings).toEqual([expect.stringMatching(/"everyone".*It is the cluster default/)]);
    expect(validateWith({ default: "silver" })).toMatchObject({ warnings: [], findings: [] });
  });

  test("workload priority applies only to the configured job kinds", () => {
    const jobKinds = [{ group: "example.com", resource: "trainers" }];
    const isDenied = (kind) =>
      validate(createTestCluster(rules), { ...createClassRequest(kind, createUrgentJob()), jobKinds }, false).denial;
    expect(["Job", "JobSet", "Trainer", "Other"].filter(isDenied)).toEqual(["Trainer"]);
  });
});

test("audit records no violation where deny would have applied a default", () => {
  const storageClasses = { default: "fast", enforcement: "audit" };
  expect(evaluate({ storageClasses }, "PersistentVolumeClaim", createClaim()).findings).toEqual([]);
  expect(evaluate({ storageClasses }, "PersistentVolumeClaim", createClaim("vault"))).toMatchObject({
    denial: undefined,
    warnings: [],
    findings: [{ outcome: "violation", enforced: false, requested: "vault" }],
  });
});
