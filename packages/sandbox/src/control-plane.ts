import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { type Credential, createCa, issueCertificate } from "@classgate/pki";
import satisfies from "semver/functions/satisfies.js";
import { ApiClient, expectSuccess } from "./api-client.ts";
import type { Host } from "./host.ts";
import { sendHttpRequest } from "./http.ts";
import type { ManagedProcess } from "./managed-process.ts";
import { loopback } from "./ports.ts";
import { getProgramVersion } from "./programs/search.ts";

export type ControlPlanePrograms = Record<"etcd" | "kube-apiserver" | "kube-controller-manager", string>;

export interface ControlPlaneOptions {
  programs: ControlPlanePrograms;
  /** Signs the API server's certificate and those of its clients. */
  authority: Credential;
  apiServerArguments?: readonly string[] | undefined;
}

export interface ControlPlane {
  server: string;
  /** Of kube-apiserver, such as 1.34.3. */
  version: string;
  /** The optional APIs that it serves, as Helm's `Capabilities.APIVersions` names them. */
  apis: readonly string[];
  /** The administrator's kubeconfig file. */
  kubeconfig: string;
  api: ApiClient;
  etcd: ManagedProcess;
  etcdData: string;
  apiServer: ManagedProcess;
  controllerManager: ManagedProcess;
  /** Enables MutatingAdmissionPolicy. An API server that runs without it is restarted. */
  serveMutatingPolicies(): Promise<void>;
}

// The controllers that create pods and claims, bind volumes, count quota usage, collect garbage, aggregate the `admin`
// role and sign certificates. Each adds to the start-up time, and most others need nodes.
const controllers = [
  "clusterrole-aggregation",
  "cronjob",
  "csrsigning",
  "deployment",
  "ephemeral-volume",
  "garbagecollector",
  "job",
  "namespace",
  "persistentvolume-binder",
  "pv-protection",
  "pvc-protection",
  "replicaset",
  "resourcequota",
  "serviceaccount",
  "statefulset",
];

// Beta from 1.37 on, and off by default. Extended resources are always on there.
const podGroupFlags = { "feature-gates": "GenericWorkload=true", "runtime-config": "scheduling.k8s.io/v1beta1=true" };

/** Prepares etcd, kube-apiserver and kube-controller-manager. The caller starts them. */
export async function prepareControlPlane(host: Host, options: ControlPlaneOptions): Promise<ControlPlane> {
  const { programs, authority } = options;
  const version = await getProgramVersion(programs["kube-apiserver"], ["--version"]);
  const port = await host.ports.take();
  const server = `https://${loopback}:${port}`;
  const admin = await issueCertificate(authority, {
    commonName: "admin",
    organizations: ["system:masters"],
    usages: ["client"],
  });
  const api = new ApiClient({ server, ca: authority.cert, ...admin });
  host.onClose(() => api.close());
  const kubeconfig = host.write("kubeconfig", formatKubeconfig(server, authority.cert, admin));
  const ca = writeCredential(host, "ca", authority);
  const serving = writeCredential(host, "server", await issueForLoopback(authority, "kube-apiserver"));
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const tokenKey = host.write("pki/tokens.key", privateKey.export({ type: "sec1", format: "pem" }));
  const etcd = await prepareEtcd(host, programs.etcd);

  const apiServer = host.addProcess({
    name: "kube-apiserver",
    command: [
      programs["kube-apiserver"],
      ...formatFlags({
        "bind-address": loopback,
        "advertise-address": loopback,
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "10.96.0.0/16",
        "etcd-servers": etcd.url,
        "etcd-cafile": etcd.ca,
        "etcd-certfile": etcd.cert,
        "etcd-keyfile": etcd.key,
        "tls-cert-file": serving.cert,
        "tls-private-key-file": serving.key,
        "client-ca-file": ca.cert,
        "authorization-mode": "RBAC",
        "service-account-issuer": "https://kubernetes.default.svc",
        "service-account-key-file": tokenKey,
        "service-account-signing-key-file": tokenKey,
        // It would deny a pod that arrives before a controller has created the namespace's default ServiceAccount.
        "disable-admission-plugins": "ServiceAccount",
        "shutdown-watch-termination-grace-period": "1s",
        profiling: false,
      }),
      ...(satisfies(version, ">=1.37") ? formatFlags(podGroupFlags) : []),
      ...(options.apiServerArguments ?? []),
    ],
    // Less frequent garbage collection shortens its start-up. The limit keeps a large heap from growing fivefold.
    env: { GOGC: "400", GOMEMLIMIT: "4GiB" },
    probe: async () => (await api.request("GET", "/readyz")).ok,
  });

  const controllerManager = host.addProcess({
    name: "kube-controller-manager",
    command: [
      programs["kube-controller-manager"],
      ...formatFlags({
        kubeconfig,
        "secure-port": 0,
        "leader-elect": false,
        controllers: controllers.join(),
        "cluster-signing-cert-file": ca.cert,
        "cluster-signing-key-file": ca.key,
        "kube-api-qps": 200,
        "kube-api-burst": 400,
      }),
    ],
    env: {},
    probe: async () => {
      const role = await expectSuccess(api.request("GET", "/apis/rbac.authorization.k8s.io/v1/clusterroles/admin"));
      return role.rules?.some((rule: { resources?: string[] }) => rule.resources?.includes("pods")) ?? false;
    },
  });

  const mutatingApiVersion = getMutatingPolicyApiVersion(version);
  const mutatingKinds = ["", "Binding"].map((suffix) => `${mutatingApiVersion}/MutatingAdmissionPolicy${suffix}`);
  const apis = mutatingApiVersion?.endsWith("/v1") ? mutatingKinds : [];
  const serveMutatingPolicies = async () => {
    if (!mutatingApiVersion)
      throw new Error(`global.nativeDefaults needs Kubernetes 1.32 or later, and this is ${version}.`);
    if (apis.length > 0) return;
    apis.push(mutatingApiVersion, ...mutatingKinds);
    const addedFlags = formatFlags({
      "feature-gates": "MutatingAdmissionPolicy=true",
      "runtime-config": `${mutatingApiVersion}=true`,
    });
    apiServer.command = [...apiServer.command, ...addedFlags];
    if (apiServer.running) await apiServer.restart();
  };
  const servers = { etcd: etcd.process, apiServer, controllerManager };
  return { server, version, apis, kubeconfig, api, etcdData: etcd.data, ...servers, serveMutatingPolicies };
}

