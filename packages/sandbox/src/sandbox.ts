import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Credential, issueCertificate } from "@classgate/pki";
import { waitForAdmissionConfig } from "./admission-barrier.ts";
import { type ApiClient, expectSuccess, type Manifest } from "./api-client.ts";
import type { ApiProxy } from "./api-proxy.ts";
import { type ControlPlane, formatKubeconfig } from "./control-plane.ts";
import type { Host } from "./host.ts";
import type { Installation } from "./installation.ts";
import type { Kubelet } from "./kubelet/kubelet.ts";
import type { Replica } from "./kubelet/replica.ts";
import { projectVolume } from "./kubelet/volumes.ts";
import type { ManagedProcess } from "./managed-process.ts";
import type { ChartOptions, ServiceName, Values, Workload } from "./options.ts";
import { startScheduler } from "./scheduler.ts";
import { type BusIdentity, busIdentities } from "./secrets.ts";
import { waitUntil } from "./wait-until.ts";

export interface SandboxComponents {
  host: Host;
  authority: Credential;
  controlPlane: ControlPlane;
  installation: Installation;
  kubelet: Kubelet;
  proxies: ReadonlyMap<ServiceName, ApiProxy>;
}

/** The contents of sandbox.json. */
export interface SandboxDescription {
  kubeconfig: string;
  caFile: string;
  admission: string[];
  catalog: string | undefined;
  env: Record<string, string>;
  pids: Record<string, number[]>;
}

/** A running control plane, NATS and Classgate. `startSandbox` creates one. */
export class Sandbox {
  readonly dir: string;
  /** The API server, as an administrator. */
  readonly api: ApiClient;
  readonly kubeconfig: string;
  /** The CA bundle for the API server, admission and the catalog. */
  readonly caFile: string;
  readonly controlPlane: ControlPlane;
  readonly #components: SandboxComponents;

  constructor(components: SandboxComponents) {
    this.#components = components;
    this.dir = components.host.dir;
    this.controlPlane = components.controlPlane;
    this.api = components.controlPlane.api;
    this.kubeconfig = components.controlPlane.kubeconfig;
    this.caFile = join(this.dir, "ca.crt");
  }

  get ca(): string {
    return readFileSync(this.caFile, "utf8");
  }

  /** The proxy of the first service that the `proxy` option names. */
  get proxy(): ApiProxy {
    const [first = "watcher"] = this.#components.proxies.keys();
    return this.getProxy(first);
  }

  getProxy(service: ServiceName): ApiProxy {
    const proxy = this.#components.proxies.get(service);
    if (!proxy) throw new Error(`This sandbox was started without ${service} in its proxy option.`);
    return proxy;
  }

  /** The requested values, without the chart's defaults and the sandbox's own. */
  get values(): Values {
    return this.#components.installation.values;
  }

  /** The chart as last rendered. */
  get manifests(): readonly Manifest[] {
    return this.#components.installation.manifests;
  }

  /** Every process, started or not. */
  get processes(): readonly ManagedProcess[] {
    return this.#components.host.processes;
  }

