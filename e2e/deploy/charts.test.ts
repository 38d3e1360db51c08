import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateChartFiles } from "@classgate/charts";
import { parseConfig, setting } from "@classgate/config";
import { load } from "js-yaml";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { readRepositoryFile } from "../harness/doc-examples.ts";
import {
  allOptionValues,
  filterByKind,
  findManifest,
  getChartPath,
  installableCharts,
  packageCharts,
  renderManifests,
  runHelm,
} from "../harness/helm.ts";
import { busIdentities, type Manifest } from "../harness/mod.ts";
import { runContainer } from "./hook-pod.ts";

const manifest = JSON.parse(readRepositoryFile("package.json"));
const getPodSpec = (manifests, service) =>
  findManifest(manifests, "Deployment", `classgate-${service}`).spec.template.spec;
const getEnv = (manifests, service) =>
  Object.fromEntries(getPodSpec(manifests, service).containers[0].env.map(({ name, value }) => [name, value]));
const listWebhooks = (manifests) => manifests.flatMap(({ webhooks }) => webhooks ?? []);

const image = "example.com/classgate";

let defaults: Manifest[];
let options: Manifest[];
let directory: string;
let getArchivePath: (name: string) => string;
beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), "classgate-charts-"));
  [defaults, options, getArchivePath] = await Promise.all([
    renderManifests(),
    renderManifests(allOptionValues),
    packageCharts(directory, image),
  ]);
  return () => rmSync(directory, { recursive: true });
});

test("the generated files are those that `npm run generate` writes", () => {
  for (const [path, text] of generateChartFiles(manifest.version))
    expect(readFileSync(getChartPath(path), "utf8"), path).toBe(text);
});

for (const name of installableCharts) {
  // The umbrella chart contains the others.
  test.concurrent(`the chart ${name} passes helm lint`, { tags: name === "classgate" ? [] : ["long"] }, async () => {
    expect(await runHelm(["lint", "--strict", getArchivePath(name)])).toContain("0 chart(s) failed");
  });
}

test("two renders are the same, and no template can make them differ", async () => {
  const renderText = () => runHelm(["template", "classgate", getChartPath()], { values: allOptionValues });
  expect(await renderText()).toBe(await renderText());
  const unstable =
    /\{\{(?!-? ?\/\*)[^}]*(?<![\w$.])(lookup|gen[A-Z]\w+|rand[A-Z]\w+|uuidv4|now|shuffle|\.Release\.(Revision|Is\w+))\b/;
  const templates = readdirSync(getChartPath(), { recursive: true }).filter((path) => /templates\/./.test(path));
  expect(templates).toContain("charts/library/templates/_pod.tpl");
  for (const path of templates) expect(readFileSync(getChartPath(path), "utf8"), path).not.toMatch(unstable);
});

function copyChartTo(name) {
  cpSync(getChartPath(), join(directory, name), { recursive: true });
  return join(directory, name);
}

test("the chart has no link, which npm would leave out, and building its dependencies changes nothing", async () => {
  const entries = readdirSync(getChartPath(), { recursive: true, withFileTypes: true });
  expect(entries.filter((entry) => entry.isSymbolicLink())).toEqual([]);
  const chart = copyChartTo("built");
  await runHelm(["dependency", "build", "--skip-refresh", chart]);
  expect(await renderManifests({}, chart)).toEqual(defaults);
});

test("a release's archives name its image, and a part installed alone takes the shared defaults", async () => {
  const whole = await renderManifests({}, getArchivePath("classgate"));
  expect(whole).toEqual(await renderManifests({ global: { image: { repository: image } } }));
  const alone = await renderManifests({}, getArchivePath("watcher"));
  expect(getPodSpec(alone, "watcher")).toEqual(getPodSpec(whole, "watcher"));
  await expect(renderManifests({ global: { obsrve: true } }, getArchivePath("watcher"))).rejects.toMatchObject({
    stderr: expect.stringContaining("obsrve"),
  });
});

test("compact is one Deployment, which takes the other charts' values and RBAC permissions, and mounts nothing", async () => {
  const values = { global: { compact: true, selfService: { enabled: true } }, certificates: { lifetime: 86_400_000 } };
  const manifests = await renderManifests(values);
  const [deployment, ...others] = filterByKind(manifests, "Deployment", "StatefulSet");
  expect(others).toEqual([]);
  expect(deployment.spec).toMatchObject({
    replicas: 2,
    selector: findManifest(defaults, "Deployment", "classgate-admission").spec.selector,
  });
  expect(getPodSpec(manifests, "admission").volumes).toBeUndefined();
  expect(getPodSpec(manifests, "admission").containers[0].args.slice(-2)).toEqual(["/app/serve.js", "compact"]);
  expect(getEnv(manifests, "admission")).toMatchObject({
    CLASSGATE_TLS_SECRET: "classgate-admission-tls",
    CLASSGATE_CERTIFICATE_LIFETIME: "86400000",
    CLASSGATE_OWNER_ROLES: "admin,classgate-namespace-owner",
  });
  expect(JSON.stringify(deployment)).not.toContain("CLASSGATE_NATS");
  const accounts = filterByKind(manifests, "RoleBinding", "ClusterRoleBinding").flatMap(({ subjects }) =>
    subjects.flatMap(({ kind, name }) => (kind === "ServiceAccount" ? name : [])),
  );
  expect([...new Set(accounts)].sort()).toEqual(["classgate-admission", "classgate-test", "classgate-uninstall"]);
  expect(filterByKind(manifests, "Service")).toEqual([findManifest(defaults, "Service", "classgate-admission")]);
  expect(listWebhooks(manifests)).toEqual(
    listWebhooks(await renderManifests({ global: { selfService: { enabled: true } } })),
  );
});

test("compact beside Capsule, with cert-manager, mounts its certificate and may not write Tenants or Secrets", async () => {
  const global = { compact: true, besideCapsule: true, certificates: { mode: "cert-manager" } };
  const manifests = await renderManifests({ global });
  expect(getPodSpec(manifests, "admission").volumes.map(({ secret }) => secret.secretName)).toEqual([
    "classgate-admission-tls",
  ]);
  expect(getEnv(manifests, "admission").CLASSGATE_CERTIFICATES).toBeUndefined();
  const roles = filterByKind(manifests, "Role", "ClusterRole").filter(({ metadata }) => !metadata.annotations);
  const rules = roles
    .flatMap(({ rules = [] }) => rules)
    .filter(({ resources }) => /tenants|secrets|role/.test(resources));
  expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(["get", "list", "watch"]));
  await expect(renderManifests({ global }, getArchivePath("admission"))).rejects.toMatchObject({
    stderr: expect.stringContaining("needs the umbrella chart"),
  });
});

