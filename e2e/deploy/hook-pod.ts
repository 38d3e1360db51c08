import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expectSuccess, getDenoPath, getPackageRoot } from "../harness/mod.ts";

/** Runs a hook's container with its permissions and its ServiceAccount, and returns its output. */
export async function runHookPod({ api, dir, kubeconfig }, { serviceAccountName, containers }) {
  const request = `/api/v1/namespaces/classgate/serviceaccounts/${serviceAccountName}/token`;
  const { status } = await expectSuccess(api.request("POST", request, { spec: {} }));
  const config = JSON.parse(readFileSync(kubeconfig, "utf8"));
  config.users[0].user = { token: status.token };
  const file = join(dir, "hook.kubeconfig");
  writeFileSync(file, JSON.stringify(config));
  return await runContainer(containers[0], { KUBECONFIG: file });
}

/** Runs a container's command with its permissions, and only the variables of `env`. */
export async function runContainer(container, env) {
  const args = container.args.map((arg) =>
    arg
      .replace("/app/", join(getPackageRoot(), "dist/"))
      .replace("/var/run/secrets/kubernetes.io/serviceaccount", env.KUBECONFIG ?? "$&"),
  );
  return (await promisify(execFile)(getDenoPath(), args, { env })).stdout;
}
