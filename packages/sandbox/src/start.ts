import { createCa } from "@classgate/pki";
import { ApiProxy } from "./api-proxy.ts";
import { type ControlPlane, issueForLoopback, prepareControlPlane } from "./control-plane.ts";
import { Host } from "./host.ts";
import { Installation } from "./installation.ts";
import { Kubelet } from "./kubelet/kubelet.ts";
import type { SandboxOptions, ServiceName, Workload } from "./options.ts";
import { findPrograms, getDenoPath } from "./programs/find.ts";
import { Sandbox, type SandboxComponents } from "./sandbox.ts";

export const serverPrograms = ["etcd", "kube-apiserver", "kube-controller-manager", "helm", "nats-server"] as const;

/** Starts a sandbox and waits until the API server sends it reviews. If that fails, nothing is left running. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { signal } = options;
  const host = new Host(options.dir);
  try {
    const components = await prepareComponents(host, options);
    signal?.throwIfAborted();
    const abortPromise = new Promise<never>((_, reject) =>
      signal?.addEventListener("abort", () => reject(signal.reason)),
    );
    return await Promise.race([startComponents(components, options), abortPromise]);
  } catch (error) {
    await host.close();
    throw error;
  }
}

/** Starts only etcd and the API server, with nothing of Classgate installed. The controller manager is ready to start. */
export async function startControlPlane(): Promise<ControlPlane & { dir: string; stop(): Promise<void> }> {
  const programs = await findPrograms(["etcd", "kube-apiserver", "kube-controller-manager"]);
  const host = new Host();
  try {
    const authority = await createCa({ commonName: "Classgate sandbox" });
    const controlPlane = await prepareControlPlane(host, { programs, authority });
    await controlPlane.etcd.start();
    await controlPlane.apiServer.start();
    return { ...controlPlane, dir: host.dir, stop: () => host.close() };
  } catch (error) {
    await host.close();
    throw error;
  }
}

async function prepareComponents(host: Host, options: SandboxOptions): Promise<SandboxComponents> {
  const { runtime = "deno", kubernetes, apiServerArguments, progress = console.error, signal } = options;
  if (runtime === "deno") getDenoPath();
  const programs = await findPrograms(serverPrograms, { kubernetes, progress, signal });
  const authority = await createCa({ commonName: "Classgate sandbox" });
  const ca = authority.cert;
  const controlPlane = await prepareControlPlane(host, { programs, authority, apiServerArguments });
  const { api, server } = controlPlane;

  const proxies = new Map<ServiceName, ApiProxy>();
  for (const service of options.proxy === true ? ["watcher"] : options.proxy || []) {
    const credential = await issueForLoopback(authority, "proxy");
    const proxy = new ApiProxy({ port: await host.ports.take(), target: server, ca, credential });
    await proxy.listen();
    host.onClose(() => proxy.close());
    proxies.set(service, proxy);
  }

  const getServerUrl = (workload: Workload) => proxies.get(workload)?.url ?? server;
  const kubelet = new Kubelet({ host, api, ca, runtime, natsServer: programs["nats-server"], getServerUrl, options });
  const installation = new Installation({ host, controlPlane, kubelet, helm: programs.helm, authority, options });
  return { host, authority, controlPlane, installation, kubelet, proxies };
}

async function startComponents(components: SandboxComponents, options: SandboxOptions): Promise<Sandbox> {
  const { controlPlane, installation, kubelet } = components;
  const { controllers = true, progress } = options;
  const sandbox = new Sandbox(components);

  await installation.resolveInitialValues();
  progress?.("Starting etcd and kube-apiserver…");
  await Promise.all([installation.prepare(), controlPlane.etcd.start().then(() => controlPlane.apiServer.start())]);

  progress?.("Installing the chart, and starting its services…");
  await installation.install();
  const runServices = async () => {
    // Services that found no NATS would back off.
    await kubelet.rollOut(["certificates", "nats"]);
    await kubelet.rollOut();
    await sandbox.syncCredentials();
    // A service has added its CA to the webhook configurations.
    if (installation.selfManaged) await sandbox.waitForAdmissionConfig();
  };
  await Promise.all([
    runServices(),
    sandbox.waitForAdmissionConfig(),
    controllers && controlPlane.controllerManager.start(),
  ]);
  await installation.applyDefinitions();
  return sandbox;
}
