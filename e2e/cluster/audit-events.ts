import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createTemporaryDirectory, runClassgate, writeFiles } from "../harness/cli.ts";
import { expectSuccess, findPrograms, type Json } from "../harness/mod.ts";
import { buildReleaseObject } from "../harness/release-objects.ts";
import type { Cluster } from "./cluster.ts";

/** Reads the audit stream as docs/audit.md says: with the subscriber's certificate, through a port-forward. */
export async function readAuditEvents({ api, target }: Cluster): Promise<Json[]> {
  const { kubectl } = await findPrograms(["kubectl"]);
  const { data } = await expectSuccess(api.get(buildReleaseObject("v1", "Secret", "classgate-subscriber-bus")));
  const files = Object.entries<string>(data).map(([name, content]) => [name, atob(content)]);
  const directory = writeFiles(createTemporaryDirectory(), Object.fromEntries(files));
  const args = [
    "--kubeconfig",
    target.kubeconfig,
    "-n",
    "classgate",
    "port-forward",
    "service/classgate-nats",
    ":4222",
  ];
  const portForward = spawn(kubectl, args, { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [line] = await once(createInterface(portForward.stdout), "line", { signal: AbortSignal.timeout(60_000) });
    const env = {
      CLASSGATE_NATS_URL: `tls://localhost:${/:(\d+) ->/.exec(line)?.[1]}`,
      CLASSGATE_NATS_CA_FILE: join(directory, "ca.crt"),
      CLASSGATE_NATS_CERT_FILE: join(directory, "tls.crt"),
      CLASSGATE_NATS_KEY_FILE: join(directory, "tls.key"),
    };
    const { code, stdout, stderr } = await runClassgate(["events", "-o", "json"], { env });
    if (code !== 0) throw new Error(`classgate events failed: ${stderr}`);
    return stdout
      .split("\n")
      .filter(Boolean)
      .map((each) => JSON.parse(each));
  } finally {
    portForward.kill();
    rmSync(directory, { recursive: true });
  }
}