/** The feature is alpha in 1.32, beta in 1.34, and always on from 1.36. */
function getMutatingPolicyApiVersion(version: string): string | undefined {
  const stages = Object.entries({ v1: ">=1.36", v1beta1: ">=1.34", v1alpha1: ">=1.32" });
  const stage = stages.find(([, range]) => satisfies(version, range));
  return stage && `admissionregistration.k8s.io/${stage[0]}`;
}

/** etcd has its own CA: other users of this machine, and the cluster's clients, must not reach it. */
async function prepareEtcd(host: Host, program: string) {
  const authority = await createCa({ commonName: "Classgate sandbox etcd" });
  const credential = await issueForLoopback(authority, "etcd");
  const files = { ...writeCredential(host, "etcd", credential), ca: host.write("pki/etcd-ca.crt", authority.cert) };
  const url = `https://${loopback}:${await host.ports.take()}`;
  const peerUrl = `https://${loopback}:${await host.ports.take()}`;
  const data = join(host.dir, "etcd");
  const buildTlsFlags = (prefix: string) => ({
    [`${prefix}cert-file`]: files.cert,
    [`${prefix}key-file`]: files.key,
    [`${prefix}trusted-ca-file`]: files.ca,
    [`${prefix}client-cert-auth`]: true,
  });
  const etcd = host.addProcess({
    name: "etcd",
    command: [
      program,
      ...formatFlags({
        "data-dir": data,
        "listen-client-urls": url,
        "advertise-client-urls": url,
        "listen-peer-urls": peerUrl,
        "initial-advertise-peer-urls": peerUrl,
        "initial-cluster": `default=${peerUrl}`,
        ...buildTlsFlags(""),
        ...buildTlsFlags("peer-"),
        "unsafe-no-fsync": true,
        // A single member elects itself when the election timeout expires.
        "heartbeat-interval": 40,
        "election-timeout": 200,
      }),
    ],
    env: process.arch === "arm64" ? { ETCD_UNSUPPORTED_ARCH: "arm64" } : {},
    probe: async () => (await sendHttpRequest(`${url}/health`, { ca: authority.cert, ...credential })).status === 200,
  });
  return { ...files, url, data, process: etcd };
}

export function issueForLoopback(authority: Credential, commonName: string): Promise<Credential> {
  return issueCertificate(authority, {
    commonName,
    usages: ["server", "client"],
    dnsNames: ["localhost"],
    ipAddresses: [loopback],
  });
}

export function formatKubeconfig(server: string, ca: string, user: Credential | { token: string }): string {
  const name = "classgate-sandbox";
  const secret =
    "token" in user ? user : { "client-certificate-data": btoa(user.cert), "client-key-data": btoa(user.key) };
  const config = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: { server, "certificate-authority-data": btoa(ca) } }],
    users: [{ name, user: secret }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}

export function writeCredential(host: Host, name: string, { cert, key }: Credential): Credential {
  return { cert: host.write(`pki/${name}.crt`, cert), key: host.write(`pki/${name}.key`, key) };
}

function formatFlags(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