test("no container is process 1, which would lose a SIGTERM that comes before its handler", () => {
  for (const { kind, spec } of filterByKind(defaults, "Deployment", "StatefulSet", "Job", "Pod")) {
    expect((spec.template?.spec ?? spec).shareProcessNamespace, kind).toBe(true);
  }
});

test("AKS is told not to modify the webhooks' selectors", () => {
  const configurations = listWebhookConfigurations(defaults);
  expect(configurations.map(({ metadata }) => metadata.annotations["admissions.enforcer/disabled"])).toEqual([
    "true",
    "true",
  ]);
});

const listWebhookConfigurations = (manifests) => manifests.filter(({ webhooks }) => webhooks);
const parseAnnotation = ({ metadata }, key) => JSON.parse(metadata.annotations[`classgate.dev/${key}`]);

test("each configuration records its entries, within what annotations may hold", () => {
  expect(listWebhookConfigurations(options)).toHaveLength(2);
  for (const configuration of listWebhookConfigurations(options)) {
    expect(parseAnnotation(configuration, "entries")).toEqual(configuration.webhooks);
    // A client-side apply, as Argo CD's, copies the whole object into one more annotation.
    const bytes = JSON.stringify(configuration).length + JSON.stringify(configuration.metadata.annotations).length;
    expect(bytes).toBeLessThan(256 * 1024);
  }
});

test.concurrent.each([
  [{}, true],
  [{ global: { routes: { skipWebhook: false } } }, false],
  [{ global: { auditEvents: "all" } }, false],
  [{ maxStaleness: 5 }, false],
])("with %j, whether routes may skip the webhook is %s", async (values, skipWebhook) => {
  const [configuration] = listWebhookConfigurations(await renderManifests(values, getArchivePath("admission")));
  expect(parseAnnotation(configuration, "settings").skipWebhook).toBe(skipWebhook);
});

async function expectValuesRejected(values, cause) {
  await expect(renderManifests(values)).rejects.toMatchObject({ stderr: expect.stringContaining(cause) });
}

test.concurrent.each([
  [{ global: { obsrve: true } }, "obsrve"],
  [{ global: { besideCapsule: true, selfService: { enabled: true } } }, "Capsule manages namespaces"],
  [{ global: { certificates: { mode: "existing" } } }, "caBundle is required"],
])("the values %j are rejected, naming %s", expectValuesRejected);

