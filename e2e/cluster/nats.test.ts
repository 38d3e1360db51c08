// Needs a Docker engine. Runs the chart's NATS image alone, as an external NATS with the chart's configuration.
import { createCa, issueCertificate } from "@classgate/pki";
import { connect } from "@nats-io/transport-node";
import { GenericContainer, Wait } from "testcontainers";
import { expect, onTestFinished, test } from "vitest";
import { findManifest, renderManifests } from "../harness/helm.ts";
import { readTargetFromEnv } from "./target.ts";

// Skipped with an external cluster, so that the suite then needs no Docker.
test.runIf(!readTargetFromEnv(process.env))("the chart's image of NATS enforces the chart's permissions", async () => {
  const manifests = await renderManifests({ global: { nats: { replicas: 1 } } });
  const [{ image, command, args }] = findManifest(manifests, "StatefulSet", "classgate-nats").spec.template.spec
    .containers;
  const ca = await createCa({ commonName: "test" });
  const server = await issueCertificate(ca, {
    commonName: "nats",
    dnsNames: ["localhost"],
    ipAddresses: ["127.0.0.1"],
    usages: ["server"],
  });
  const container = await new GenericContainer(image)
    .withEntrypoint(command)
    .withCommand(args)
    .withEnvironment({ POD_NAME: "classgate-nats-0" })
    .withTmpFs({ "/run/nats": "rw", "/data": "rw" })
    .withCopyContentToContainer([
      {
        target: "/etc/nats/config/nats.conf",
        content: findManifest(manifests, "ConfigMap", "classgate-nats").data["nats.conf"],
      },
      { target: "/etc/nats/tls/ca.crt", content: ca.cert },
      { target: "/etc/nats/tls/tls.crt", content: server.cert },
      { target: "/etc/nats/tls/tls.key", content: server.key },
    ])
    .withExposedPorts(4222)
    .withWaitStrategy(Wait.forLogMessage("Server is ready"))
    .start();
  onTestFinished(() => container.stop());

  const client = await issueCertificate(ca, {
    commonName: "admission",
    dnsNames: ["admission.bus.classgate"],
    usages: ["client"],
  });
  const servers = `${container.getHost()}:${container.getMappedPort(4222)}`;
  const connection = await connect({ servers, tls: { ca: ca.cert, ...client } });
  onTestFinished(() => connection.close());
  await expect(connection.request("$KV.classgate.head")).rejects.toThrow("Permissions Violation");
});