  /** The variables with which the CLI reaches this sandbox. On NATS it can only read audit events. */
  get env(): Record<string, string> {
    return { KUBECONFIG: this.kubeconfig, ...(this.#hasBus && this.getBusEnv("subscriber")) };
  }

  listReplicas(workload: Workload): Replica[] {
    return this.#components.kubelet.listPods(workload).map((pod) => pod.replica);
  }

  getReplica(workload: Workload, index = 0): Replica {
    const replica = this.listReplicas(workload)[index];
    if (!replica) throw new Error(`This sandbox has no replica ${index} of ${workload}.`);
    return replica;
  }

  /** Adds a replica, also of a service that was not started. With `start: false` it is only prepared. */
  async addReplica(workload: Workload, { start = true } = {}): Promise<Replica> {
    const pod = await this.#components.kubelet.add(workload);
    if (start) await pod.replica.start();
    return pod.replica;
  }

  /**
   * Merges these values over those given at the start and applies the result. Unlike `upgrade`, it keeps every replica,
   * and restarts, one at a time, the running ones that changed.
   */
  async setValues(values: Values): Promise<void> {
    await this.#components.installation.upgrade({ values });
    await this.waitForAdmissionConfig();
    await this.#components.kubelet.restartChanged();
  }

  /**
   * Like `helm upgrade --wait`. `presets` and `set` replace those given at the start, and `values` are merged over them.
   * All at once, new workloads start, those that the chart dropped stop, and those that changed roll to new pods.
   */
  async upgrade(changes: ChartOptions): Promise<void> {
    const { installation, kubelet } = this.#components;
    if (await installation.balanceAdmission()) await this.waitForAdmissionConfig();
    await installation.useCheckout();
    await installation.upgrade(changes);
    await kubelet.rollOut();
    await Promise.all([this.syncCredentials(), this.waitForAdmissionConfig()]);
  }

  /** Starts kube-scheduler, which binds pods to the Nodes that `createNode` creates, and preempts there. */
  startScheduler(): Promise<ManagedProcess> {
    return startScheduler(this.#components.host, this.controlPlane);
  }

  /** Waits until the API server acts on the webhook configurations and admission policies saved so far. */
  waitForAdmissionConfig(): Promise<void> {
    return waitForAdmissionConfig(this.api, this.controlPlane.server);
  }

  /** Writes the Secrets and ConfigMaps to the pods' directories again, as a kubelet does every minute or so. */
  async syncVolumes(): Promise<void> {
    await Promise.all([this.syncCredentials(), ...this.#components.kubelet.listPods().map((pod) => pod.syncVolumes())]);
  }

  /** Copies `caFile` and the files of `getBusEnv` from the Secrets. */
  async syncCredentials(): Promise<void> {
    const { host, authority } = this.#components;
    const items = ["ca.crt", "tls.crt", "tls.key"].map((key) => ({ key, path: key }));
    const projectIdentity = (identity: string) => {
      const volume = { secret: { secretName: `classgate-${identity}-bus`, items } };
      return waitUntil(() => projectVolume({ host, api: this.api }, volume, join("bus", identity)), {
        interval: 200,
        signal: this.api.closed,
      });
    };
    if (this.#hasBus) await Promise.all(busIdentities.map(projectIdentity));
    const { data } = await expectSuccess(
      this.api.request("GET", "/api/v1/namespaces/classgate/secrets/classgate-admission-tls"),
    );
    host.write("ca.crt", [...new Set([authority.cert, atob(data["ca.crt"])])].join(""));
  }

  /** Options for the NATS client's `connect`. */
  getBusOptions(identity: BusIdentity): { servers: string[]; tls: Record<"caFile" | "certFile" | "keyFile", string> } {
    const file = (name: string) => join(this.dir, "bus", identity, name);
    return {
      servers: this.listReplicas("nats").map((server) => server.url),
      tls: { caFile: file("ca.crt"), certFile: file("tls.crt"), keyFile: file("tls.key") },
    };
  }

  getBusEnv(identity: BusIdentity): Record<string, string> {
    const { servers, tls } = this.getBusOptions(identity);
    return {
      CLASSGATE_NATS_URL: servers.join(),
      CLASSGATE_NATS_CA_FILE: tls.caFile,
      CLASSGATE_NATS_CERT_FILE: tls.certFile,
      CLASSGATE_NATS_KEY_FILE: tls.keyFile,
    };
  }

  /** Issues a client certificate that authenticates `username` to the API server and the catalog. */
  issueClientCertificate(username: string, groups: readonly string[] = []): Promise<Credential> {
    return issueCertificate(this.#components.authority, {
      commonName: username,
      organizations: groups,
      usages: ["client"],
    });
  }

  /** Writes a kubeconfig with a user's certificate or a token, and returns its path. */
  writeKubeconfig(name: string, user: Credential | { token: string }): string {
    return this.#components.host.write(
      `pki/${name}.kubeconfig`,
      formatKubeconfig(this.controlPlane.server, this.ca, user),
    );
  }

  describe(): SandboxDescription {
    const { etcd, apiServer, controllerManager } = this.controlPlane;
    const schedulers = this.processes.filter(({ name }) => name === "kube-scheduler");
    const listPids = (processes: ManagedProcess[]) => processes.flatMap(({ pid }) => pid ?? []);
    return {
      kubeconfig: this.kubeconfig,
      caFile: this.caFile,
      admission: this.listReplicas("admission").map(({ url }) => url),
      catalog: this.listReplicas("catalog")[0]?.url,
      env: this.env,
      pids: Object.fromEntries([
        ...[etcd, apiServer, controllerManager, ...schedulers].map((server) => [server.name, listPids([server])]),
        ...this.#components.kubelet.workloads.map((workload) => [workload, listPids(this.listReplicas(workload))]),
      ]),
    };
  }

  announce(): string {
    return this.#components.host.announce(this.describe());
  }

  async stop(): Promise<void> {
    await this.#components.host.close();
  }

  get #hasBus(): boolean {
    return this.#components.kubelet.workloads.includes("nats");
  }
}
