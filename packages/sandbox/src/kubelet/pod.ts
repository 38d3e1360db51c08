import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type ApiClient, expectSuccess, type Json } from "../api-client.ts";
import { RELEASE_NAME } from "../chart.ts";
import { formatKubeconfig } from "../control-plane.ts";
import type { Host } from "../host.ts";
import { sendHttpRequest } from "../http.ts";
import type { ManagedProcess } from "../managed-process.ts";
import type { Runtime } from "../options.ts";
import { loopback } from "../ports.ts";
import { getDenoPath } from "../programs/find.ts";
import { waitUntil } from "../wait-until.ts";
import { expandVariables, type PodView, rewriteForHost } from "./localize.ts";
import { Replica } from "./replica.ts";
import { projectVolume } from "./volumes.ts";

export interface PodOptions {
  host: Host;
  api: ApiClient;
  name: string;
  /** The API server as this pod reaches it, and the CA to trust. */
  server: string;
  ca: string;
  runtime: Runtime;
  natsServer: string;
  template: Json;
  /** A loopback port for each named container port. */
  ports: Record<string, number>;
  peerPorts: PodView["peerPorts"];
  env: Record<string, string>;
  prefix: readonly string[];
}

const SERVICE_ACCOUNT_DIRECTORY = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_LIFETIME_SECONDS = 30 * 24 * 3600;

/** Runs a pod spec's first container as a process, with its volumes as directories and its ports on loopback. */
export class Pod {
  readonly replica: Replica;
  readonly #options: PodOptions;
  readonly #directory: string;
  readonly #root: string;
  readonly #sidecars: ManagedProcess[] = [];
  #template: Json;

