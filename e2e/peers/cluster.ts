// A sandbox in which webhooks are reached through their Services, so that the peers' charts need no changes.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { pipeline as pipe } from "node:stream";
import {
  expectSuccess,
  type Host,
  type ManagedProcess,
  type Manifest,
  pipeline,
  type Sandbox,
  type SandboxOptions,
  sendHttpRequest,
  startTestSandbox,
} from "../harness/mod.ts";

export function startCluster(options: SandboxOptions): Promise<Sandbox> {
  return startTestSandbox({
    services: [...pipeline, "routes", "tenancy", "certificates"],
    controllers: true,
    // With loopback addresses for Services, a listener can do kube-proxy's job.
    apiServerArguments: ["--service-cluster-ip-range=127.96.0.0/16"],
    ...options,
  });
}

/** Until the host closes, forwards connections from the first port of `service` to `port` on 127.0.0.1. */
export async function proxyService(
  sandbox: Sandbox,
  host: Host,
  service: Manifest["metadata"],
  port: number,
): Promise<void> {
  const { spec } = await expectSuccess(sandbox.api.get({ apiVersion: "v1", kind: "Service", metadata: service }));
  const server = createServer((socket) => pipe(socket, connect(port, "127.0.0.1"), socket, () => {}));
  await once(server.listen(spec.ports[0].port, spec.clusterIP), "listening");
  host.onClose(() => server.close());
}

interface PeerSpec {
  name: string;
  command: string[];
  env?: Record<string, string>;
  healthPort: number;
}

/** Returns a peer's controller process, with the permissions of its Deployment's ServiceAccount. The caller starts it. */
export async function createPeerProcess(
  sandbox: Sandbox,
  host: Host,
  deployment: Manifest,
  { name, command, env, healthPort }: PeerSpec,
): Promise<ManagedProcess> {
  if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    throw new Error(`${name} listens on every address. Use npm run test:peers, which gives it a private network.`);
  }
  const { namespace } = deployment.metadata;
  const account = deployment.spec.template.spec.serviceAccountName;
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${account}/token`;
  const { status } = await expectSuccess(sandbox.api.request("POST", path, { spec: {} }));
  const KUBECONFIG = sandbox.writeKubeconfig(name, { token: status.token });
  return host.addProcess({
    name,
    command,
    env: { KUBECONFIG, NAMESPACE: namespace, SERVICE_ACCOUNT: account, ...env },
    probe: async () => (await sendHttpRequest(`http://127.0.0.1:${healthPort}/readyz`)).status === 200,
  });
}
