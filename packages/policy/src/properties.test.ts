import * as fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import * as api from "./mod.ts";
import { CLASSES, createClassRequest, createTestCluster, putObject } from "./testing/cluster.ts";

const assertProperty = (...args) => fc.assert(fc.property(...args), { seed: 20_270_102, numRuns: 400 });
const createPartialRecord = (fields) => fc.record(fields, { requiredKeys: [] });
const generateName = (resource) =>
  fc.constantFrom(
    "everyone",
    ...CLASSES.filter(([classResource]) => classResource === resource).map(([, name]) => name),
  );

const listedKinds = api.classKinds.filter(({ nameOnly }) => !nameOnly);

function generateBlock({ resource, limits, defaultedOn, nameOnly }) {
  const name = generateName(resource);
  const namespaceSelector = fc.constantFrom(
    {},
    { matchLabels: { environment: "dev" } },
    { matchLabels: { environment: "prod" } },
  );
  return createPartialRecord({
    allowed: fc.array(name, { maxLength: 2 }),
    allowedRegex: fc.constantFrom("", "^p", "l"),
    ...(!nameOnly && { matchLabels: fc.constantFrom({}, { tier: "paid" }) }),
    ...(defaultedOn.length > 0 && {
      default: name,
      defaults: fc.array(fc.record({ value: name, namespaceSelector }), { maxLength: 2 }),
    }),
    ...(limits.includes("maxValue") && { maxValue: fc.constantFrom(-1, 100, 5000) }),
    ...(limits.includes("allowPreemption") && { allowPreemption: fc.boolean() }),
  });
}

const nestValue = (path, value) =>
  path.reduceRight((inner, key) => (key === "[*]" ? [inner] : { [key]: inner }), value);
const specs = fc
  .tuple(
    ...api.classKinds.map((kind) =>
      fc.option(generateBlock(kind).map((block) => nestValue(kind.tenantPaths[0], block))),
    ),
  )
  .map((blocks) => Object.assign({}, ...blocks));

const clusters = fc.tuple(specs, fc.boolean()).map(([spec, globalDefault]) => {
  const policy = createTestCluster(spec);
  for (const { resource, defaultAnnotations = [] } of listedKinds) {
    const annotations = Object.fromEntries(defaultAnnotations.map((key) => [key, String(globalDefault)]));
    putObject(policy, resource, { metadata: { name: "everyone", annotations }, value: 50, globalDefault });
  }
  return policy;
});

const labels = createPartialRecord({
  [api.QUEUE_LABEL]: fc.constant("main"),
  [api.WORKLOAD_PRIORITY_LABEL]: generateName("workloadpriorityclasses"),
});
const generateRequest = (kind, metadata, spec) =>
  fc
    .record({
      metadata: fc.record(metadata),
      spec: createPartialRecord({ other: fc.jsonValue({ maxDepth: 1 }), ...spec }),
    })
    .map((object) => createClassRequest(kind, JSON.parse(JSON.stringify(object))));
const requests = fc.oneof(
  generateRequest(
    "Pod",
    { labels },
    {
      priorityClassName: generateName("priorityclasses"),
      runtimeClassName: generateName("runtimeclasses"),
      preemptionPolicy: fc.constant("Never"),
    },
  ),
  generateRequest("Job", { labels }, {}),
  generateRequest(
    "PersistentVolumeClaim",
    { annotations: createPartialRecord({ "volume.beta.kubernetes.io/storage-class": generateName("storageclasses") }) },
    { storageClassName: generateName("storageclasses") },
  ),
  generateRequest(
    "Ingress",
    { annotations: createPartialRecord({ "kubernetes.io/ingress.class": generateName("ingressclasses") }) },
    { ingressClassName: generateName("ingressclasses") },
  ),
  generateRequest(
    "Service",
    {},
    { type: fc.constant("LoadBalancer"), loadBalancerClass: generateName("loadbalancerclasses") },
  ),
  generateRequest("Gateway", {}, { gatewayClassName: generateName("gatewayclasses") }),
);

function applyDefaults(policy, request) {
  const result = api.mutate(policy, request, false);
  const { newDocument } = jsonPatch.applyPatch(
    request.object,
    api.createPatch(request.object, result.edits ?? []),
    true,
    false,
  );
  return { result, request: { ...request, object: newDocument } };
}

