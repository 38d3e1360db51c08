// cert-manager's own chart and controllers, with Classgate beside them.
import { readFileSync } from "node:fs";
import { runHelm } from "../harness/helm.ts";
import { buildNamespace, findPeer, Host, installManifests, parseManifests } from "../harness/mod.ts";
import { createPeerProcess, startCluster } from "./cluster.ts";

const CERT_MANAGER_NAMESPACE = "cert-manager";
const HEALTH_PORT = 9403;

export type CertManagerCluster = Awaited<ReturnType<typeof startBesideCertManager>>;

export function findCertManager(): ReturnType<typeof findPeer> {
  return findPeer("cert-manager", readFileSync(new URL("cert-manager/main.go", import.meta.url), "utf8"));
}

export async function startBesideCertManager() {
  const { program, chart } = await findCertManager();
  const release = ["cert-manager", chart, "--namespace", CERT_MANAGER_NAMESPACE];
  const rendered = parseManifests(await runHelm(["template", ...release, "--no-hooks", "--set=crds.enabled=true"]));
  const sandbox = await startCluster({ values: { global: { classDefinitions: ["cluster-issuers"] } } });
  // Its webhook does not run: issuance does not depend on it.
  const installable = rendered.filter(({ kind }) => kind !== "Deployment" && !kind.endsWith("WebhookConfiguration"));
  await installManifests(sandbox.api, [buildNamespace(CERT_MANAGER_NAMESPACE), ...installable]);

  const host = new Host();
  const deployment = rendered.find(({ kind, metadata }) => kind === "Deployment" && metadata.name === "cert-manager");
  const controller = await createPeerProcess(sandbox, host, deployment, {
    name: "cert-manager",
    command: [program],
    env: { HEALTH_ADDRESS: `127.0.0.1:${HEALTH_PORT}` },
    healthPort: HEALTH_PORT,
  });
  await controller.start();
  return { sandbox, stop: () => Promise.all([host.close(), sandbox.stop()]) };
}