test.concurrent.each([
  [{ admision: {} }, "admision"],
  [{ admission: { autoscaling: { max: 3 } } }, "max"],
  [{ global: { observe: "false" } }, "observe"],
  [{ global: { tenantLabel: "a b" } }, "tenantLabel"],
  [{ global: { nats: { replicas: 2 } } }, "replicas"],
  [{ global: { selfService: { groups: ["a,b"] } } }, "groups"],
  [{ admission: { port: 443 } }, "port"],
  [{ admission: { tlsSecret: "mine" } }, "tlsSecret needs"],
  [{ admission: { hostNetwork: true } }, "nats.clients"],
  [{ global: { networkPolicies: false }, admission: { apiServerCIDRs: ["10.0.0.0/8"] } }, "apiServerCIDRs needs"],
  [{ global: { nats: { urls: ["tls://nats.example.com:4222"] } } }, "nats.enabled=false"],
  [{ audit: { sinks: ["http"] } }, "http.url is required"],
  [{ audit: { retentionBytes: 20 * 2 ** 30 } }, "nats.storage.gibibytes"],
  [{ audit: { enabled: false } }, "global.auditEvents=none"],
  [{ global: { compact: true }, certificates: { enabled: false } }, "global.compact needs certificates.enabled"],
  [{ watcher: { probes: { liveness: { timeoutSeconds: 0 } } } }, "timeoutSeconds"],
])("the values %j are rejected, naming %s", { tags: ["long"] }, expectValuesRejected);

test("by default every component in the path of a decision survives the loss of a node, and a rollout", () => {
  for (const name of ["admission", "routes", "watcher", "policy-cache", "nats"].map((part) => `classgate-${part}`)) {
    const { spec } = findManifest(defaults, "Deployment", name) ?? findManifest(defaults, "StatefulSet", name);
    expect(spec.replicas, name).toBeGreaterThanOrEqual(2);
    expect(spec.template.spec.priorityClassName).toBe("system-cluster-critical");
    expect(spec.template.spec.topologySpreadConstraints).toHaveLength(2);
    expect(findManifest(defaults, "PodDisruptionBudget", name).spec.selector).toEqual(spec.selector);
  }
  for (const { spec } of filterByKind(defaults, "Deployment"))
    expect(spec.strategy.rollingUpdate.maxUnavailable).toBe(0);
  expect(getEnv(defaults, "admission").CLASSGATE_SHUTDOWN_DELAY).toBe("5");
});

test("no role has a wildcard, only pods with a role have a token, and Secrets are granted by name", () => {
  const rules = filterByKind(options, "Role", "ClusterRole").flatMap((role) => role.rules ?? []);
  expect(JSON.stringify(rules)).not.toContain("*");
  for (const rule of rules.filter(({ resources }) => resources.includes("secrets"))) {
    expect(rule.resourceNames).toContain("classgate-ca");
  }
  const bound = filterByKind(options, "RoleBinding", "ClusterRoleBinding").map(({ subjects }) => subjects[0].name);
  for (const { spec } of filterByKind(options, "Deployment", "StatefulSet", "Job")) {
    const { serviceAccountName, automountServiceAccountToken } = spec.template.spec;
    expect(automountServiceAccountToken, serviceAccountName).toBe(bound.includes(serviceAccountName));
  }
  const getRules = (name) => findManifest(options, "ClusterRole", name).rules;
  expect(getRules("classgate-admission")).toEqual([
    ...getRules("classgate-watcher"),
    { apiGroups: [""], resources: ["pods"], verbs: ["list"] },
    { apiGroups: ["classgate.dev"], resources: ["classquotaledgers"], verbs: ["get", "patch"] },
  ]);
  expect(bound).not.toContain("classgate-policy-cache");
});

test("a service may read only its own mounts, and may not write, run programs or load native code", () => {
  for (const { spec } of filterByKind(options, "Deployment", "Job", "Pod")) {
    const { containers, automountServiceAccountToken } = spec.template?.spec ?? spec;
    const granted = Object.fromEntries(
      containers[0].args.filter((arg) => /^--?(allow|A)/.test(arg)).map((arg) => arg.split("=")),
    );
    expect(Object.keys(granted)).toEqual(["--allow-net", "--allow-env", "--allow-read", "--allow-sys"]);
    expect(granted["--allow-read"].split(",")).toEqual([
      "/app",
      ...(containers[0].volumeMounts ?? []).map(({ mountPath }) => mountPath),
      ...(automountServiceAccountToken ? ["/var/run/secrets/kubernetes.io/serviceaccount"] : []),
    ]);
  }
});