describe("defaulting", () => {
  test("is idempotent", async () => {
    let patchedCount = 0;
    await assertProperty(clusters, requests, (policy, request) => {
      const first = applyDefaults(policy, request);
      patchedCount += Number(first.result.edits !== undefined);
      expect(api.mutate(policy, first.request, false).edits).toBeUndefined();
    });
    expect(patchedCount).toBeGreaterThan(40);
  });

  test("sets names that validation allows", async () => {
    await assertProperty(clusters, requests, (policy, request) => {
      const first = applyDefaults(policy, request);
      const violations = api.validate(policy, first.request, false).findings.filter(({ message }) => message);
      for (const { classKind } of first.result.findings)
        expect(violations).not.toContainEqual(expect.objectContaining({ classKind }));
    });
  });

  test("patches only class fields", async () => {
    const classField =
      /^\/spec\/(\w+Class(Name)?|priority|preemptionPolicy)$|^\/metadata\/labels\/kueue.x-k8s.io~1priority-class$/;
    await assertProperty(clusters, requests, (policy, request) => {
      for (const { path } of jsonPatch.compare(request.object, applyDefaults(policy, request).request.object))
        expect(path).toMatch(classField);
    });
  });
});

test("an update that keeps its classes is always allowed", async () => {
  await assertProperty(clusters, requests, (policy, request) => {
    const update = { ...request, operation: "UPDATE", oldObject: request.object };
    expect([...api.mutate(policy, update, false).findings, ...api.validate(policy, update, false).findings]).toEqual(
      [],
    );
  });
});

test("observe mode changes nothing, and records what enforcing would have denied", async () => {
  const getViolations = (result) =>
    result.findings.filter(({ message }) => message).map(({ field, rule }) => [field, rule]);
  await assertProperty(clusters, requests, (policy, request) => {
    const observed = [api.mutate(policy, request, true), api.validate(policy, request, true)];
    expect(observed).toMatchObject(
      Array(2).fill({ denial: undefined, edits: undefined, warnings: [], failOpen: true }),
    );
    expect(getViolations(observed[1])).toEqual(
      getViolations(api.validate(policy, applyDefaults(policy, request).request, false)),
    );
  });
});

test("descriptions, suggestions and manifest evaluation agree with admission", async () => {
  await assertProperty(clusters, fc.constantFrom(...listedKinds), (policy, kind) => {
    const { resource, usedBy, classFields } = kind;
    const createRequest = (name) => createClassRequest(usedBy[0].kind, nestValue(classFields[0].path, name));
    const { classes } = api.describeResolution(api.resolveNamespace(policy, policy.getNamespace("oil-dev"), kind, 0));
    const allowedNames = classes.filter(({ allowed }) => allowed).map(({ name }) => name);
    for (const { name, allowed } of classes) {
      const getViolation = ({ findings }) =>
        findings.find((finding) => finding.requested === name && finding.classKind === api.findClassKind(resource).kind)
          ?.message;
      const message = getViolation(api.validate(policy, createRequest(name), false));
      expect(message === undefined).toBe(allowed);
      expect(getViolation(api.evaluateManifest(policy, createRequest(name))) === undefined).toBe(allowed);
      if (message)
        expect(/Use one of: (.*)\.$/.exec(message)?.[1].replace(" (default)", "").split(", ") ?? []).toEqual(
          allowedNames,
        );
    }
  });
});

