/** @module-tag long */
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCa, issueCertificate } from "@classgate/pki";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { filterByKind, findManifest, renderManifests } from "../harness/helm.ts";
import {
  buildPod,
  buildReviewForPod,
  getPackageRoot,
  PortAllocator,
  Reaper,
  sendHttpRequest,
  waitUntil,
} from "../harness/mod.ts";
import { Buildah, commitDenoImage, commitNodeImage } from "./stand-in-images.ts";

const IMAGE = "localhost/classgate:test";
const BUILD_TIMEOUT_MS = 15 * 60_000;
const dockerfile = join(getPackageRoot(), "deploy/Dockerfile");

let buildah: Buildah;
let container: string;

beforeAll(async () => {
  buildah = new Buildah(mkdtempSync(join(tmpdir(), "classgate-image-")));
  // With chroot isolation, the image's user must be able to reach its root directory.
  chmodSync(buildah.directory, 0o755);
  const [nodeImage, denoImage] = readFileSync(dockerfile, "utf8")
    .matchAll(/^FROM (?:--\S+ )*(\S+)/gm)
    .map(([, name]) => name);
  await commitNodeImage(buildah, `docker.io/library/${nodeImage}`);
  await commitDenoImage(buildah, `docker.io/${denoImage}`);
  await buildah.run("build", "--pull-never", "--file", dockerfile, "--tag", IMAGE, getPackageRoot());
  container = await buildah.run("from", "--pull-never", IMAGE);
}, BUILD_TIMEOUT_MS);

afterAll(async () => {
  await buildah.run("rm", "--all").finally(() => rmSync(buildah.directory, { recursive: true, force: true }));
});

test("the image prints the command line's help by default, as a numeric user that is not root", async () => {
  const { config } = JSON.parse(await buildah.run("inspect", "--type", "image", IMAGE)).OCIv1;
  expect(config.User).toBe("65532:65532");
  expect(await buildah.run("run", container, "--", ...config.Entrypoint, ...config.Cmd)).toContain("doctor");
});

test("each Deployment's command loads its service from the image", async () => {
  const manifests = [...(await renderManifests()), ...(await renderManifests({ global: { compact: true } }))];
  const containers = filterByKind(manifests, "Deployment").map(({ spec }) => spec.template.spec.containers[0]);
  expect(containers.map(({ args }) => args.at(-1))).toEqual(expect.arrayContaining(["admission", "compact"]));
  // The configuration is validated before a service opens any connection.
  const env = "--env=CLASSGATE_HEALTH_PORT=invalid";
  for (const { command, args } of containers)
    await expect(buildah.run("run", env, container, "--", ...command, ...args), args.at(-1)).rejects.toMatchObject({
      stderr: expect.stringMatching(/bad configuration: .*CLASSGATE_HEALTH_PORT/),
    });
});

test("the image defaults and denies pods over TLS, with the permissions of admission's Deployment", async () => {
  const ca = await createCa({ commonName: "image" });
  const { cert, key } = await issueCertificate(ca, {
    commonName: "admission",
    usages: ["server"],
    ipAddresses: ["127.0.0.1"],
  });
  const volume = join(buildah.directory, "volume");
  mkdirSync(volume);
  writeFileSync(join(volume, "tls.crt"), cert);
  writeFileSync(join(volume, "tls.key"), key);
  cpSync(join(getPackageRoot(), "deploy/examples/tenants"), volume, { recursive: true });

  const mountPath = "/etc/classgate/tls";
  const ports = new PortAllocator();
  const env = {
    HOST: "127.0.0.1",
    PORT: await ports.take(),
    HEALTH_PORT: await ports.take(),
    TLS_CERT_FILE: `${mountPath}/tls.crt`,
    TLS_KEY_FILE: `${mountPath}/tls.key`,
    POLICY_FILES: JSON.stringify(["classes", "tenants", "namespaces"].map((name) => `${mountPath}/${name}.yaml`)),
  };
  const deployment = findManifest(await renderManifests(), "Deployment", "classgate-admission");
  const [{ command, args }] = deployment.spec.template.spec.containers;
  const [program, ...programArguments] = [
    ...[...buildah.command, "run", `--volume=${volume}:${mountPath}:ro`],
    ...Object.entries(env).map(([name, value]) => `--env=CLASSGATE_${name}=${value}`),
    // `demo` is the admission service with its policy from files.
    ...[container, "--", ...command, ...args.with(-1, "demo")],
  ];
  const reaper = new Reaper();
  onTestFinished(() => reaper.close());
  const server = reaper.spawn(program, programArguments, { env: buildah.env, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  await waitUntil(async () => (await sendHttpRequest(`http://127.0.0.1:${env.HEALTH_PORT}/readyz`)).status === 200);

  const sendReview = async (path: string, priorityClassName?: string) => {
    const pod = buildPod("oil-production");
    const body = JSON.stringify(buildReviewForPod({ ...pod, spec: { ...pod.spec, priorityClassName } }));
    const { text } = await sendHttpRequest(`https://127.0.0.1:${env.PORT}${path}`, {
      method: "POST",
      ca: ca.cert,
      body,
    });
    return JSON.parse(text).response;
  };
  expect(atob((await sendReview("/mutate")).patch)).toContain("/spec/priorityClassName");
  expect(await sendReview("/validate", "system-cluster-critical")).toMatchObject({
    allowed: false,
    status: { code: 403, reason: "Forbidden" },
  });
});