test("the image runs the Deno that the tests run", () => {
  expect(readRepositoryFile("deploy/Dockerfile")).toContain(`denoland/deno:distroless-${manifest.dependencies.deno}\n`);
});

test("each identity on the bus has an account, a certificate and a NetworkPolicy rule", () => {
  const identities = busIdentities.toSorted();
  const certificates = JSON.parse(getEnv(defaults, "certificates").CLASSGATE_CERTIFICATES);
  const [clients] = findManifest(defaults, "NetworkPolicy", "classgate-nats").spec.ingress;
  expect(
    Object.keys(load(readRepositoryFile("deploy/charts/classgate/charts/nats/files/accounts.yaml"))).sort(),
  ).toEqual(identities);
  expect(certificates.flatMap(({ secret }) => secret.match(/^classgate-(.+)-bus$/)?.[1] ?? []).sort()).toEqual(
    identities,
  );
  expect(clients.from.map(({ podSelector }) => podSelector.matchExpressions[0].values)).toEqual([identities]);
});

test("a first install cannot lock itself out, even if its namespace carries the tenant label", () => {
  const isProbe = ({ name }) => name === "source-address.classgate.dev";
  expect(listWebhooks(options).filter(isProbe)).toMatchObject([{ failurePolicy: "Ignore" }]);
  const namespaced = listWebhooks(options).filter(
    (webhook) => !isProbe(webhook) && webhook.rules.some(({ scope }) => scope !== "Cluster"),
  );
  expect(namespaced.length).toBeGreaterThan(0);
  for (const { namespaceSelector } of namespaced) {
    expect(namespaceSelector.matchExpressions).toContainEqual({
      key: "kubernetes.io/metadata.name",
      operator: "NotIn",
      values: ["kube-system", "classgate"],
    });
  }
});

test("options reach the objects that they are for", () => {
  const admission = findManifest(options, "Deployment", "classgate-admission");
  expect(admission.spec.replicas).toBeUndefined();
  expect(findManifest(options, "HorizontalPodAutoscaler", "classgate-admission").spec.minReplicas).toBe(2);
  expect(getPodSpec(options, "admission").containers[0].ports).toContainEqual({ name: "https", containerPort: 10250 });
  expect(getEnv(options, "admission")).toMatchObject({
    CLASSGATE_PORT: "10250",
    CLASSGATE_MAX_STALENESS: "86400000",
    CLASSGATE_CLIENT_CA_FILE: "/etc/classgate/client-ca/ca.crt",
  });
  expect(findManifest(options, "NetworkPolicy", "classgate-admission").spec.ingress).toContainEqual({
    ports: [{ port: 10250, protocol: "TCP" }],
    from: [{ ipBlock: { cidr: "172.16.0.0/28" } }],
  });
  expect(getPodSpec(options, "admission").containers[0].livenessProbe).toMatchObject({
    periodSeconds: 10,
    timeoutSeconds: 9,
  });
  const [nats] = findManifest(options, "StatefulSet", "classgate-nats").spec.template.spec.containers;
  expect(nats.startupProbe).toMatchObject({ periodSeconds: 3, failureThreshold: 720 });
  expect(getEnv(options, "audit").CLASSGATE_SINK_URL).toBe("https://example.com/$$(HOME)");
});

test("by default, probes allow a slow node 30 minutes for a start, and 5 minutes without a response", async () => {
  const manifests = [...defaults, ...(await renderManifests({ global: { compact: true } }))];
  const getSeconds = ({ periodSeconds, failureThreshold }) => periodSeconds * failureThreshold;
  for (const { metadata, spec } of filterByKind(manifests, "Deployment", "StatefulSet")) {
    const [{ startupProbe, livenessProbe }] = spec.template.spec.containers;
    expect([getSeconds(startupProbe), getSeconds(livenessProbe)], metadata.name).toEqual([30 * 60, 5 * 60]);
    expect([startupProbe.timeoutSeconds, livenessProbe.timeoutSeconds], metadata.name).toEqual([30, 30]);
  }
});