  constructor(options: PodOptions) {
    const { host, name, ports } = options;
    this.#options = options;
    this.#directory = join("pods", name);
    this.#root = join(host.dir, this.#directory);
    this.#template = options.template;
    const container = this.#spec.containers[0];
    const { path, port } = container.readinessProbe.httpGet;
    const probe = async () => {
      const url = `http://${loopback}:${ports[port]}${path}`;
      const ready = (await sendHttpRequest(url, { timeout: 5000 }).catch(() => undefined))?.status === 200;
      // The pod may be waiting for a Secret that it populates itself.
      if (!ready && this.#spec.volumes?.some((volume: Json) => volume.secret?.optional)) await this.syncVolumes();
      return ready;
    };
    this.replica = host.addProcess(
      { name, ports, probe, root: this.#root, ...this.#buildInvocation(container) },
      Replica,
    );
  }

  /** Writes the files that the process needs. */
  async prepare(): Promise<void> {
    await Promise.all([this.syncVolumes(), this.#writeKubeconfig()]);
  }

  hasTemplate(template: Json): boolean {
    return isDeepStrictEqual(this.#template, template);
  }

  /** Applies `template` on the same ports and files, and returns whether the process must restart. */
  async update(template: Json): Promise<boolean> {
    const { command, env } = this.replica;
    const sameTemplate = this.hasTemplate(template);
    this.#template = template;
    const next = this.#buildInvocation(this.#spec.containers[0]);
    Object.assign(this.replica, next);
    await this.prepare();
    return !sameTemplate || !isDeepStrictEqual({ command, env }, next);
  }

  async stop(): Promise<void> {
    await Promise.all([this.replica.stop(), ...this.#sidecars.map((sidecar) => sidecar.kill())]);
  }

  /** Like a kubelet, it waits for a Secret that is not populated yet. */
  async syncVolumes(): Promise<void> {
    const { containers, volumes = [] } = this.#spec;
    for (const { name, mountPath } of containers[0].volumeMounts ?? []) {
      const volume = volumes.find((candidate: Json) => candidate.name === name);
      const directory = join(this.#directory, mountPath);
      await waitUntil(
        () => projectVolume(this.#options, volume, directory, (text) => rewriteForHost(text, this.#getView())),
        {
          what: `volume ${name} of ${this.#options.name}`,
          interval: 200,
          signal: this.#options.api.closed,
        },
      );
    }
  }

  /** Starts the pod's other containers. */
  launchSidecars(): void {
    const { host, name } = this.#options;
    for (const container of this.#spec.containers.slice(1)) {
      const probe = async () => true;
      this.#sidecars.push(
        host.addProcess({ name: `${name}-${container.name}`, probe, ...this.#buildInvocation(container) }),
      );
    }
    for (const sidecar of this.#sidecars) sidecar.launch();
  }

  get #spec(): Json {
    return this.#template.spec;
  }

  async #writeKubeconfig(): Promise<void> {
    const { api, host, server, ca } = this.#options;
    if (!this.#spec.automountServiceAccountToken) return;
    const path = `/api/v1/namespaces/${RELEASE_NAME}/serviceaccounts/${this.#spec.serviceAccountName}/token`;
    const { status } = await expectSuccess(
      api.request("POST", path, { spec: { expirationSeconds: TOKEN_LIFETIME_SECONDS } }),
    );
    host.write(
      join(this.#directory, SERVICE_ACCOUNT_DIRECTORY, "kubeconfig"),
      formatKubeconfig(server, ca, { token: status.token }),
    );
  }

  #getView(): PodView {
    const { ports, peerPorts } = this.#options;
    const container = this.#spec.containers[0];
    return {
      root: this.#root,
      mountPaths: [SERVICE_ACCOUNT_DIRECTORY, ...(container.volumeMounts ?? []).map((mount: Json) => mount.mountPath)],
      ownPort: (port) => ports[container.ports.find((declared: Json) => declared.containerPort === port)?.name],
      peerPorts,
    };
  }

  #buildInvocation(container: Json): { command: string[]; env: Record<string, string> } {
    const { host, name, prefix, env } = this.#options;
    const view = this.#getView();
    const fields: Record<string, string> = {
      "metadata.name": name,
      "metadata.namespace": RELEASE_NAME,
      "status.podIP": loopback,
    };
    const variables = new Map<string, string>();
    for (const variable of container.env ?? []) {
      const field = variable.valueFrom?.fieldRef?.fieldPath;
      const value = fields[field] ?? variable.value ?? "";
      const port = variable.name.endsWith("_PORT") && view.ownPort(Number(value));
      variables.set(variable.name, port ? String(port) : rewriteForHost(expandVariables(value, variables), view));
    }
    const argv = [...container.command, ...(container.args ?? [])].map((word) =>
      rewriteForHost(expandVariables(word, variables), view),
    );
    if (this.#spec.automountServiceAccountToken)
      variables.set("KUBECONFIG", join(this.#root, SERVICE_ACCOUNT_DIRECTORY, "kubeconfig"));
    const hostEnv = {
      PATH: process.env.PATH ?? "",
      DENO_DIR: process.env.DENO_DIR ?? join(host.dir, "deno"),
      DENO_NO_UPDATE_CHECK: "1",
    };
    return {
      command: [...prefix, ...this.#resolveCommand(argv)],
      env: { ...hostEnv, ...Object.fromEntries(variables), CLASSGATE_HOST: loopback, ...env },
    };
  }

  /** Replaces the image's executables with the host's. */
  #resolveCommand([program = "", ...args]: string[]): string[] {
    if (program === "nats-server") return [this.#options.natsServer, ...args];
    if (program !== "deno") return [program, ...args];
    const scriptIndex = args.findIndex((arg) => arg.startsWith("/app/"));
    const hostArgs = args.map((arg) => arg.replace(/(?<=^|=)\/app(?=$|[/,])/, () => this.#template.dist));
    return this.#options.runtime === "deno"
      ? [getDenoPath(), ...hostArgs]
      : [process.execPath, ...hostArgs.slice(scriptIndex)];
  }
}
