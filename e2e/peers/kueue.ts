// Kueue's own chart and controller, with Classgate beside them.
import { dirname } from "node:path";
import { runHelm } from "../harness/helm.ts";
import {
  buildNamespace,
  expectSuccess,
  findPeer,
  Host,
  installManifests,
  parseManifests,
  waitUntil,
} from "../harness/mod.ts";
import { createPeerProcess, proxyService, startCluster } from "./cluster.ts";

const KUEUE_NAMESPACE = "kueue-system";

export type KueueCluster = Awaited<ReturnType<typeof startBesideKueue>>;

export async function startBesideKueue() {
  const { program, chart } = await findPeer("kueue");
  const rendered = parseManifests(await runHelm(["template", "kueue", chart, "--namespace", KUEUE_NAMESPACE]));
  const findManifest = (kind: string, name: string) =>
    rendered.find((it) => it.kind === kind && it.metadata.name === name);
  const sandbox = await startCluster({
    manifests: rendered.filter(({ kind }) => kind === "CustomResourceDefinition"),
    values: { global: { clusterQueues: false } },
  });
  const { api } = sandbox;
  // The visibility API would need an aggregation layer.
  const installable = rendered.filter(
    ({ kind }) => !["CustomResourceDefinition", "Deployment", "APIService"].includes(kind),
  );
  await installManifests(api, [buildNamespace(KUEUE_NAMESPACE), ...installable]);

  const host = new Host();
  const certDir = dirname(host.write("tls/.keep", ""));
  const [defaults] = parseManifests(
    findManifest("ConfigMap", "kueue-manager-config").data["controller_manager_config.yaml"],
  );
  const configuration = {
    ...defaults,
    webhook: { ...defaults.webhook, certDir },
    leaderElection: { leaderElect: false },
    featureGates: { VisibilityOnDemand: false },
  };
  const kueue = await createPeerProcess(sandbox, host, findManifest("Deployment", "kueue-controller-manager"), {
    name: "kueue",
    command: [program, `--config=${host.write("configuration.json", JSON.stringify(configuration))}`],
    healthPort: 8081,
  });
  await proxyService(sandbox, host, findManifest("Service", "kueue-webhook-service").metadata, defaults.webhook.port);
  kueue.launch();

  // Kueue issues its certificate into a Secret, and waits for a kubelet to mount that.
  const secret = findManifest("Secret", "kueue-webhook-server-cert");
  const mountSecret = async () => {
    const { data } = await expectSuccess(api.get(secret));
    for (const file of ["tls.key", "tls.crt"]) host.write(`tls/${file}`, atob(data[file]));
  };
  await waitUntil(mountSecret, { what: "Kueue's certificate" }).finally(() => kueue.running || kueue.waitUntilReady());
  await kueue.waitUntilReady();
  await sandbox.waitForAdmissionConfig();
  return { sandbox, stop: () => Promise.all([host.close(), sandbox.stop()]) };
}
