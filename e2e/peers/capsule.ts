// Capsule's own chart and controller, with Classgate beside them.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createCa, issueCertificate } from "@classgate/pki";
import { runHelm } from "../harness/helm.ts";
import {
  type ApiClient,
  buildNamespace,
  buildTenant,
  expectSuccess,
  findPeer,
  Host,
  type Manifest,
  parseManifests,
  type SandboxOptions,
  waitUntil,
} from "../harness/mod.ts";
import { createPeerProcess, startCluster } from "./cluster.ts";

export const CAPSULE_NAMESPACE = "capsule-system";
export const CAPSULE_USER_GROUP = "projectcapsule.dev";

export const capsuleDeployment: Manifest = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "capsule-controller-manager", namespace: CAPSULE_NAMESPACE },
};

export type CapsuleCluster = Awaited<ReturnType<typeof startBesideCapsule>>;

export async function startBesideCapsule(global: SandboxOptions["values"] = {}) {
  const { program, chart: original } = await findPeer("capsule");
  const host = new Host();
  const chart = copyChartWithoutDependencies(original, join(host.dir, "chart"));
  const ca = await createCa({ commonName: "capsule" });
  const release = ["capsule", chart, "--namespace", CAPSULE_NAMESPACE];
  const values = {
    certManager: { generateCertificates: false },
    webhooks: { service: { caBundle: btoa(ca.cert) } },
  };

  // A hook Job would apply these, and no pod runs here.
  const inline = await runHelm(["template", ...release, "--set=crds.inline=true"], { values });
  const manifests = parseManifests(inline).filter(({ kind }) => kind === "CustomResourceDefinition");
  const sandbox = await startCluster({ manifests, values: { global: { besideCapsule: true, ...global } } });
  const { api, kubeconfig } = sandbox;
  await runHelm(["install", ...release, "--create-namespace", "--no-hooks", "--skip-crds"], { values, kubeconfig });

  const dnsNames = [`capsule-webhook-service.${CAPSULE_NAMESPACE}.svc`];
  const { cert, key } = await issueCertificate(ca, { commonName: "capsule", dnsNames, usages: ["server"] });
  host.write("tls/tls.key", key);
  const certificates = dirname(host.write("tls/tls.crt", cert));
  const deployment = await expectSuccess(api.get(capsuleDeployment));
  const { args } = deployment.spec.template.spec.containers[0];
  // It listens on its Service's port, and so on that Service's address too.
  const command = [program, ...args, "--enable-leader-election=false", `--webhook-cert-path=${certificates}`];
  const capsule = await createPeerProcess(sandbox, host, deployment, { name: "capsule", command, healthPort: 10080 });
  await capsule.start();
  for (const stage of ["Mutating", "Validating"]) {
    const type = { apiVersion: "admissionregistration.k8s.io/v1", kind: `${stage}WebhookConfiguration` };
    await waitUntil(() => expectSuccess(api.get({ ...type, metadata: { name: "capsule-dynamic-webhook" } })));
  }
  await sandbox.waitForAdmissionConfig();
  return { sandbox, host, capsule, stop: () => Promise.all([host.close(), sandbox.stop()]) };
}

/** Helm requires even a disabled dependency, and Capsule's module does not contain it. */
function copyChartWithoutDependencies(original: string, copy: string): string {
  cpSync(original, copy, { recursive: true });
  const file = join(copy, "Chart.yaml");
  writeFileSync(file, JSON.stringify({ ...parseManifests(readFileSync(file, "utf8"))[0], dependencies: [] }));
  return copy;
}

/** Creates a Tenant, and returns a client for its owner once Capsule has reconciled it. */
export async function createTenant(api: ApiClient, name: string, spec = {}, metadata = {}): Promise<ApiClient> {
  const owner = `${name}-owner`;
  const object = {
    ...buildTenant(name, { owners: [{ kind: "User", name: owner }], ...spec }),
    metadata: { name, ...metadata },
  };
  await expectSuccess(api.create(object));
  await waitUntil(async () => (await expectSuccess(api.get(object))).status?.owners?.length > 0);
  return api.as(owner, [CAPSULE_USER_GROUP]);
}

/** Creates a namespace as a Tenant's owner, and waits until they have RBAC permissions in it. */
export async function createNamespace(owner: ApiClient, name: string): Promise<Manifest> {
  const created = await waitUntil(() => expectSuccess(owner.create(buildNamespace(name))), { timeout: 20_000 });
  await waitUntil(() => expectSuccess(owner.list("v1", "Pod", name)));
  return created;
}
