import { expect, onTestFinished } from "vitest";
import { runProcess } from "../harness/cli.ts";
import { buildPodReview, expectSuccess, findPrograms } from "../harness/mod.ts";
import { buildReleaseObject } from "../harness/release-objects.ts";
import type { Cluster } from "./cluster.ts";
import { buildRunnablePod } from "./tenants.ts";

const SERVICE = "classgate-admission.classgate.svc";

// Prints, for each address, the response status or the error's code.
const CALLER_SCRIPT = `
import { request } from "node:https";
const { addresses, body, ...options } = JSON.parse(Deno.args[0]);
const call = (address) => new Promise((resolve) => {
  request({ ...options, ...address, method: "POST", headers: { "content-type": "application/json" } })
    .on("response", (response) => resolve(response.resume().statusCode))
    .on("error", (error) => resolve(error.code))
    .end(body);
});
console.log(JSON.stringify(await Promise.all(addresses.map(call))));
Deno.exit();`;

/** The same calls from an excluded namespace show that admission closes the connections, and not the network. */
export async function checkCallers(cluster: Cluster): Promise<void> {
  const { api } = cluster;
  const { kubectl } = await findPrograms(["kubectl"]);
  const { data } = await expectSuccess(api.get(buildReleaseObject("v1", "Secret", "classgate-admission-tls")));
  const replicas = (await cluster.listPods("admission")).map(({ status }) => ({ host: status.podIP, port: 8443 }));
  const addresses = [{ host: SERVICE, port: 443 }, ...replicas];
  const calls = {
    addresses,
    servername: SERVICE,
    ca: atob(data["ca.crt"]),
    path: "/validate",
    body: JSON.stringify(buildPodReview("gas", { priorityClassName: "gold" })),
  };
  const callFrom = async (namespaceName: string) => {
    const caller = await expectSuccess(api.create(buildRunnablePod(cluster, namespaceName)));
    onTestFinished(() => cluster.remove([caller]));
    // Admission identifies a pod by the address that the kubelet reports.
    await cluster.waitUntilRunning(caller);
    const command = ["deno", "eval", CALLER_SCRIPT, JSON.stringify(calls)];
    const args = ["--kubeconfig", cluster.target.kubeconfig, "-n", namespaceName, "exec", caller.metadata.name];
    const { stdout, stderr } = await runProcess(kubectl, [...args, "--", ...command]);
    return stdout.trim() || stderr;
  };

  const formatExpectedOutput = (outcome: unknown) => JSON.stringify(addresses.map(() => outcome));
  expect(await Promise.all(["oil", "kube-system"].map(callFrom))).toEqual([
    formatExpectedOutput("ECONNRESET"),
    formatExpectedOutput(200),
  ]);
}