test("an emptied list stays empty, and does not fall back to the service's default", async () => {
  const manifests = await renderManifests({
    global: { jobKinds: [], selfService: { reservedKeys: [] } },
    audit: { sinks: [] },
  });
  const settings = {
    jobKinds: setting.list(z.string()),
    reservedKeys: setting.list(z.string()),
    sinks: setting.list(z.string()),
  };
  const env = { ...getEnv(manifests, "admission"), ...getEnv(manifests, "audit") };
  expect(parseConfig(settings, env)).toEqual({ jobKinds: [], reservedKeys: [], sinks: [] });
});

test("on the host's network, admission still resolves the cluster's names", async () => {
  const manifests = await renderManifests({ admission: { hostNetwork: true }, nats: allOptionValues.nats });
  expect(getPodSpec(manifests, "admission")).toMatchObject({ hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet" });
});

test("with an external NATS and existing Secrets, neither is rendered, and that namespace is excluded", async () => {
  const manifests = await renderManifests({
    global: {
      nats: { urls: ["tls://a.bus.svc:4222", "tls://b.bus.svc:4222"], namespace: "bus" },
      certificates: { mode: "existing", caBundle: "an authority" },
    },
    nats: { enabled: false },
    admission: { tlsSecret: "serving", busSecret: "client" },
  });
  expect(filterByKind(manifests, "StatefulSet", "Secret")).toEqual([]);
  expect(getPodSpec(manifests, "admission").volumes.map(({ secret }) => secret.secretName)).toEqual([
    "client",
    "serving",
  ]);
  expect(getEnv(manifests, "admission")).toMatchObject({
    CLASSGATE_NATS_URL: "tls://a.bus.svc:4222,tls://b.bus.svc:4222",
    CLASSGATE_EXCLUDED_NAMESPACES: "kube-system,classgate,bus",
  });
  for (const { clientConfig } of listWebhooks(manifests)) expect(atob(clientConfig.caBundle)).toBe("an authority");
});

test("with cert-manager, a namespaced Issuer fills every Secret that a pod mounts", async () => {
  const manifests = await renderManifests({ global: { certificates: { mode: "cert-manager" } } });
  const certificates = filterByKind(manifests, "Certificate");
  const mounted = filterByKind(manifests, "Deployment", "StatefulSet").flatMap(({ spec }) =>
    (spec.template.spec.volumes ?? []).flatMap(({ secret }) => secret?.secretName ?? []),
  );
  expect(certificates.map(({ spec }) => spec.secretName)).toEqual(expect.arrayContaining(mounted));
  for (const { spec } of certificates) expect(findManifest(manifests, "Issuer", spec.issuerRef.name)).toBeDefined();
  expect(findManifest(manifests, "Deployment", "classgate-certificates")).toBeUndefined();
  for (const { metadata } of filterByKind(
    manifests,
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
  )) {
    expect(metadata.annotations["cert-manager.io/inject-ca-from"]).toBe("classgate/classgate-admission-tls");
  }
});

test("each Deployment is scraped under the job name that the alerts expect", async () => {
  const manifests = await renderManifests({
    global: { serviceMonitor: { enabled: true } },
    prometheusRule: { enabled: true },
  });
  for (const { metadata, spec } of filterByKind(manifests, "Deployment")) {
    const monitor = findManifest(manifests, "ServiceMonitor", metadata.name).spec;
    const service = findManifest(manifests, "Service", `${metadata.name}-metrics`);
    expect(service.metadata.labels).toMatchObject({
      ...monitor.selector.matchLabels,
      [monitor.jobLabel]: metadata.name,
    });
    expect(service.spec.selector).toEqual(spec.selector.matchLabels);
  }
});

test("each alert links to its section of the runbook", async () => {
  const runbookUrl = "https://wiki.example.com/classgate";
  const manifests = await renderManifests({ prometheusRule: { enabled: true, runbookUrl } });
  const expected = load(readRepositoryFile("deploy/charts/classgate/files/alerts.yaml"));
  for (const { alert, annotations } of expected.groups.flatMap(({ rules }) => rules)) {
    annotations.runbook_url = `${runbookUrl}#${alert.toLowerCase()}`;
  }
  expect(findManifest(manifests, "PrometheusRule", "classgate").spec).toEqual(expected);
});

test("a hook gets as far as its ServiceAccount with no kubeconfig and no home directory", async () => {
  const pods = [
    findManifest(defaults, "Pod", "classgate-test"),
    findManifest(defaults, "Job", "classgate-uninstall").spec.template,
  ];
  for (const { spec } of pods) {
    const { stdout, stderr } = await runContainer(spec.containers[0], {}).catch((error) => error);
    expect(stdout + stderr).toContain("no Kubernetes cluster is configured");
  }
});