describe("arbitrary JSON", () => {
  // Random keys would never reach the fields that matter, so valid documents are corrupted at one path each.
  const arbitraryValues = fc.oneof(
    fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
    fc.constant(JSON.parse('{"__proto__":{"a":1},"constructor":1,"toString":1}')),
    fc.constant("a\n\u001b[2J\u202e"),
  );
  const listPointers = (value, prefix = "") => [
    prefix,
    ...Object.entries(typeof value === "object" && value ? value : {}).flatMap(([key, child]) =>
      listPointers(child, `${prefix}/${jsonPatch.escapePathComponent(key)}`),
    ),
  ];
  const corruptDocuments = (documents) =>
    fc.tuple(documents, fc.nat(), arbitraryValues).map(([document, index, value]) => {
      const paths = listPointers(document);
      return jsonPatch.applyOperation(
        structuredClone(document),
        { op: "replace", path: paths[index % paths.length], value },
        false,
        true,
        false,
      ).newDocument;
    });
  const expectPrintable = (texts) => expect(texts.join("")).not.toMatch(/[\p{Cc}\p{Cf}]/u);

  const pod = {
    metadata: { labels: { [api.QUEUE_LABEL]: "main" } },
    spec: { priorityClassName: "gold", volumes: [{ ephemeral: { volumeClaimTemplate: { spec: {} } } }] },
  };
  const layouts = api.governedResources.flatMap(({ kind, templates }) =>
    templates.map(({ path }) => [kind, { ...pod, ...nestValue(path, pod) }]),
  );
  const classFieldObjects = api.classKinds.flatMap(({ usedBy, classFields }) =>
    classFields.map(({ path }) => [usedBy[0].kind, nestValue(path, "a")]),
  );
  const objects = fc
    .constantFrom(...layouts, ...classFieldObjects, ["Trainer", { ...pod, spec: { template: pod } }])
    .chain(([kind, object]) =>
      fc.tuple(
        fc.constant(kind),
        corruptDocuments(fc.constant(object)),
        fc.option(corruptDocuments(fc.constant(object))),
      ),
    );

  test("as an object never throws, and yields a patch that applies and printable text", async () => {
    await assertProperty(clusters, objects, (policy, args) => {
      const request = createClassRequest(...args);
      const verdicts = [
        applyDefaults(policy, request).result,
        api.validate(policy, request, false),
        api.evaluateManifest(policy, request),
      ];
      expectPrintable(verdicts.flatMap(({ findings }) => findings.map(({ message }) => message ?? "")));
    });
  });

  test("in place of a name, or of a parent, is never treated as no class", async () => {
    const fieldPaths = api.classKinds.flatMap((kind) =>
      kind.classFields.flatMap(({ path }) =>
        path.map((_, depth) => [kind, path.slice(0, depth + 1), depth === path.length - 1]),
      ),
    );
    await assertProperty(
      fc.constantFrom(...fieldPaths),
      fc.constantFrom(0, 7, false, true, "text", [[]], [0]),
      ([kind, path, isLeaf], value) => {
        fc.pre(!(isLeaf && value === "text"));
        const policy = createTestCluster(nestValue(kind.tenantPaths[0], { allowedRegex: ".*" }));
        expect(
          api.validate(policy, createClassRequest(kind.usedBy[0].kind, nestValue(path, value)), false).denial,
        ).toContain("wrong type");
      },
    );
  });

  test("as a Tenant yields a usable entry, whose problems validation would have reported", async () => {
    const owners = [{ kind: "User", name: "alice", clusterRoles: ["admin"] }];
    const tenants = corruptDocuments(
      specs.map((spec) => ({ metadata: { name: "oil" }, spec: { ...spec, owners, cordoned: false } })),
    );
    const annotated = corruptDocuments(specs).map((spec) => ({
      metadata: { annotations: { "classgate.dev/classes": JSON.stringify(spec) } },
    }));
    await assertProperty(fc.oneof(tenants, annotated), requests, (tenant, request) => {
      const policy = createTestCluster({});
      const entry = putObject(policy, "tenants", tenant);
      policy.set("tenants", "oil", entry);
      const { errors, warnings } = api.validatePolicyObject("tenants", tenant, { besideCapsule: false, policy });
      expect(errors).toEqual(expect.arrayContaining(entry.problems));
      expectPrintable([
        ...errors.map(api.describeFieldError),
        ...warnings,
        api.validate(policy, applyDefaults(policy, request).request, false).denial,
      ]);
    });
  });

  test("as any watched object yields the same entry as its relevant part", async () => {
    const object = {
      metadata: { name: "a", generation: 1, labels: { team: "oil" }, annotations: { a: "b" } },
      value: 1,
      spec: { owner: {} },
    };
    await assertProperty(
      fc.constantFrom(...api.policyResources),
      corruptDocuments(fc.constant(object)),
      ({ resource }, value) => {
        const entry = api.toEntry(resource, value, "team");
        expect(api.isEntry(resource, entry)).toBe(true);
        expect(JSON.stringify(api.toEntry(resource, api.getRelevantPart(resource, value, "team"), "team"))).toBe(
          JSON.stringify(entry),
        );
      },
    );
  });
});
